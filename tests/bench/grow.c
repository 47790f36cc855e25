/* bench-grow DATA COLLECTION SHAPES all|auto
 *
 * Grows a collection to that many shapes without describing any. A new shape lies between an uploaded one and
 * one of its nearest, and then strays along the differences between other uploaded shapes and their nearest.
 * So it varies as shapes vary within a class. It shares its parent's files and, with `all`, copies the
 * signatures that `auto` does not read. A tenth of all shapes are then recorded as pairs of duplicates, which
 * they are not. A collection that is too large loses its latest shapes.
 */
#include <err.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/methods/intrinsic/intrinsic.h"
#include "core/methods/views/views.h"
#include "engine/collection.h"
#include "engine/search/index.h"
#include "storage/db.h"
#include "storage/duplicates.h"
#include "storage/sha256.h"
#include "storage/signatures.h"
#include "tools/tool.h"

#define GROWN "grown-"

enum { NEIGHBOURS = 10, STRAYS = 3, SHAPES_AN_OWNER = 20, SHAPES_A_PAIR = 20 };
static const float STRAY_SPREAD = 0.4f;

typedef struct {
    Shape shape;
    Signatures signatures;
    uint32_t nearest[NEIGHBOURS];
} Parent;

typedef struct {
    Collection collection;
    Parent *parents;
    uint32_t count;
    MethodSet copied;
    Random random;
} Nursery;

/* Adds `weight` times the difference from one parent to another. */
typedef struct {
    const Parent *from, *to;
    float weight;
} Move;

static void load_parents(Nursery *nursery, Db *db, RowList rows, Arena *arena) {
    for (uint32_t i = 0; i < rows.count; i++) {
        Parent parent = {0};
        SCOPED_ARENA(scratch);
        if (!shapes_at(db, rows.at[i], &scratch, &parent.shape) || g_str_has_prefix(parent.shape.id, GROWN))
            continue;
        shapes_at(db, rows.at[i], arena, &parent.shape);
        parent.signatures = signatures_load(db, nursery->collection.current, ALL_METHODS, rows.at[i], arena);
        if (parent.signatures.of[METHOD_VIEWS].size)
            *APPEND(arena, nursery->parents, nursery->count) = parent;
    }
    if (nursery->count <= NEIGHBOURS)
        errx(EXIT_FAILURE, "the collection needs more than %d uploaded shapes with views", NEIGHBOURS);
}

static void find_neighbours(Nursery *nursery, Arena *arena) {
    CodeTable *table = code_table_new();
    Code *codes = NEW(arena, Code, nursery->count);
    uint64_t *allowed = NEW(arena, uint64_t, nursery->count / 64 + 1);
    for (uint32_t p = 0; p < nursery->count; p++) {
        codes[p] = code_of(&nursery->parents[p].signatures);
        code_table_set(table, p, &codes[p]);
        allowed[p / 64] |= 1ull << p % 64;
    }
    for (uint32_t p = 0; p < nursery->count; p++) {
        Hit hits[1 + NEIGHBOURS];
        code_table_search(table, &codes[p], allowed, COUNT_OF(hits), hits, arena);
        for (int n = 0; n < NEIGHBOURS; n++)
            nursery->parents[p].nearest[n] = hits[1 + n].index;
    }
    code_table_free(table);
}

/* The signatures of `views` and `intrinsic` both begin with a direction. */
static void move_direction(int8_t *direction, uint32_t axes, MethodId method, const Move *moves) {
    float values[VIEWS_AXES], largest = 1;
    for (uint32_t i = 0; i < axes; i++)
        values[i] = direction[i];
    for (const Move *move = moves; move <= moves + STRAYS; move++) {
        Bytes from = move->from->signatures.of[method], to = move->to->signatures.of[method];
        for (uint32_t i = 0; from.size && to.size && i < axes; i++)
            values[i] += move->weight * ((int8_t)to.data[i] - (int8_t)from.data[i]);
    }
    for (uint32_t i = 0; i < axes; i++)
        largest = MAX(largest, fabsf(values[i]));
    for (uint32_t i = 0; i < axes; i++)
        direction[i] = (int8_t)(values[i] / largest * INT8_MAX);
}

static uint64_t signs_at(const Parent *parent, size_t offset) {
    uint64_t signs;
    memcpy(&signs, ((const ViewsSignature *)parent->signatures.of[METHOD_VIEWS].data)->signs + offset,
           sizeof signs);
    return signs;
}

/* Where the two ends of a move differ, a quarter of the signs follow it. */
static void move_signs(uint8_t *signs, const Move *moves, Random *random) {
    for (size_t offset = 0; offset < VIEWS_SIGN_BYTES; offset += sizeof(uint64_t)) {
        uint64_t own = signs_at(moves->from, offset);
        for (const Move *move = moves; move <= moves + STRAYS; move++) {
            uint64_t to = signs_at(move->to, offset), half = random_bits(random);
            own ^= (own ^ to) & (signs_at(move->from, offset) ^ to) & half & random_bits(random);
        }
        memcpy(signs + offset, &own, sizeof own);
    }
}

