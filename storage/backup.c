#include "storage/backup.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/files.h"
#include "storage/folders.h"
#include "storage/segments.h"
#include "storage/shapes.h"
#include "storage/snapshot.h"

enum { FILES_A_SYNC = 1000 };

/* From a data folder to a backup, or back. All is written to `staging`, and gets its name once it is on disk.
 */
typedef struct {
    const char *from, *to, *staging;
    Db *source, *copy;
    Survey *survey;
    Arena *arena;
    Error *error;
} Transfer;

void survey_report(Survey *survey, const char *problem) {
    survey->problems++;
    survey->report(survey->context, problem);
}

static bool cannot_write(const Transfer *transfer) {
    return FAIL(transfer->error, ERROR_STORAGE, "cannot write to %s: %m", transfer->to);
}

static bool is_sound(const Transfer *transfer, const Db *db) {
    *transfer->error = db->error;
    return !db->error.code;
}

static const char *target_path(const Transfer *transfer, const char *name) {
    return arena_printf(transfer->arena, "%s/%s", transfer->to, name);
}

static bool sync_target(const Transfer *transfer) {
    SCOPED_ARENA(arena);
    return syncfs(fd_kept(open(transfer->to, O_RDONLY | O_CLOEXEC), &arena)) == 0 || cannot_write(transfer);
}

static bool name_staged_files(const Transfer *transfer) {
    if (!sync_target(transfer))
        return false;
    g_autoptr(GDir) staged = g_dir_open(transfer->staging, 0, NULL);
    for (const char *name; staged && (name = g_dir_read_name(staged));) {
        SCOPED_ARENA(arena);
        if (is_sha256(name) && rename(arena_printf(&arena, "%s/%s", transfer->staging, name),
                                      files_path(transfer->to, name, &arena)) != 0)
            return cannot_write(transfer);
    }
    return true;
}

/* A copy that was cut short since is made again, and none is given up for a source that has been damaged. */
static bool stage_file(const Transfer *transfer, const char *name) {
    SCOPED_ARENA(arena);
    struct stat original, copy;
    if (stat(files_path(transfer->to, name, &arena), &copy) == 0 &&
        (stat(files_path(transfer->from, name, &arena), &original) != 0 || original.st_size == copy.st_size))
        return true;
    const char *path = arena_printf(&arena, "%s/%s", transfer->staging, name);
    int fd = fd_kept(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), &arena);
    if (fd < 0)
        return cannot_write(transfer);
    if (file_verify(transfer->from, name, fd, transfer->error))
        return ++transfer->survey->copied % FILES_A_SYNC || name_staged_files(transfer);
    unlink(path);
    if (transfer->error->code != ERROR_NO_FILE)
        return false;
    survey_report(transfer->survey, transfer->error->message);
    return true;
}

static bool transfer_all(Transfer *transfer, const char *database) {
    transfer->staging = target_path(transfer, SPOOL_FOLDER);
    if (!files_prepare(transfer->to, transfer->error))
        return false;
    const char *staged = target_path(transfer, SPOOL_FOLDER "/database");
    EXECUTE(transfer->source, "VACUUM INTO ?", TEXT(staged));
    if (!is_sound(transfer, transfer->source))
        return false;
    Db *copy = transfer->copy = db_open_kept(staged, transfer->arena);
    transfer->survey->shapes = shapes_total(copy);
    for (Rows rows = QUERY(copy, "SELECT DISTINCT file FROM used_files"); rows_next(rows);
         transfer->survey->files++) {
        SCOPED_ARENA(scratch);
        if (!stage_file(transfer, row_text(rows, 0, &scratch)))
            return false;
    }
    return is_sound(transfer, copy) && name_staged_files(transfer) && sync_target(transfer) &&
           ((rename(staged, target_path(transfer, database)) == 0 && path_sync(transfer->to)) ||
            cannot_write(transfer));
}

static void remove_unused_files(const Transfer *transfer) {
    for (uint32_t shelf = 0; shelf < FILE_SHELVES; shelf++) {
        SCOPED_ARENA(arena);
        FileNames unused = files_unused(transfer->copy, transfer->to, shelf, &arena);
        for (uint32_t i = 0; i < unused.count; i++)
            unlink(files_path(transfer->to, unused.at[i], &arena));
    }
}

