/* mode=part */
#include "engine/search.h"

/* HOOK(parts): this file is yours. */
bool find_parts(Search *search) {
    return FAIL(search->call->error, ERROR_DISABLED, "mode=part is not built yet");
}
