#include "server/import/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "server/engine_options.h"

/* Bins, snapshots and the like. What was moved there is deleted, and must never be the copy that is kept. */
static const char *const PASSED_FOLDERS[] = {
    ".*",           "lost+found",         "__MACOSX",
    "@eaDir",       "[#@][Rr]ecycle",     "[#@]snapshot",
    "$RECYCLE.BIN", "@Recently-Snapshot", "System Volume Information"};

/* Two writes within one tick of a file system's clock leave the same times. */
static const double FINE_TICK = 0.01, COARSE_TICK = 2;

typedef struct {
    const char *path;
    const char *root; /* the folder to which names are relative */
    const char *disk, *volume;
    uint64_t device; /* of the folder that holds it */
} Place;

typedef struct {
    Scan scan;
    Arena *arena;
    const char *machine;
    GHashTable *seen; /* by inode: the File, or NULL for a folder */
    Place *links;     /* followed last, so that a file goes by its own name where it has one here */
    uint32_t link_count;
} Walk;

static const char *relative(const char *path, const char *root) {
    path += strlen(root);
    return path + (*path == '/');
}

static bool steps_match(char **globs, char **names) {
    if (!*globs)
        return !*names;
    if (g_str_equal(*globs, "**"))
        return steps_match(globs + 1, names) || (*names && steps_match(globs, names + 1));
    return *names && fnmatch(*globs, *names, 0) == 0 && steps_match(globs + 1, names + 1);
}

static bool path_matches(const char *glob, const char *path) {
    g_auto(GStrv) globs = g_strsplit(glob, "/", 0), names = g_strsplit(path, "/", 0);
    return steps_match(globs, names);
}

/* As in .gitignore, a glob without a slash is for a name at any depth, and only ** spans folders. One that
 * starts with a slash may also be a full path, as a shell completes it. */
static bool is_excluded(const Scan *scan, const char *path, const char *root) {
    for (const char **exclude = scan->excludes; *exclude; exclude++) {
        g_autofree char *glob = g_strdup(*exclude);
        if (g_str_has_suffix(glob, "/"))
            glob[strlen(glob) - 1] = '\0';
        const char *below_root = glob + (g_str_has_prefix(glob, "./") ? strlen("./") : *glob == '/');
        if (!strchr(glob, '/') ? fnmatch(glob, strrchr(path, '/') + 1, 0) == 0
                               : path_matches(below_root, relative(path, root)) ||
                                     (*glob == '/' && path_matches(glob, path)))
            return true;
    }
    return false;
}

static bool is_passed_folder(const char *path) {
    for (size_t i = 0; i < COUNT_OF(PASSED_FOLDERS); i++)
        if (fnmatch(PASSED_FOLDERS[i], strrchr(path, '/') + 1, 0) == 0)
            return true;
    return false;
}

static void pass_over(Walk *walk, const char *path) {
    g_hash_table_add(walk->scan.passed, (void *)path);
}

static void cannot_read(Walk *walk, const char *path) {
    Unreadable unreadable = {path, errno};
    *APPEND(walk->arena, walk->scan.unreadable, walk->scan.unreadable_count) = unreadable;
    pass_over(walk, path);
}

static bool has_just_changed(const struct statx *status) {
    double age = g_get_real_time() / 1e6 - status->stx_ctime.tv_sec - status->stx_ctime.tv_nsec / 1e9;
    return ABS(age) < (status->stx_ctime.tv_nsec ? FINE_TICK : COARSE_TICK);
}

static void add_file(Walk *walk, Place place, const struct statx *status) {
    Arena *arena = walk->arena;
    const char *inode = inode_of(status, arena);
    File *file = g_hash_table_lookup(walk->seen, inode);
    if (!file) {
        file = *APPEND(arena, walk->scan.files, walk->scan.file_count) = NEW(arena, File, 1);
        *file = (File){{walk->machine, place.path, place.disk, place.volume,
                        has_just_changed(status) ? "" : stamp_of(status, arena), identity_of(status, arena),
                        "", "", "", ""},
                       relative(place.path, place.root),
                       status->stx_size,
                       .is_root = !place.device};
        g_hash_table_insert(walk->seen, (void *)inode, file);
    }
    g_hash_table_insert(walk->scan.by_path, (void *)place.path, file);
}

static void visit(Walk *walk, Place place);

/* Not by the locale, so that every run takes the same one of a file's links. */
static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void visit_entry(Walk *walk, Place place, const struct dirent *entry) {
    if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, ".."))
        return;
    place.path = arena_printf(walk->arena, "%s/%s", place.path[1] ? place.path : "", entry->d_name);
    if (is_excluded(&walk->scan, place.path, place.root))
        pass_over(walk, place.path);
    else if (entry->d_type == DT_LNK ||
             (entry->d_type == DT_UNKNOWN && g_file_test(place.path, G_FILE_TEST_IS_SYMLINK)))
        *APPEND(walk->arena, walk->links, walk->link_count) = place;
    else
        visit(walk, place);
}

