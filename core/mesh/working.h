/* The working mesh: what methods, training, matching and pictures read in place of the upload. */
#pragma once

#include "core/mesh/mesh.h"

enum { WORKING_FACE_LIMIT = 100000 };

/* The model itself or, past `limit` faces, a simplified one that knows its error. */
Model model_simplified(const Model *model, uint32_t limit, Arena *arena);

/* Likewise, at WORKING_FACE_LIMIT, and a simplified one has a fingerprint of the whole. */
Model working_model(const Model *model, Arena *arena);

/* The form on disk. Unpacking gives back the very same model, so that a stored shape is described exactly as
 * its upload was. */
Bytes model_pack(const Model *model, Arena *arena);
bool model_unpack(Bytes packed, Arena *arena, Model *out, Error *error);
