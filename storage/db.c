#include "storage/db.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void store_refuse(Db *db, ErrorCode code, const char *format, ...) {
    if (db->error.code)
        return;
    db->error.code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(db->error.message, sizeof db->error.message, format, arguments);
    va_end(arguments);
}

static bool succeeded(Db *db, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (status == SQLITE_FULL || (status == SQLITE_IOERR && sqlite3_system_errno(db->sqlite) == ENOSPC))
        store_refuse(db, ERROR_DISK_FULL, "the disk of the data folder is full");
    else
        store_refuse(db, ERROR_STORAGE, "the database failed: %s", sqlite3_errmsg(db->sqlite));
    return false;
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

Db *db_open(const char *path, bool writes) {
    Db *db = g_new0(Db, 1);
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    db->transient = g_ptr_array_new_with_free_func(finalize);
    int mode = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (succeeded(db, sqlite3_open_v2(path, &db->sqlite, mode | SQLITE_OPEN_NOMUTEX, NULL)))
        sqlite3_busy_timeout(db->sqlite, BUSY_MILLISECONDS);
    db_script(db, "PRAGMA temp_store = MEMORY");
    return db;
}

void db_close(Db *db) {
    if (!db)
        return;
    g_hash_table_unref(db->statements);
    g_ptr_array_unref(db->transient);
    sqlite3_close(db->sqlite);
    g_free(db);
}

static void close_kept(void *db) {
    db_close(db);
}

Db *db_open_kept(const char *path, Arena *arena) {
    Db *db = db_open(path, false);
    arena_defer(arena, close_kept, db);
    return db;
}

static int bind_value(sqlite3_stmt *statement, int place, const Value *value) {
    switch (value->type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, place, value->integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(statement, place, value->real);
    case SQLITE_TEXT: return sqlite3_bind_text(statement, place, value->text, -1, SQLITE_STATIC);
    default: return sqlite3_bind_blob64(statement, place, value->blob.data, value->blob.size, SQLITE_STATIC);
    }
}

static Rows bound(Db *db, sqlite3_stmt *statement, const Value *values) {
    sqlite3_reset(statement);
    for (int i = 0; !db->error.code && values[i].type; i++)
        succeeded(db, bind_value(statement, i + 1, &values[i]));
    return (Rows){db, db->error.code ? NULL : statement};
}

static sqlite3_stmt *prepared(Db *db, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!db->error.code)
        succeeded(db, sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL));
    return statement;
}

Rows db_query(Db *db, const char *sql, const Value *values) {
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement) {
        statement = prepared(db, sql);
        g_hash_table_insert(db->statements, (void *)sql, statement);
    }
    return bound(db, statement, values);
}

Rows db_query_once(Db *db, const char *sql, const Value *values) {
    sqlite3_stmt *statement = prepared(db, sql);
    g_ptr_array_add(db->transient, statement);
    return bound(db, statement, values);
}

void db_script(Db *db, const char *sql) {
    if (!db->error.code)
        succeeded(db, sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL));
}

void db_rest(Db *db) {
    g_ptr_array_set_size(db->transient, 0);
    if (db->sqlite)
        for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(db->sqlite, each));)
            sqlite3_reset(each);
}

bool rows_next(Rows rows) {
    if (!rows.statement || rows.db->error.code)
        return false;
    int status = sqlite3_step(rows.statement);
    return succeeded(rows.db, status) && status == SQLITE_ROW;
}

int64_t rows_changed(Rows rows) {
    while (rows_next(rows))
        continue;
    return rows.db->error.code ? 0 : sqlite3_changes64(rows.db->sqlite);
}

int64_t rows_integer(Rows rows) {
    int64_t value = rows_next(rows) ? row_int(rows, 0) : 0;
    sqlite3_reset(rows.statement);
    return value;
}

RowList rows_list(Rows rows, Arena *arena) {
    RowList list = {0};
    while (rows_next(rows))
        *APPEND(arena, list.at, list.count) = row_int(rows, 0);
    return list;
}

double row_real(Rows rows, int column) {
    bool null = sqlite3_column_type(rows.statement, column) == SQLITE_NULL;
    return null ? NAN : sqlite3_column_double(rows.statement, column);
}

const char *row_text(Rows rows, int column, Arena *arena) {
    const unsigned char *text = sqlite3_column_text(rows.statement, column);
    return text ? NEW_COPY(arena, char, (size_t)sqlite3_column_bytes(rows.statement, column) + 1, text)
                : NULL;
}

Bytes row_view(Rows rows, int column) {
    const void *data = sqlite3_column_blob(rows.statement, column);
    return bytes_of(data, sqlite3_column_bytes(rows.statement, column));
}

Bytes row_blob(Rows rows, int column, Arena *arena) {
    Bytes view = row_view(rows, column);
    return view.size ? bytes_of(NEW_COPY(arena, uint8_t, view.size, view.data), view.size) : (Bytes){0};
}
