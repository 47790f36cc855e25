/* GLib's hash tables, living as long as an arena. */
#pragma once

#include <glib.h>

#include "core/base/arena.h"

static inline void table_free(void *table) {
    g_hash_table_destroy(table);
}

static inline GHashTable *table_new(GHashFunc hash, GEqualFunc equal, GDestroyNotify free_key, Arena *arena) {
    GHashTable *table = g_hash_table_new_full(hash, equal, free_key, NULL);
    arena_defer(arena, table_free, table);
    return table;
}
