#include "server/import/removals.h"

/* A new folder with other models may be one that was made afresh. From this many missing files on, it is
 * rather taken for another disk. */
enum { FEWEST_FOR_OTHER_DISK = 20 };

/* What became of the files that were imported from one volume. */
typedef struct {
    uint32_t found, missed;
    bool in_place;
} Volume;

typedef struct {
    const Scan *scan;
    const char *machine;
    GHashTable *inhabited; /* the folders with a model somewhere below */
    GHashTable *volumes;
    Arena *arena;
} Survey;

static void note_folders(const Survey *survey, const File *file) {
    const char *path = file->source.path;
    for (const char *end = strrchr(path, '/'); end; end = memrchr(path, '/', end - path))
        if (!g_hash_table_add(survey->inhabited, g_strndup(path, MAX(end - path, 1))))
            return;
}

static Volume *volume_for(const Survey *survey, const Source *source) {
    Arena *arena = survey->arena;
    g_autofree char *key = g_strconcat(source->volume, " ", source->disk, NULL);
    Volume *volume = g_hash_table_lookup(survey->volumes, key);
    if (!volume) {
        struct statx status;
        volume = NEW(arena, Volume, 1);
        volume->in_place = file_status(source->disk, &status) &&
                           g_str_equal(source->volume, folder_identity(&status, arena));
        g_hash_table_insert(survey->volumes, g_steal_pointer(&key), volume);
    }
    return volume;
}

static bool is_missed(const Survey *survey, const Known *known) {
    return !known->claimed && g_str_equal(known->source.machine, survey->machine) &&
           scan_covers(survey->scan, known->source.path);
}

/* The folder of its disk; or the root, where that lies deeper. */
static const char *folder_to_watch(const Scan *scan, const Source *source) {
    const char *root = scan_root_of(scan, source->path);
    return root && strlen(root) > strlen(source->disk) ? root : source->disk;
}

static bool may_be_unmounted(const Survey *survey, const Known *known) {
    const Source *source = &known->source;
    const Volume *volume = volume_for(survey, source);
    bool made_afresh = volume->missed < FEWEST_FOR_OTHER_DISK && !known->relocated;
    return !g_hash_table_contains(survey->inhabited, folder_to_watch(survey->scan, source)) ||
           !(volume->in_place || volume->found || made_afresh);
}

static const char *first_unreadable(const Scan *scan) {
    for (uint32_t i = 0; i < scan->file_count; i++)
        if (scan->files[i]->error && !scan->files[i]->known)
            return scan->files[i]->source.path;
    return scan->unreadable_count ? scan->unreadable[0].path : NULL;
}

static void sort_out(Plan *plan, const Survey *survey, Known *known, const char *unreadable) {
    Arena *arena = survey->arena;
    if (!unreadable && (plan->options.allow_empty || !may_be_unmounted(survey, known))) {
        *APPEND(arena, plan->vanished, plan->vanished_count) = known;
        return;
    }
    if (!plan->held_count)
        plan->held_reason =
            unreadable
                ? arena_printf(arena, "%s cannot be read, and they may have moved there", unreadable)
                : arena_printf(arena,
                               "%s holds none of its files any more, as if its disk were not mounted (if "
                               "they were deleted, add --allow-empty)",
                               folder_to_watch(plan->scan, &known->source));
    plan->held_count += known->entry_count;
}

void choose_removals(Plan *plan, Arena *arena) {
    const Scan *scan = plan->scan;
    const Stock *stock = plan->stock;
    Survey survey = {scan, this_machine(arena), table_new(g_str_hash, g_str_equal, g_free, arena),
                     table_new(g_str_hash, g_str_equal, g_free, arena), arena};
    for (uint32_t i = 0; i < scan->file_count; i++)
        if (scan->files[i]->kind == KIND_MODEL || scan->files[i]->kind == KIND_ARCHIVE)
            note_folders(&survey, scan->files[i]);
    for (uint32_t i = 0; i < stock->count; i++)
        if (stock->at[i]->claimed)
            volume_for(&survey, &stock->at[i]->source)->found++;
        else if (is_missed(&survey, stock->at[i]))
            volume_for(&survey, &stock->at[i]->source)->missed++;
    const char *unreadable = first_unreadable(scan);
    for (uint32_t i = 0; i < stock->count; i++)
        if (is_missed(&survey, stock->at[i]))
            sort_out(plan, &survey, stock->at[i], unreadable);
}
