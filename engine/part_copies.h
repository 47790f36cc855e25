/* The whole copies that lead a part search. */
#pragma once

#include "engine/search.h"

/* Offers them, and takes them out of `search->allowed`. `more` says whether more results are wanted. */
bool offer_whole_copies(Search *search, const Geometry *geometry, bool *more);
