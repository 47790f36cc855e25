/* Collections as users see them. */
#pragma once

#include "engine/engine.h"

/* {"name", "shapes", "pending", "vocabulary", "settings"} */
json_t *collection_get(const Call *call);

/* An array of them, by name. The call needs no collection. */
json_t *collection_list(const Call *call);

/* It is gone at once, and its space comes back soon after. */
json_t *collection_delete(const Call *call);
