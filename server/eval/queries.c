/* Queries with known answers, from truth.json. */
#include "api/input.h"
#include "core/base/table.h"
#include "server/eval/set.h"
#include "server/files.h"

/* The member whose path ends in a certain way, and has the fewest folders before that. */
typedef struct {
    uint32_t member, depth;
    bool has_rival;
} Ending;

static GHashTable *members_by_ending(const EvalSet *set, Arena *arena) {
    GHashTable *endings = table_new(g_str_hash, g_str_equal, NULL, arena);
    for (uint32_t m = 0; m < set->member_count; m++) {
        uint32_t depth = 0;
        for (const char *rest = set->members[m].path; (rest = strchr(rest, '/')); depth++) {
            Ending *known = g_hash_table_lookup(endings, ++rest), own = {m, depth, false};
            if (!known || depth < known->depth)
                g_hash_table_insert(endings, (void *)rest, NEW_COPY(arena, Ending, 1, &own));
            else
                known->has_rival |= depth == known->depth;
        }
    }
    return endings;
}

static uint32_t count_in_kind(EvalSet *set, const char *name, Arena *arena) {
    uint32_t kind = 0;
    while (kind < set->kind_count && strcmp(set->kinds[kind].name, name) != 0)
        kind++;
    if (kind == set->kind_count)
        *APPEND(arena, set->kinds, set->kind_count) = (Class){name, 0};
    set->kinds[kind].size++;
    return kind;
}

static bool add_query(EvalSet *set, const char *folder, const json_t *entry, GHashTable *endings,
                      Arena *arena, Error *error) {
    const char *file = json_text_at(entry, "query"), *kind = json_text_at(entry, "kind");
    const json_t *sources = json_object_get(entry, "sources");
    if (!file || !json_array_size(sources))
        return FAIL(error, ERROR_INVALID_PARAMETER,
                    "entry %u of truth.json needs a \"query\" and a list of \"sources\"",
                    set->query_count + 1);
    Query query = {.path = arena_printf(arena, "%s/%s", folder, file),
                   .kind = count_in_kind(set, kind ? kind : "all", arena)};
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *source = json_string_value(json_array_get(sources, i));
        const Ending *found = source ? g_hash_table_lookup(endings, source) : NULL;
        if (!found)
            return FAIL(error, ERROR_NO_FILE, "the set lacks %s, a source of the query %s",
                        source ? source : "?", file);
        if (found->has_rival)
            return FAIL(error, ERROR_INVALID_PARAMETER,
                        "the set has more than one %s, a source of the query %s: give its folder too", source,
                        file);
        *APPEND(arena, query.sources, query.source_count) = found->member;
    }
    *APPEND(arena, set->queries, set->query_count) = query;
    return true;
}

bool eval_set_add_queries(EvalSet *set, const char *folder, Arena *arena, Error *error) {
    SCOPED_ARENA(scratch);
    const char *path = arena_printf(&scratch, "%s/truth.json", folder),
               *text = text_file_read(path, &scratch, error);
    const json_t *truth =
        text ? input_json(bytes_of(text, strlen(text)), path, ERROR_INVALID_PARAMETER, arena, error) : NULL;
    if (!json_array_size(truth))
        return truth && FAIL(error, ERROR_INVALID_PARAMETER, "%s is no list of queries", path);
    GHashTable *endings = members_by_ending(set, &scratch);
    for (size_t i = 0; i < json_array_size(truth); i++)
        if (!add_query(set, folder, json_array_get(truth, i), endings, arena, error))
            return false;
    return true;
}
