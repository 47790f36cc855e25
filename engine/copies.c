/* mode=copy */
#include "engine/search.h"

/* HOOK(copies): this file is yours. */
bool find_copies(Search *search) {
    return FAIL(search->call->error, ERROR_DISABLED, "mode=copy is not built yet");
}
