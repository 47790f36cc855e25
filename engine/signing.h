/* The second step: a helper describes a surface and encodes it, once for each codebook. */
#pragma once

#include "core/methods/method.h"
#include "engine/digest.h"

typedef enum { ORIGIN_BUILT_IN, ORIGIN_PROCEDURAL, ORIGIN_COLLECTION } Origin;

/* All that decides a method's signatures. Only those of one codebook are ever compared. */
typedef struct {
    int64_t id; /* 0: it is not stored */
    MethodId method;
    Origin origin;
    MethodSettings settings;
} Codebook;

typedef struct {
    Codebook codebook;
    Bytes words; /* none where they are built in */
    Bytes signature;
} Signing;

/* Whether the method, so set, reads the upload and not the working mesh. */
bool codebook_wants_original(const Codebook *codebook);

/* Fills in each `signature`. */
bool sign(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count, Arena *arena,
          Error *error);

/* Both ends of a codebook's way to a helper, which gets its vocabulary, laid out once for many jobs. */
void signing_put(Parcel *parcel, const Signing *signing);
const void *signing_take(Work *work, Codebook *codebook);

/* A new object with a member for each of `methods`, null where it means nothing on the shape. */
json_t *signatures_show(const Signatures *signatures, MethodSet methods);