static Signatures child_signatures(Nursery *nursery, const Parent *parent, Arena *arena) {
    Random *random = &nursery->random;
    Move moves[1 + STRAYS] = {
        {parent, &nursery->parents[parent->nearest[random_below(random, NEIGHBOURS)]], 0}};
    moves[0].weight = random_unit(random) / 2;
    for (int s = 1; s <= STRAYS; s++) {
        const Parent *other = &nursery->parents[random_below(random, nursery->count)];
        moves[s] = (Move){&nursery->parents[other->nearest[0]], other, STRAY_SPREAD * random_normal(random)};
    }
    Signatures child = parent->signatures;
    ViewsSignature *views = NEW_COPY(arena, ViewsSignature, 1, child.of[METHOD_VIEWS].data);
    move_direction(views->direction, VIEWS_AXES, METHOD_VIEWS, moves);
    move_signs(views->signs, moves, random);
    child.of[METHOD_VIEWS].data = (const uint8_t *)views;
    if (child.of[METHOD_INTRINSIC].size) {
        IntrinsicSignature *intrinsic =
            NEW_COPY(arena, IntrinsicSignature, 1, child.of[METHOD_INTRINSIC].data);
        move_direction(intrinsic->direction, INTRINSIC_AXES, METHOD_INTRINSIC, moves);
        child.of[METHOD_INTRINSIC].data = (const uint8_t *)intrinsic;
    }
    return child;
}

static void add_child(Nursery *nursery, Db *db, uint32_t number) {
    SCOPED_ARENA(arena);
    const Parent *parent = &nursery->parents[random_below(&nursery->random, nursery->count)];
    Shape shape = parent->shape;
    shape.id = arena_printf(&arena, GROWN "%u", number);
    shape.name = arena_printf(&arena, "%s/%s", shape.id, shape.name);
    Sha256 hash = sha256_of_text(shape.id);
    shape.sha256 = hash.hex;
    shape.created_at = NULL;
    json_t *metadata = json_parsed(shape.metadata, &arena);
    json_object_set_new(metadata, "owner", json_sprintf(GROWN "%u", number / SHAPES_AN_OWNER));
    shape.metadata = json_printed(metadata, &arena);
    float scale = exp2f(random_between(&nursery->random, -1, 1));
    for (int side = 0; side < 3; side++) {
        shape.measures.extent[side] *= scale;
        scale *= random_between(&nursery->random, 0.8f, 1);
    }

    int64_t row = shapes_add(db, &shape);
    Signatures signatures = child_signatures(nursery, parent, &arena);
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (nursery->copied & METHOD_BIT(id) && nursery->collection.current[id].id)
            signatures_put(db, nursery->collection.current[id].id, row, signatures.of[id]);
    index_enter(db, shape.collection, row, &signatures);
}

static void pair_up(Db *db, int64_t collection, Arena *arena) {
    RowList rows = shapes_by_id(db, collection, arena);
    duplicates_begin(db, collection);
    for (uint32_t i = 1; i < rows.count; i += SHAPES_A_PAIR) {
        int64_t first = MIN(rows.at[i - 1], rows.at[i]);
        duplicates_add(db, collection, first, rows.at[i - 1], first, NULL);
        duplicates_add(db, collection, first, rows.at[i], first, NULL);
    }
}

int main(int argc, char **argv) {
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: bench-grow DATA COLLECTION SHAPES all|auto");
    SCOPED_ARENA(arena);
    Error error;
    if (store_lock_folder(argv[1], &error) < 0)
        errx(EXIT_FAILURE, "%s", error.message);
    /* Not through a Store: inside its savepoints, the time of a transaction grows with the square of its
     * size. */
    Db *db = db_open(arena_printf(&arena, "%s/" DATABASE_FILE, argv[1]), true);
    db_script(db, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000; PRAGMA foreign_keys = ON; BEGIN");
    Nursery nursery = {.copied = g_str_equal(argv[4], "all") ? ALL_METHODS : AUTO_METHODS};
    if (!collection_load(db, argv[2], &arena, &nursery.collection))
        errx(EXIT_FAILURE, "%s", db->error.message);
    uint32_t wanted = tool_number(argv[3]);
    EXECUTE(db,
            "DELETE FROM shapes WHERE row IN (SELECT row FROM shapes WHERE collection = ? ORDER BY row LIMIT "
            "-1 OFFSET ?)",
            INT(nursery.collection.id), INT(wanted));
    RowList rows = shapes_by_id(db, nursery.collection.id, &arena);
    nursery.random = (Random){rows.count};
    load_parents(&nursery, db, rows, &arena);
    find_neighbours(&nursery, &arena);
    for (uint32_t number = rows.count; number < wanted; number++)
        add_child(&nursery, db, number);
    pair_up(db, nursery.collection.id, &arena);
    db_script(db, "COMMIT");
    if (db->error.code)
        errx(EXIT_FAILURE, "%s", db->error.message);
    db_close(db);
}
