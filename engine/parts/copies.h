/* The whole copies and close variants that lead a part search. */
#pragma once

#include "engine/search/search.h"

/* Offers them, and takes them out of `search->allowed`. It lowers `ceiling` to the last score, and `more`
 * says whether more results are wanted. */
bool offer_whole_copies(Search *search, const Geometry *geometry, float *ceiling, bool *more);
