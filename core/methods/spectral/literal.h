/* The literal form's patches: the faces that lie in a ball and are connected to its centre, at full
 * resolution (Lavoué 2012, sections 4.1 and 4.2). */
#pragma once

#include "core/mesh/mesh.h"
#include "core/words/matrix.h"

/* Fills one row of `amplitudes` for each seed, with 0 for what a small patch lacks. The work is shared out
 * among the seeds, and a patch with more points than its share is remeshed: past 10,000, for 400 seeds and 40
 * amplitudes. */
void literal_amplitudes(const Mesh *mesh, const uint32_t *seeds, float radius, Matrix amplitudes,
                        Arena *arena);
