#include "server/eval/set.h"

#include <fts.h>
#include <glib.h>

#include "core/base/json.h"

typedef struct {
    const char *path, *name;
    const char *top; /* the file or folder that holds it, directly in the folder listed */
} Listed;

typedef struct {
    Listed *files;
    uint32_t count;
} Listing;

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void close_walk(void *walk) {
    fts_close(walk);
}

/* Sorted, through links, and without what is hidden. */
static bool list_files(const char *folder, Arena *arena, Listing *out, Error *error) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return FAIL(error, ERROR_NO_FILE, "%s is no folder", folder);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name);
    if (!walk)
        return FAIL(error, ERROR_NO_FILE, "cannot read %s: %m", folder);
    arena_defer(arena, close_walk, walk);
    const char *top = NULL;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            return FAIL(error, ERROR_NO_FILE, "cannot read %s: %s", entry->fts_path,
                        g_strerror(entry->fts_errno));
        if (entry->fts_level == 1)
            top = arena_printf(arena, "%s", entry->fts_name);
        if (entry->fts_info == FTS_F) {
            const char *path = arena_printf(arena, "%s", entry->fts_path);
            *APPEND(arena, out->files, out->count) = (Listed){path, strrchr(path, '/') + 1, top};
        }
    }
    return true;
}

/* To the newest class. */
static void add_member(EvalSet *set, const char *path, Arena *arena) {
    *APPEND(arena, set->members, set->member_count) = (Member){path, set->class_count - 1};
    set->classes[set->class_count - 1].size++;
}

bool eval_set_of_folders(const char *folder, Arena *arena, EvalSet *out, Error *error) {
    Listing listing = {0};
    if (!list_files(folder, arena, &listing, error))
        return false;
    *out = (EvalSet){0};
    for (uint32_t i = 0; i < listing.count; i++) {
        if (i == 0 || listing.files[i].top != listing.files[i - 1].top)
            *APPEND(arena, out->classes, out->class_count) = (Class){listing.files[i].top, 0};
        add_member(out, listing.files[i].path, arena);
    }
    return true;
}

static const char *folder_of_models(const char *cla, Arena *arena) {
    enum { LEVELS_UP = 3 }; /* from classification/v1/base */
    g_autofree char *own = g_path_get_dirname(cla);
    const char *above = own;
    for (int level = 0; level <= LEVELS_UP; level++, above = arena_printf(arena, "%s/..", above)) {
        const char *db = arena_printf(arena, "%s/db", above);
        if (g_file_test(db, G_FILE_TEST_IS_DIR))
            return db;
    }
    return arena_printf(arena, "%s", own);
}

/* From each name without its ending to a path. Pictures and materials often share a model's name, so the
 * endings of meshes come first. */
static GHashTable *files_by_stem(Listing listing) {
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) mesh =
        g_regex_new("\\.(off|ply|obj|stl|glb|gltf|3mf)(\\.gz)?$", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    for (int meshes = 0; meshes < 2; meshes++)
        for (const Listed *file = listing.files; file != listing.files + listing.count; file++)
            if (g_regex_match(mesh, file->name, 0, NULL) == meshes)
                g_hash_table_insert(paths, g_strndup(file->name, strcspn(file->name, ".")),
                                    (char *)file->path);
    return paths;
}

static const char *next_word(char **rest) {
    return strtok_r(NULL, " \t\r\n", rest);
}

static bool next_count(char **rest, guint64 *count) {
    const char *word = next_word(rest);
    return word && g_ascii_string_to_unsigned(word, 10, 0, UINT32_MAX, count, NULL);
}

/* "PSB 1", the numbers of classes and of models, and then for each class "NAME PARENT COUNT" and its models.
 */
static bool parse_cla(char *text, GHashTable *paths, Arena *arena, EvalSet *out, Error *error) {
    guint64 version, classes, models, size;
    if (g_strcmp0(next_word(&text), "PSB") != 0 || !next_count(&text, &version) ||
        !next_count(&text, &classes) || !next_count(&text, &models))
        return FAIL(error, ERROR_INVALID_PARAMETER,
                    "a .cla file starts with PSB, its version, and its numbers of classes and models");
    for (const char *name; (name = next_word(&text));) {
        if (!next_word(&text) || !next_count(&text, &size))
            return FAIL(error, ERROR_INVALID_PARAMETER,
                        "the class %.100s lacks its parent or its number of models", name);
        if (size > 0) /* the others only group classes */
            *APPEND(arena, out->classes, out->class_count) = (Class){arena_printf(arena, "%s", name), 0};
        for (; size > 0; size--) {
            const char *id = next_word(&text);
            if (!id)
                return FAIL(error, ERROR_INVALID_PARAMETER, "the .cla file ends inside the class %.100s",
                            name);
            const char *path = g_hash_table_lookup(paths, arena_printf(arena, "m%s", id));
            if (!path && !(path = g_hash_table_lookup(paths, id)))
                return FAIL(
                    error, ERROR_NO_FILE,
                    "no file is named m%.60s or %.60s: give the folder of the models after the .cla file", id,
                    id);
            add_member(out, path, arena);
        }
    }
    return out->member_count == models ||
           FAIL(error, ERROR_INVALID_PARAMETER, "the .cla file announces %u models, and lists %u",
                (uint32_t)models, out->member_count);
}

bool eval_set_of_cla(const char *path, const char *folder, Arena *arena, EvalSet *out, Error *error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure))
        return FAIL(error, ERROR_NO_FILE, "%s", failure->message);
    Listing listing = {0};
    if (!list_files(folder ? folder : folder_of_models(path, arena), arena, &listing, error))
        return false;
    g_autoptr(GHashTable) paths = files_by_stem(listing);
    *out = (EvalSet){0};
    return parse_cla(text, paths, arena, out, error);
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

/* The member with the shortest path that ends so, or `member_count`. */
static uint32_t member_ending_with(const EvalSet *set, const char *ending) {
    uint32_t found = set->member_count;
    for (uint32_t m = 0; m < set->member_count; m++)
        if (g_str_has_suffix(set->members[m].path, ending) &&
            (found == set->member_count || strlen(set->members[m].path) < strlen(set->members[found].path)))
            found = m;
    return found;
}

static bool add_query(EvalSet *set, const char *folder, const json_t *entry, Arena *arena, Error *error) {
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
        uint32_t member =
            source ? member_ending_with(set, arena_printf(arena, "/%s", source)) : set->member_count;
        if (member == set->member_count)
            return FAIL(error, ERROR_NO_FILE, "the set lacks %s, a source of the query %s",
                        source ? source : "?", file);
        *APPEND(arena, query.sources, query.source_count) = member;
    }
    *APPEND(arena, set->queries, set->query_count) = query;
    return true;
}

bool eval_set_add_queries(EvalSet *set, const char *folder, Arena *arena, Error *error) {
    const char *path = arena_printf(arena, "%s/truth.json", folder);
    json_error_t failure;
    const json_t *truth = json_kept(json_load_file(path, 0, &failure), arena);
    if (!json_array_size(truth))
        return FAIL(error, ERROR_INVALID_PARAMETER, "%s is no list of queries: %s", path,
                    truth ? "it has no entry" : failure.text);
    for (size_t i = 0; i < json_array_size(truth); i++)
        if (!add_query(set, folder, json_array_get(truth, i), arena, error))
            return false;
    return true;
}
