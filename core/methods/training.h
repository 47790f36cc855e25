/* Gathering the features that a method's `train` learns from. */
#pragma once

#include "core/methods/method.h"

/* One mesh's even share of the method's `training_rows`, where `shapes` meshes take part: a random draw of
 * its features, or all of them where it has few. No rows where the method means nothing on the mesh. Only the
 * result stays in the arena. */
Matrix training_share(const Method *method, const Mesh *mesh, const MethodSettings *settings, uint32_t shapes,
                      Arena *arena);

/* An empty sample. However it grows, it keeps this age in the arena, and so outlives later scratch. */
Matrix training_sample_new(Arena *arena);

/* Appends a share to a sample, which may also start as (Matrix){0}. */
void training_append(Matrix *sample, Matrix share, Arena *arena);

/* A vocabulary for any settings, from `training_shapes` procedural shapes on which the method means
 * something. The method must have `train`. */
Bytes learn_from_procedural(const Method *method, const MethodSettings *settings, Arena *arena);
