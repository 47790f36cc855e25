#include "core/match/parts/keypoints.h"

#include <stdlib.h>

#include "core/methods/training.h"
#include "core/procedural/procedural.h"

enum {
    KEYS_A_RADIUS = 18, /* a step has this many keys, over its radius */
    POOL_FACTOR = 4,    /* keys are spread among this many times as many points */
    TRAINING_SHAPES = 2000,
    MOST_STEP = 127 * STORED_STRIDE, /* beyond the sizes that a float's square allows */
};

Bytes embedded_keypoints_words(void);

typedef struct {
    Keypoints *header;
    Oriented *keys;
} Layout;

static Features describe(const Mesh *mesh, __attribute__((unused)) const MethodSettings *settings,
                         Arena *arena) {
    Cloud cloud = cloud_of(mesh, SPIN_CLOUD, arena);
    Layout *layout = NEW(arena, Layout, 1);
    Keypoints *header = layout->header =
        arena_zeroed(arena, 1, sizeof *header + MOST_KEYPOINTS * sizeof(PackedKey));
    layout->keys = NEW(arena, Oriented, MOST_KEYPOINTS);
    Matrix images = matrix_new(MOST_KEYPOINTS, SPIN_BINS, arena);

    int lowest = step_reaching(LEAST_STORED_RADIUS, cloud.scaling);
    header->scaling = cloud.scaling;
    header->first_step = lowest + abs(lowest % STORED_STRIDE);
    for (int level = 0; level < STORED_STEPS; level++) {
        float radius = step_radius(keypoints_step(header, level), cloud.scaling);
        uint32_t start = keypoints_start(header, level), count = KEYS_A_RADIUS / radius;
        Blocks pool = blocks_of(cloud.points, cloud.count, POOL_FACTOR * count, arena);
        blocks_spread(pool, count, &layout->keys[start], arena);
        spin_images(&cloud, radius, &layout->keys[start], matrix_slice(images, start, count), arena);
        header->ends[level] = start + count;
    }
    return (Features){matrix_slice(images, 0, keypoints_count(header)), layout};
}

static Bytes learn_builtin(Arena *arena) {
    Matrix images = {.values =
                         NEW_UNSET(arena, float, 0)}; /* older than the scratch, so that it outlives it */
    ArenaMark scratch = arena_mark(arena);
    for (uint32_t seed = 0; seed < TRAINING_SHAPES; seed++) {
        Mesh mesh = procedural_shape(seed, arena);
        training_append(&images, describe(&mesh, NULL, arena).rows, arena);
        arena_release(arena, scratch);
    }
    return lexicon_learn(images, arena);
}

static const void *load(Bytes vocabulary, __attribute__((unused)) const MethodSettings *settings,
                        Arena *arena) {
    return lexicon_load(vocabulary, arena);
}

static Bytes encode(Features features, const void *lexicon,
                    __attribute__((unused)) const MethodSettings *settings, Arena *arena) {
    const Layout *layout = features.layout;
    Keypoints *keypoints = layout->header;
    Matrix vectors = lexicon_reduce(lexicon, features.rows, arena);
    float reach = 1;
    for (uint32_t k = 0; k < vectors.rows; k++)
        reach = fmaxf(reach, vec3_length(layout->keys[k].place));
    keypoints->place_unit = reach / INT16_MAX;

    for (uint32_t k = 0; k < vectors.rows; k++) {
        Quantised quantised = lexicon_quantise(lexicon, matrix_row(vectors, k));
        PackedKey *key = &keypoints->keys[k];
        *key = (PackedKey){.code = quantised.code, .word = quantised.word, .gain = quantised.gain};
        for (int axis = 0; axis < 3; axis++) {
            key->place[axis] = (int16_t)lrintf(layout->keys[k].place.at[axis] / keypoints->place_unit);
            key->normal[axis] = (int8_t)lrintf(layout->keys[k].normal.at[axis] * INT8_MAX);
        }
    }
    return bytes_of(keypoints, sizeof *keypoints + vectors.rows * sizeof(PackedKey));
}

const Keypoints *keypoints_in(Bytes signature) {
    const Keypoints *keypoints = (const Keypoints *)signature.data;
    if (signature.size < sizeof *keypoints || keypoints_count(keypoints) > MOST_KEYPOINTS ||
        signature.size != sizeof *keypoints + keypoints_count(keypoints) * sizeof(PackedKey) ||
        keypoints->first_step < -MOST_STEP ||
        keypoints->first_step > MOST_STEP - STORED_STEPS * STORED_STRIDE)
        return NULL;
    for (int level = 0; level < STORED_STEPS; level++)
        if (keypoints->ends[level] <= keypoints_start(keypoints, level))
            return NULL;
    for (uint32_t k = 0; k < keypoints_count(keypoints); k++)
        if (keypoints->keys[k].word >= LEXICON_WORDS)
            return NULL;
    return keypoints;
}

static Oriented key_at(const Keypoints *keypoints, uint32_t index) {
    const PackedKey *key = &keypoints->keys[index];
    return (Oriented){vec3_scale(vec3(key->place[0], key->place[1], key->place[2]), keypoints->place_unit),
                      vec3_unit(vec3(key->normal[0], key->normal[1], key->normal[2]))};
}

StoredKeys keypoints_unpack(const Keypoints *keypoints, const Lexicon *lexicon, Arena *arena) {
    uint32_t count = keypoints_count(keypoints);
    StoredKeys stored = {keypoints, NEW_UNSET(arena, Oriented, count),
                         matrix_new(count, KEY_DIMENSIONS, arena)};
    for (uint32_t k = 0; k < count; k++) {
        const PackedKey *key = &keypoints->keys[k];
        stored.keys[k] = key_at(keypoints, k);
        lexicon_restore(lexicon, (Quantised){key->code, key->word, key->gain}, matrix_row(stored.vectors, k));
    }
    return stored;
}

static json_t *show(Bytes signature) {
    const Keypoints *keypoints = keypoints_in(signature);
    json_t *steps = json_array();
    for (int level = 0; keypoints && level < STORED_STEPS; level++) {
        json_t *words = json_array();
        for (uint32_t k = keypoints_start(keypoints, level); k < keypoints->ends[level]; k++)
            json_array_append_new(words, json_integer(keypoints->keys[k].word));
        double radius = step_radius(keypoints_step(keypoints, level), (Scaling){.size = 1});
        json_array_append_new(steps, json_pack("{sfso}", "radius", radius, "words", words));
    }
    return json_pack("{so}", "steps", steps);
}

const Method KEYPOINTS_METHOD = {
    .name = "keypoints",
    .version = 1,
    .describe = describe,
    .builtin = embedded_keypoints_words,
    .learn_builtin = learn_builtin,
    .load = load,
    .encode = encode,
    .show = show,
};
