#include "storage/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/files.h"
#include "storage/schema.h"
#include "storage/state.h"

enum {
    MOST_IDLE_READERS = 16,
    LARGEST_GROUP = 32,
};

struct Waiter {
    Waiter *next;
    Error error;
    bool done;
};

int store_lock_folder(const char *folder, Error *error) {
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    int fd = g_mkdir_with_parents(folder, 0700) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_FOLDER_IN_USE,
                  "another shapeseek is using %s: stop it, or reach it with --url", folder);
    else
        error_set(error, ERROR_STORAGE, "cannot use the folder %s: %m", folder);
    if (fd >= 0)
        close(fd);
    return -1;
}

/* A new database would know none of the files, and they would be swept away. */
static bool has_its_database(const Store *store, Error *error) {
    struct stat status;
    return (stat(store->database, &status) == 0 && status.st_size) || !files_exist(store->folder) ||
           FAIL(error, ERROR_STORAGE,
                "%s has files and no " DATABASE_FILE
                ": if it is a backup, or has lost its database, use shapeseek restore",
                store->folder);
}

static bool open_writer(Store *store, Error *error) {
    Db *db = store->writer = db_open(store->database, true);
    db->store = store;
    if (INTEGER_OF(db, "PRAGMA page_count") == 0)
        db_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    db_script(db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON;"
                  "PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 16000000");
    schema_update(db);
    db_script(db, "PRAGMA journal_mode = WAL");
    *error = db->error;
    return !error->code;
}

Store *store_open(const char *folder, uint64_t reserve, Error *error) {
    Store *store = g_new(Store, 1);
    *store = (Store){
        .folder = g_canonicalize_filename(folder, NULL),
        .reserve = reserve,
        .readers_lock = PTHREAD_MUTEX_INITIALIZER,
        .writer_lock = PTHREAD_MUTEX_INITIALIZER,
        .committed = PTHREAD_COND_INITIALIZER,
        .files_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
    };
    store->database = g_build_filename(store->folder, DATABASE_FILE, NULL);
    store->lock = store_lock_folder(store->folder, error);
    if (store->lock >= 0 && has_its_database(store, error) && open_writer(store, error) &&
        files_prepare(store->folder, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    for (Db *reader = store->idle_readers, *next; reader; reader = next) {
        next = reader->next_idle;
        db_close(reader);
    }
    db_close(store->writer);
    if (store->lock >= 0)
        close(store->lock);
    g_free(store->database);
    g_free(store->folder);
    g_free(store);
}

const char *store_folder(const Store *store) {
    return store->folder;
}

Db *store_read(Store *store) {
    pthread_mutex_lock(&store->readers_lock);
    Db *db = store->idle_readers;
    if (db) {
        store->idle_readers = db->next_idle;
        store->idle_count--;
    }
    pthread_mutex_unlock(&store->readers_lock);
    if (!db)
        db = db_open(store->database, false);
    db->store = store;
    EXECUTE(db, "BEGIN");
    return db;
}

bool store_done(Db *db, Error *error) {
    Store *store = db->store;
    db_rest(db);
    Error own = db->error;
    if (error_fault(own.code) != FAULT_OURS) /* a refusal leaves the connection sound */
        db->error.code = ERROR_NONE;
    EXECUTE(db, "COMMIT");
    bool sound = !db->error.code, fine = sound && !own.code;
    if (!fine)
        *error = own.code ? own : db->error;
    pthread_mutex_lock(&store->readers_lock);
    bool kept = sound && store->idle_count < MOST_IDLE_READERS;
    if (kept) {
        db->next_idle = store->idle_readers;
        store->idle_readers = db;
        store->idle_count++;
    }
    pthread_mutex_unlock(&store->readers_lock);
    if (!kept)
        db_close(db);
    return fine;
}

Db *store_write(Store *store) {
    store->arriving++;
    pthread_mutex_lock(&store->writer_lock);
    store->arriving--;
    Db *db = store->writer;
    if (sqlite3_get_autocommit(db->sqlite))
        EXECUTE(db, "BEGIN IMMEDIATE");
    EXECUTE(db, "SAVEPOINT own");
    return db;
}

/* Commits, unless the transaction has failed, and tells each writer of the group how it went. */
static void end_group(Store *store) {
    Db *db = store->writer;
    EXECUTE(db, "COMMIT");
    if (!sqlite3_get_autocommit(db->sqlite))
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    for (Waiter *waiter = store->group; waiter; waiter = waiter->next) {
        waiter->error = db->error;
        waiter->done = true;
    }
    store->group = NULL;
    store->group_size = 0;
    db->error.code = ERROR_NONE;
    pthread_cond_broadcast(&store->committed);
}

bool store_commit(Db *db, Error *error) {
    Store *store = db->store;
    db_rest(db);
    Error own = db->error;
    /* On some errors, such as a full disk, SQLite has already undone the whole group: that one stays. */
    if (own.code && !sqlite3_get_autocommit(db->sqlite)) {
        db->error.code = ERROR_NONE;
        EXECUTE(db, "ROLLBACK TO own");
    }
    EXECUTE(db, "RELEASE own");

    Waiter waiter = {.next = store->group};
    store->group = &waiter;
    if (++store->group_size == LARGEST_GROUP || !store->arriving || db->error.code)
        end_group(store);
    while (!waiter.done)
        pthread_cond_wait(&store->committed, &store->writer_lock);
    pthread_mutex_unlock(&store->writer_lock);

    if (own.code || waiter.error.code)
        *error = own.code ? own : waiter.error;
    return !own.code && !waiter.error.code; // NOLINT(clang-analyzer-core.StackAddressEscape): the group ended
}

bool store_shrink(Db *db) {
    enum { SLACK_PAGES = 256 }; /* which new rows will soon take */
    if (INTEGER_OF(db, "PRAGMA freelist_count") <= SLACK_PAGES)
        return false;
    EXECUTE(db, "PRAGMA incremental_vacuum(1024)");
    return true;
}

void store_settle(Store *store) {
    enum { SETTLING_MILLISECONDS = 200 };
    pthread_mutex_lock(&store->writer_lock);
    if (store->group)
        end_group(store);
    sqlite3_busy_timeout(store->writer->sqlite, SETTLING_MILLISECONDS);
    sqlite3_wal_checkpoint_v2(store->writer->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(store->writer->sqlite, BUSY_MILLISECONDS);
    pthread_mutex_unlock(&store->writer_lock);
}
