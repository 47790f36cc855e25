#include "core/methods/training.h"

#include <string.h>

#include "core/procedural/procedural.h"

Matrix training_sample_new(Arena *arena) {
    return (Matrix){.values = NEW_UNSET(arena, float, 0)};
}

void training_append(Matrix *sample, Matrix share, Arena *arena) {
    if (!share.rows)
        return;
    sample->columns = share.columns;
    sample->values =
        arena_resize(arena, sample->values, sample->rows + share.rows, share.columns * sizeof(float));
    memcpy(matrix_row(*sample, sample->rows), share.values,
           (size_t)share.rows * share.columns * sizeof(float));
    sample->rows += share.rows;
}

Matrix training_share(const Method *method, const Mesh *mesh, const MethodSettings *settings, uint32_t shapes,
                      Arena *arena) {
    Matrix share = training_sample_new(arena);
    ArenaMark scratch = arena_mark(arena);
    Matrix rows = method->describe(mesh, settings, arena).rows;
    uint32_t count = method->training_rows > shapes ? method->training_rows / shapes : 1;
    training_append(&share, matrix_sample(rows, count, &(Random){mesh->face_count}, arena), arena);
    arena_release(arena, scratch);
    return share;
}

Bytes learn_from_procedural(const Method *method, const MethodSettings *settings, Arena *arena) {
    enum { MOST_TRIES_A_SHAPE = 10 };
    Matrix sample = training_sample_new(arena);
    ArenaMark scratch = arena_mark(arena);
    uint32_t wanted = method->training_shapes;
    for (uint32_t seed = 0, described = 0; described < wanted && seed < MOST_TRIES_A_SHAPE * wanted; seed++) {
        Mesh mesh = procedural_shape(seed, arena);
        Matrix share = training_share(method, &mesh, settings, wanted, arena);
        training_append(&sample, share, arena);
        described += share.rows > 0;
        arena_release(arena, scratch);
    }
    return method->train(sample, settings, arena);
}