static void add_folder(Walk *walk, Place place, const struct statx *status) {
    const char *inode = inode_of(status, walk->arena);
    if (g_hash_table_contains(walk->seen, inode))
        return;
    g_hash_table_insert(walk->seen, (void *)inode, NULL);
    uint64_t device = ((uint64_t)status->stx_dev_major << 32 | status->stx_dev_minor) + 1; /* roots have 0 */
    if (device != place.device)
        place = (Place){place.path, place.root, place.path, folder_identity(status, walk->arena), device};
    struct dirent **entries;
    int count = scandir(place.path, &entries, NULL, by_bytes);
    if (count < 0) {
        cannot_read(walk, place.path);
        return;
    }
    for (int i = 0; i < count; i++) {
        visit_entry(walk, place, entries[i]);
        free(entries[i]);
    }
    free(entries);
}

/* As a link to a disk that is away does. */
static bool leads_nowhere(int number) {
    return number == ENOENT || number == ENOTDIR || number == ELOOP;
}

static void visit(Walk *walk, Place place) {
    struct statx status;
    if (!file_status(place.path, &status))
        leads_nowhere(errno) ? pass_over(walk, place.path) : cannot_read(walk, place.path);
    else if (S_ISREG(status.stx_mode))
        add_file(walk, place, &status);
    else if (S_ISDIR(status.stx_mode) && !(place.device && is_passed_folder(place.path)) &&
             !is_data_folder(place.path))
        add_folder(walk, place, &status);
    else
        pass_over(walk, place.path);
}

/* A link to a folder above the root is a loop too, and would bring in all that lies beside the root. */
static void follow_link(Walk *walk, Place link) {
    g_autofree char *target = realpath(link.path, NULL);
    if (!target || !path_within(link.root, target))
        visit(walk, link);
}

static void visit_root(Walk *walk, const char *given) {
    g_autofree char *real = realpath(given, NULL);
    if (!real) {
        cannot_read(walk, given);
        return;
    }
    const char *path = arena_printf(walk->arena, "%s", real);
    g_hash_table_add(walk->scan.roots, (void *)path);
    walk->scan.first_root = walk->scan.first_root ? walk->scan.first_root : path;
    bool folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const char *root =
        folder ? path : arena_printf(walk->arena, "%.*s", (int)(strrchr(path, '/') - path), path);
    if (!folder && is_excluded(&walk->scan, path, root))
        pass_over(walk, path);
    else
        visit(walk, (Place){path, root, .disk = "", .volume = ""});
}

Scan scan_paths(char **paths, uint32_t count, const char **excludes, Arena *arena) {
    Walk walk = {{.roots = table_new(g_str_hash, g_str_equal, NULL, arena),
                  .excludes = excludes,
                  .by_path = table_new(g_str_hash, g_str_equal, NULL, arena),
                  .passed = table_new(g_str_hash, g_str_equal, NULL, arena)},
                 arena,
                 this_machine(arena),
                 .seen = table_new(g_str_hash, g_str_equal, NULL, arena)};
    for (uint32_t i = 0; i < count; i++)
        visit_root(&walk, paths[i]);
    for (uint32_t i = 0; i < walk.link_count; i++)
        follow_link(&walk, walk.links[i]);
    return walk.scan;
}

/* Excludes are tried anew, since an excluded file that is gone was never passed over. */
static bool root_covers(const Scan *scan, const char *root, const char *path) {
    g_autofree char *above = g_strdup(path);
    for (; strlen(above) > strlen(root); *strrchr(above, '/') = '\0')
        if (g_hash_table_contains(scan->passed, above) || is_excluded(scan, above, root))
            return false;
    return !g_hash_table_contains(scan->passed, root);
}

/* By the folders of the path, since a shell's pattern may give a root for every file of a library. */
const char *scan_root_of(const Scan *scan, const char *path) {
    g_autofree char *above = g_strdup(path);
    for (char *slash; (slash = strrchr(above, '/')); *slash = '\0') {
        const char *root = g_hash_table_lookup(scan->roots, above);
        if (root)
            return root;
    }
    return g_hash_table_lookup(scan->roots, "/");
}

static const char *root_above(const Scan *scan, const char *root) {
    g_autofree char *parent = g_path_get_dirname(root);
    return g_str_equal(parent, root) ? NULL : scan_root_of(scan, parent);
}

bool scan_covers(const Scan *scan, const char *path) {
    const char *nearest = scan_root_of(scan, path);
    for (const char *root = nearest; root; root = root_above(scan, root))
        if (!root_covers(scan, root, path))
            return false;
    return nearest;
}
