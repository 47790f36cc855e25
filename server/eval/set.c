#include "server/eval/set.h"

#include <fts.h>
#include <glib.h>

#include "core/base/table.h"
#include "server/files.h"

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

/* The files of one name, without its ending. */
typedef struct {
    const Listed *file;
    const Listed *rival; /* a mesh in another folder */
    bool is_mesh, is_listed;
} Namesakes;

static bool share_folder(const Listed *a, const Listed *b) {
    return a->name - a->path == b->name - b->path && memcmp(a->path, b->path, a->name - a->path) == 0;
}

/* Pictures and materials often share a model's name, so the endings of meshes come first. */
static GHashTable *files_by_stem(Listing listing, Arena *arena) {
    GHashTable *stems = table_new(g_str_hash, g_str_equal, NULL, arena);
    g_autoptr(GRegex) mesh =
        g_regex_new("\\.(off|ply|obj|stl|glb|gltf|3mf)(\\.gz)?$", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    for (const Listed *file = listing.files; file != listing.files + listing.count; file++) {
        char *stem = arena_printf(arena, "%.*s", (int)strcspn(file->name, "."), file->name);
        Namesakes *known = g_hash_table_lookup(stems, stem),
                  own = {file, .is_mesh = g_regex_match(mesh, file->name, 0, NULL)};
        if (known && known->is_mesh && own.is_mesh)
            own.rival = share_folder(file, known->file) ? known->rival : known->file;
        if (!known || own.is_mesh >= known->is_mesh)
            g_hash_table_insert(stems, stem, NEW_COPY(arena, Namesakes, 1, &own));
    }
    return stems;
}

static bool add_model(EvalSet *set, const char *id, GHashTable *stems, Arena *arena, Error *error) {
    Namesakes *found = g_hash_table_lookup(stems, arena_printf(arena, "m%s", id));
    if (!found && !(found = g_hash_table_lookup(stems, id)))
        return FAIL(error, ERROR_NO_FILE,
                    "no file is named m%.60s or %.60s: give the folder of the models after the .cla file", id,
                    id);
    if (found->rival)
        return FAIL(error, ERROR_INVALID_PARAMETER, "the model %.60s could be %s or %s", id,
                    found->rival->path, found->file->path);
    if (found->is_listed) /* it would find itself, and flatter the method */
        return FAIL(error, ERROR_INVALID_PARAMETER, "the .cla file lists the model %.60s twice", id);
    found->is_listed = true;
    add_member(set, found->file->path, arena);
    return true;
}

static const char *next_word(char **rest) {
    return strtok_r(NULL, " \t\n", rest);
}

static bool next_count(char **rest, guint64 *count) {
    const char *word = next_word(rest);
    return word && g_ascii_string_to_unsigned(word, 10, 0, UINT32_MAX, count, NULL);
}

/* "PSB 1", the numbers of classes and of models, and then for each class "NAME PARENT COUNT" and its models.
 */
static bool parse_cla(char *text, GHashTable *stems, Arena *arena, EvalSet *out, Error *error) {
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
            if (!add_model(out, id, stems, arena, error))
                return false;
        }
    }
    return out->member_count == models ||
           FAIL(error, ERROR_INVALID_PARAMETER, "the .cla file announces %u models, and lists %u",
                (uint32_t)models, out->member_count);
}

bool eval_set_of_cla(const char *path, const char *folder, Arena *arena, EvalSet *out, Error *error) {
    char *text = text_file_read(path, arena, error);
    Listing listing = {0};
    if (!text || !list_files(folder ? folder : folder_of_models(path, arena), arena, &listing, error))
        return false;
    *out = (EvalSet){0};
    return parse_cla(text, files_by_stem(listing, arena), arena, out, error);
}
