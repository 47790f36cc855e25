#include "server/import/plan.h"

#include "engine/threads.h"
#include "server/import/content.h"
#include "server/import/removals.h"

enum { READERS = 8 }; /* a network disk answers several at once as fast as one */

typedef struct {
    Plan plan;
    Arena *arena;
    Known **open; /* within the scan's reach, and not yet claimed */
    uint32_t open_count;
    GHashTable *sizes; /* of those: only a model of such a size is worth hashing */
    File **doubtful;   /* all but the unchanged files */
    uint32_t doubtful_count;
    Progress *progress;
} Planner;

static bool same(const char *a, const char *b) {
    return a && *a && g_str_equal(a, b);
}

static Kind kind_of(const Known *known) {
    return *known->source.series ? KIND_ARCHIVE : KIND_MODEL;
}

static File *file_at(const Planner *planner, const Known *known) {
    return g_hash_table_lookup(planner->plan.scan->by_path, known->source.path);
}

static void claim(const Planner *planner, File *file, Known *known) {
    file->known = known;
    file->source.series = known->source.series;
    if (!planner->plan.options.units)
        file->source.units = known->source.units;
    known->claimed = true;
}

static void take_unchanged(Planner *planner, Known *known) {
    File *file = file_at(planner, known);
    const char *units = planner->plan.options.units;
    if (file && !file->known && known->settled && same(file->source.stamp, known->source.stamp) &&
        g_str_equal(file->source.path, known->source.path) && (!units || same(units, known->source.units))) {
        claim(planner, file, known);
        file->kind = kind_of(known);
        file->unchanged = true;
    } else if (file || (planner->plan.options.sync && scan_covers(planner->plan.scan, known->source.path))) {
        *APPEND(planner->arena, planner->open, planner->open_count) = known;
        g_hash_table_add(planner->sizes, &known->bytes);
    }
}

static bool examine(void *context, uint32_t index, Arena *arena, Error *error) {
    (void)error;
    const Planner *planner = context;
    File *file = planner->doubtful[index];
    file->kind = file_kind(file);
    bool hashed = file->kind == KIND_ARCHIVE ||
                  (file->kind == KIND_MODEL && g_hash_table_contains(planner->sizes, &file->bytes));
    if (file->kind == KIND_UNSEEN || (hashed && !(file->sha256 = file_sha256(file->source.path, arena)))) {
        Error failure;
        error_set(&failure, ERROR_NO_FILE, "it cannot be read: %m");
        file->error = NEW_COPY(arena, Error, 1, &failure);
    }
    progress_add(planner->progress, 1);
    return true;
}

/* The ways to tell that a file is a known one, from the surest on. Each gives a key, for a file and for a
 * known one alike, or NULL where it has nothing to go by. */
typedef const char *Evidence(const Source *source, const char *sha256, Arena *arena);

static const char *both(const char *a, const char *b, Arena *arena) {
    return a && *a && *b ? arena_printf(arena, "%s %s", a, b) : NULL;
}

static const char *by_content_and_path(const Source *source, const char *sha256, Arena *arena) {
    return both(sha256, source->path, arena);
}

static const char *by_content_and_identity(const Source *source, const char *sha256, Arena *arena) {
    return both(sha256, source->identity, arena);
}

static const char *by_content_and_name(const Source *source, const char *sha256, Arena *arena) {
    return both(sha256, strrchr(source->path, '/'), arena);
}

static const char *by_content(const Source *source, const char *sha256, Arena *arena) {
    return both(sha256, source->machine, arena);
}

static const char *by_path(const Source *source, const char *sha256, Arena *arena) {
    (void)sha256;
    return both(source->path, source->machine, arena);
}

static const char *by_identity(const Source *source, const char *sha256, Arena *arena) {
    (void)sha256;
    return both(source->identity, source->machine, arena);
}

typedef enum {
    FOR_ALL,
    FOR_MOVABLE,  /* with --sync; and always where the old path is a link to the same file */
    FOR_VANISHED, /* likewise, and no other file is at the old path */
} Reach;

