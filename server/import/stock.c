#include "server/import/stock.h"

static void add_shape(Stock *stock, const json_t *shape, Arena *arena) {
    Entry entry = {json_text_at(shape, "id"), json_text_at(shape, "name"),
                   .text = json_text_at(shape, "source")};
    const char *sha256 = json_text_at(shape, "sha256");
    if (!entry.id || !entry.name || !sha256)
        return;
    g_hash_table_insert(stock->sources, (void *)entry.id, (void *)entry.text);
    if (!source_parse(entry.text, arena, &entry.source))
        return;
    bool archive = *entry.source.series;
    Known *known = g_hash_table_lookup(stock->series, entry.source.series);
    if (!known) {
        known = *APPEND(arena, stock->at, stock->count) = NEW(arena, Known, 1);
        *known = (Known){entry.source, archive ? entry.source.sha256 : sha256,
                         json_integer_value(json_object_get(shape, "bytes")), .settled = true};
        if (archive)
            g_hash_table_insert(stock->series, (void *)entry.source.series, known);
    }
    *APPEND(arena, known->entries, known->entry_count) = entry;
    known->settled &= !*entry.source.retry && g_str_equal(entry.text, known->entries[0].text);
}

bool stock_load(const Client *client, Stock *out) {
    Arena *arena = client->invocation->arena;
    *out = (Stock){.sources = table_new(g_str_hash, g_str_equal, NULL, arena),
                   .series = table_new(g_str_hash, g_str_equal, NULL, arena)};
    if (!client->http)
        return true;
    HttpCall call = {"GET", arena_printf(arena, "%s/sources", client->collection),
                     .parameters = {{"limit", "20000"}}};
    Error error;
    const json_t *shapes = json_object_get(http_list(client->http, call, "shapes", arena, &error), "shapes");
    if (!shapes && error.code != ERROR_NO_COLLECTION) {
        *client->invocation->error = error;
        return false;
    }
    for (size_t i = 0; i < json_array_size(shapes); i++)
        add_shape(out, json_array_get(shapes, i), arena);
    return true;
}

static const char *rebased(const char *path, const char *from, const char *to, Arena *arena) {
    g_autofree char *moved = g_build_filename(to, path_within(path, from) ? path + strlen(from) : "", NULL);
    return arena_printf(arena, "%s", moved);
}

bool stock_relocate(Stock *stock, const char *from, const char *to, Arena *arena) {
    const char *machine = this_machine(arena);
    bool any = false;
    for (uint32_t i = 0; i < stock->count; i++) {
        Source *source = &stock->at[i]->source;
        if (path_within(source->path, from) && !stock->at[i]->relocated) {
            stock->at[i]->relocated = true;
            source->machine = machine;
            source->path = rebased(source->path, from, to, arena);
            source->disk = rebased(source->disk, from, to, arena);
        }
        /* Also what was imported from the new place by mistake is looked at anew, so that the older shape
         * wins. */
        if (path_within(source->path, to)) {
            source->stamp = "";
            any = true;
        }
    }
    return any;
}