/* So that a data folder that was lost and started afresh cannot overwrite its only backup. */
static bool may_replace(const Transfer *transfer) {
    if (access(target_path(transfer, DATABASE_FILE), F_OK) == 0)
        return FAIL(transfer->error, ERROR_STORAGE, "%s is a data folder, and not a backup", transfer->to);
    if (access(target_path(transfer, BACKUP_FILE), F_OK) != 0)
        return !files_exist(transfer->to) || access(target_path(transfer, SPOOL_FOLDER), F_OK) == 0 ||
               FAIL(transfer->error, ERROR_STORAGE,
                    "%s/files holds files of something else: choose a new place", transfer->to);
    SCOPED_ARENA(arena);
    Db *earlier = snapshot_open(transfer->to, BACKUP_FILE, &arena, transfer->error);
    return earlier && (INTEGER_OF(earlier, "SELECT number FROM identity") ==
                           INTEGER_OF(transfer->source, "SELECT number FROM identity") ||
                       FAIL(transfer->error, ERROR_STORAGE,
                            "%s is the backup of another data folder: choose a new place", transfer->to));
}

bool store_backup(const char *folder, const char *backup, Survey *survey, Error *error) {
    SCOPED_ARENA(arena);
    Transfer transfer = {folder, backup, .survey = survey, &arena, error};
    transfer.source = snapshot_open(folder, DATABASE_FILE, &arena, error);
    if (!transfer.source || !may_replace(&transfer) ||
        fd_kept(store_lock_folder(backup, error), &arena) < 0 || !transfer_all(&transfer, BACKUP_FILE))
        return false;
    if (files_lock_folder(backup, LOCK_EX | LOCK_NB, &arena)) /* unless it is being restored or checked */
        remove_unused_files(&transfer);
    return true;
}

/* What an interrupted restore or a lost database leaves does not count. Segments that do not fit the restored
 * database are dropped at its first start. */
static bool is_empty(const char *folder, Error *error) {
    static const char *const HARMLESS[] = {"files",      SPOOL_FOLDER,    "lock", "orphans",
                                           "lost+found", SEGMENTS_FOLDER, NULL};
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (!g_strv_contains(HARMLESS, name))
            return FAIL(error, ERROR_STORAGE, "%s is not empty (it has %s): restore into a new folder",
                        folder, name);
    return true;
}

/* A folder that has lost its database may hold uploads that are newer than the backup. */
static bool save_orphans(const Transfer *transfer) {
    const char *orphans = target_path(transfer, "orphans");
    uint64_t saved = 0;
    for (uint32_t shelf = 0; shelf < FILE_SHELVES; shelf++) {
        SCOPED_ARENA(arena);
        FileNames unused = files_unused(transfer->source, transfer->to, shelf, &arena);
        for (uint32_t i = 0; i < unused.count; i++, saved++)
            if (g_mkdir_with_parents(orphans, 0700) != 0 ||
                rename(files_path(transfer->to, unused.at[i], &arena),
                       arena_printf(&arena, "%s/%s", orphans, unused.at[i])) != 0)
                return cannot_write(transfer);
    }
    if (saved)
        survey_report(transfer->survey,
                      arena_printf(transfer->arena,
                                   "%lu files that the backup does not know were moved to %s: "
                                   "import it to get back the uploads among them",
                                   saved, orphans));
    return is_sound(transfer, transfer->source);
}

bool store_restore(const char *backup, const char *folder, Survey *survey, Error *error) {
    SCOPED_ARENA(arena);
    Transfer transfer = {backup, folder, .survey = survey, &arena, error};
    transfer.source = snapshot_open(backup, BACKUP_FILE, &arena, error);
    return transfer.source && fd_kept(store_lock_folder(folder, error), &arena) >= 0 &&
           is_empty(folder, error) && save_orphans(&transfer) && transfer_all(&transfer, DATABASE_FILE);
}