static const struct {
    Evidence *evidence;
    Reach reach;
} ROUNDS[] = {
    {by_content_and_path, FOR_ALL},
    {by_content_and_identity, FOR_MOVABLE}, /* also where two files have swapped names */
    {by_content_and_name, FOR_VANISHED},
    {by_content, FOR_VANISHED}, /* but the backup of an edited file must not take its shape */
    {by_path, FOR_ALL},
    {by_identity, FOR_MOVABLE}, /* moved and edited */
};

static bool is_within_reach(const Planner *planner, const Known *known, Reach reach) {
    const File *there = file_at(planner, known);
    bool linked = there && !g_str_equal(there->source.path, known->source.path);
    return reach == FOR_ALL || linked ||
           (planner->plan.options.sync && (reach == FOR_MOVABLE || !there || there->known));
}

static void free_queue(void *queue) {
    g_queue_free(queue);
}

static void pair_up(Planner *planner, Evidence *evidence, Reach reach) {
    SCOPED_ARENA(arena);
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_queue);
    for (uint32_t i = 0; i < planner->open_count; i++) {
        Known *known = planner->open[i];
        const char *key = known->claimed ? NULL : evidence(&known->source, known->sha256, &arena);
        if (!key || !is_within_reach(planner, known, reach))
            continue;
        if (!g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, (void *)key, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, key), known);
    }
    for (uint32_t i = 0; i < planner->doubtful_count; i++) {
        File *file = planner->doubtful[i];
        const char *key = file->known || file->error ? NULL : evidence(&file->source, file->sha256, &arena);
        GQueue *queue = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (queue && queue->length && kind_of(g_queue_peek_head(queue)) == file->kind)
            claim(planner, file, g_queue_pop_head(queue));
    }
}

/* An archive that a failed download has emptied or filled with zeros looks like no archive. But its file is
 * not gone, so it fails as a broken model does, and its shapes stay. */
static void keep_if_spoilt(const Planner *planner, Known *known) {
    File *file = file_at(planner, known);
    if (known->claimed || !file || file->known || file->error || file->kind == kind_of(known))
        return;
    claim(planner, file, known);
    file->error = NEW(planner->arena, Error, 1);
    error_set(file->error, ERROR_NOT_A_MESH,
              "it is no longer %s, and what was imported from it stays while the file is there",
              kind_of(known) == KIND_ARCHIVE ? "an archive" : "a model");
}

Plan plan_make(const Scan *scan, const Stock *stock, PlanOptions options, Arena *arena) {
    Planner planner = {{scan, stock, .options = options},
                       arena,
                       .sizes = table_new(g_int64_hash, g_int64_equal, NULL, arena)};
    for (uint32_t i = 0; options.units && i < scan->file_count; i++)
        scan->files[i]->source.units = options.units;
    const char *machine = this_machine(arena);
    for (uint32_t i = 0; i < stock->count; i++)
        if (g_str_equal(stock->at[i]->source.machine, machine))
            take_unchanged(&planner, stock->at[i]);
        else if (scan_covers(scan, stock->at[i]->source.path))
            planner.plan.foreign_count += stock->at[i]->entry_count;
    for (uint32_t i = 0; i < scan->file_count; i++)
        if (!scan->files[i]->unchanged)
            *APPEND(arena, planner.doubtful, planner.doubtful_count) = scan->files[i];
    planner.progress = progress_new("Looking", planner.doubtful_count, "files", arena);
    parallel_each(planner.doubtful_count, READERS, examine, &planner, arena, &(Error){0});
    progress_end(planner.progress);
    for (size_t i = 0; i < COUNT_OF(ROUNDS); i++)
        pair_up(&planner, ROUNDS[i].evidence, ROUNDS[i].reach);
    for (uint32_t i = 0; i < planner.open_count; i++)
        keep_if_spoilt(&planner, planner.open[i]);
    if (options.sync)
        choose_removals(&planner.plan, arena);
    return planner.plan;
}

Action action_for(const File *file) {
    const Known *known = file->known;
    if (file->unchanged)
        return ACTION_NONE;
    if (file->error || file->kind == KIND_OTHER)
        return file->error ? ACTION_FAIL : ACTION_SKIP;
    if (!known)
        return ACTION_ADD;
    if (!known->settled || !same(file->sha256, known->sha256) ||
        !g_str_equal(file->source.units, known->source.units))
        return ACTION_REPLACE;
    return g_str_equal(file->source.path, known->source.path) ? ACTION_TOUCH : ACTION_MOVE;
}
