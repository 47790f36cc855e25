#include "core/methods/method.h"

#include <string.h>

extern const Method SPECTRAL_METHOD, HARMONIC_METHOD, VIEWS_METHOD, INTRINSIC_METHOD, KEYPOINTS_METHOD;

const Method *method_at(MethodId id) {
    static const Method *const METHODS[METHOD_COUNT] = {
        [METHOD_SPECTRAL] = &SPECTRAL_METHOD,   [METHOD_HARMONIC] = &HARMONIC_METHOD,
        [METHOD_VIEWS] = &VIEWS_METHOD,         [METHOD_INTRINSIC] = &INTRINSIC_METHOD,
        [METHOD_KEYPOINTS] = &KEYPOINTS_METHOD,
    };
    return METHODS[id];
}

MethodId method_named(const char *name) {
    MethodId id = 0;
    while (id < METHOD_COUNT && strcmp(method_at(id)->name, name) != 0)
        id++;
    return id;
}

const char **measure_names(Arena *arena) {
    const char **names = NULL;
    uint32_t count = 0;
    *APPEND(arena, names, count) = "auto";
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        for (const Measure *measure = method_at(id)->measures; measure && measure->name; measure++)
            *APPEND(arena, names, count) = measure->name;
    *APPEND(arena, names, count) = NULL;
    return names;
}

const Measure *measure_named(const char *name, MethodId *method) {
    for (*method = 0; *method < METHOD_COUNT; ++*method)
        for (const Measure *measure = method_at(*method)->measures; measure && measure->name; measure++)
            if (strcmp(measure->name, name) == 0)
                return measure;
    return NULL;
}

static Bytes signature_of(const Method *method, const Mesh *mesh, const void *loaded,
                          const MethodSettings *settings, Arena *arena) {
    if (method->sign)
        return method->sign(mesh, loaded, arena);
    Features features = method->describe(mesh, settings, arena);
    return features.rows.rows ? method->encode(features, loaded, settings, arena) : (Bytes){0};
}

Bytes method_sign(const Method *method, const Mesh *mesh, const void *loaded, const MethodSettings *settings,
                  Arena *arena) {
    uint8_t *kept = NEW_UNSET(arena, uint8_t, 0); /* older than the scratch, so that it outlives it */
    ArenaMark scratch = arena_mark(arena);
    Bytes signature = signature_of(method, mesh, loaded, settings, arena);
    if (signature.size)
        kept = memcpy(arena_resize(arena, kept, signature.size, 1), signature.data, signature.size);
    arena_release(arena, scratch);
    return (Bytes){kept, signature.size};
}
