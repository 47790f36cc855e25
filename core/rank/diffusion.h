/* How closely shapes belong with a query, judged by the neighbours that lie between them: diffusion on a
 * graph (Zhou et al. 2004; Iscen et al. 2017). From node i it ends as row i of (I − α D^−½ W D^−½)⁻¹, where W
 * holds the weights of the links, and the diagonal D their sums.
 *
 * Departures from the papers:
 *  1. The graph holds the query and its candidates alone, so nothing is kept between queries.
 *  2. Most of what all the candidates have in common is taken out first, as it tells none from another.
 *  3. A link weighs by the ranks that its ends give each other, so tight and loose classes hold
 *     together alike.
 *  4. Heat spreads from every node, and nodes are compared by where it ends up. */
#pragma once

#include "core/words/matrix.h"

/* `similarities` has a row for each node, the query's first, and is read below its diagonal only. Returns a
 * value from 0 to 1 for each node; 1 for the query. */
float *diffusion_kinship(Matrix similarities, Arena *arena);
