/* The table of retrieval methods. Each has the same steps:
 *
 *     describe   mesh → local features
 *     train      features of many meshes → vocabulary
 *     encode     features + vocabulary → signature
 *     compare    two signatures → similarity
 *
 * All are pure and seeded, so one mesh always gives one signature. Vocabularies and signatures are flat
 * little-endian bytes, stored as they are; they are handed over aligned to 8 bytes. */
#pragma once

#include <jansson.h>

#include "core/mesh/mesh.h"
#include "core/methods/settings.h"
#include "core/words/matrix.h"

typedef enum {
    METHOD_SPECTRAL,
    METHOD_HARMONIC,
    METHOD_VIEWS,
    METHOD_INTRINSIC,
    METHOD_KEYPOINTS, /* what part search votes with; it has no measure */
    METHOD_COUNT,
} MethodId;

typedef struct {
    Matrix rows;        /* one feature a row; none where the method means nothing on this mesh */
    const void *layout; /* what else `encode` needs, such as which features are neighbours */
} Features;

/* One way to compare a method's signatures: a value of the search parameter `method`. */
typedef struct {
    const char *name;
    /* From 0 to 1, and 1 for equal signatures. Neither is empty. */
    float (*compare)(Bytes a, Bytes b, const MethodSettings *settings);
} Measure;

typedef struct {
    const char *name;
    uint32_t version; /* raised when old signatures no longer fit, as with a new built-in vocabulary */

    const Setting *settings; /* ended by a row without a name; NULL: none */
    /* Optional: refuses settings that are each in range, and do not fit together. */
    bool (*check)(const MethodSettings *settings, Error *error);

    /* Optional: whether `describe` wants the upload at full resolution, where it is kept, in place of the
     * working mesh. */
    bool (*wants_original)(const MethodSettings *settings);
    Features (*describe)(const Mesh *mesh, const MethodSettings *settings, Arena *arena);

    /* `sample` has up to `training_rows` rows, drawn evenly from up to `training_shapes` meshes, and may be
     * spoilt. NULL where a collection gains nothing over the built-in vocabulary. */
    Bytes (*train)(Matrix sample, const MethodSettings *settings, Arena *arena);
    uint32_t training_shapes, training_rows;

    Bytes (*builtin)(void); /* the vocabulary for the default settings */
    /* Optional: learns that vocabulary again, where it takes more than `train` on procedural shapes. */
    Bytes (*learn_builtin)(Arena *arena);

    /* Lays a vocabulary out for `encode`, once for many meshes. The result may point into `vocabulary`. */
    const void *(*load)(Bytes vocabulary, const MethodSettings *settings, Arena *arena);
    /* `features` has rows, which may be spoilt. */
    Bytes (*encode)(Features features, const void *loaded, const MethodSettings *settings, Arena *arena);
    /* In place of `describe` and `encode`, for a method without `train`. */
    Bytes (*sign)(const Mesh *mesh, const void *loaded, Arena *arena);

    json_t *(*show)(Bytes signature); /* for people and their scripts */
    const Measure *measures;          /* ended by a row without a name; NULL: none */
} Method;

/* A set of methods, one bit each. */
typedef uint32_t MethodSet;
#define METHOD_BIT(id) ((MethodSet)1 << (id))
#define ALL_METHODS (METHOD_BIT(METHOD_COUNT) - 1)

/* One shape's signatures. Those that it lacks are empty. */
typedef struct {
    Bytes of[METHOD_COUNT];
} Signatures;

const Method *method_at(MethodId id);

/* METHOD_COUNT where there is none. */
MethodId method_named(const char *name);

/* "auto" and the name of each measure, ended by NULL. */
const char **measure_names(Arena *arena);

/* The measure of that name and its method, or NULL. */
const Measure *measure_named(const char *name, MethodId *method);

/* Describes and encodes. The signature is empty where the method means nothing on the mesh. */
Bytes method_sign(const Method *method, const Mesh *mesh, const void *loaded, const MethodSettings *settings,
                  Arena *arena);
