/* For storage/ alone: a connection, and statements on it. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <sqlite3.h>

#include "storage/store.h"

#define DATABASE_FILE "shapeseek.db"
#define SQL_TIME "'%Y-%m-%dT%H:%M:%fZ'"
#define SQL_NOW "strftime(" SQL_TIME ", 'now')"

enum { BUSY_MILLISECONDS = 10000 };

struct Db {
    Store *store;
    sqlite3 *sqlite;
    GHashTable *statements; /* by the address of their text */
    GPtrArray *transient;   /* those of `db_query_once` */
    Error error;
    Db *next_idle;
};

typedef struct {
    int type; /* SQLITE_INTEGER, … */
    int64_t integer;
    double real;
    const char *text; /* NULL binds NULL */
    Bytes blob;       /* so does a blob without an address */
} Value;

#define INT(value) ((Value){SQLITE_INTEGER, .integer = (value)})
#define REAL(value) ((Value){SQLITE_FLOAT, .real = (value)})
#define TEXT(value) ((Value){SQLITE_TEXT, .text = (value)})
#define BLOB(value) ((Value){SQLITE_BLOB, .blob = (value)})

typedef struct {
    Db *db;
    sqlite3_stmt *statement; /* NULL after an error */
} Rows;

/* A connection that cannot be made fails each of its transactions. */
Db *db_open(const char *path, bool writes);
Db *db_open_kept(const char *path, Arena *arena); /* for reading, and closed with the arena */
void db_close(Db *db);

/* Makes the folder, and gives the descriptor that keeps other processes out of it; -1 on failure. */
int store_lock_folder(const char *folder, Error *error);

/* `sql` is a literal, prepared once. The values fill ?1, ?2, …, and must outlive the reading of the rows. */
#define QUERY(db, sql, ...) db_query(db, "" sql, (const Value[]){__VA_ARGS__ __VA_OPT__(, ){0}})
Rows db_query(Db *db, const char *sql, const Value *values);

/* For SQL that was put together. `values` ends with a zero value. */
Rows db_query_once(Db *db, const char *sql, const Value *values);

/* Runs a statement, and gives the number of rows that it changed. */
#define EXECUTE(...) rows_changed(QUERY(__VA_ARGS__))
int64_t rows_changed(Rows rows);

/* The first column of the first row, or 0. */
#define INTEGER_OF(...) rows_integer(QUERY(__VA_ARGS__))
int64_t rows_integer(Rows rows);

/* The first column of every row. */
RowList rows_list(Rows rows, Arena *arena);

void db_script(Db *db, const char *sql);

/* Ends every statement that is still being read. */
void db_rest(Db *db);

bool rows_next(Rows rows);

static inline int64_t row_int(Rows rows, int column) {
    return sqlite3_column_int64(rows.statement, column);
}

double row_real(Rows rows, int column);                    /* NAN for NULL */
const char *row_text(Rows rows, int column, Arena *arena); /* a copy, or NULL */
Bytes row_view(Rows rows, int column);                     /* good until the next row, and not aligned */
Bytes row_blob(Rows rows, int column, Arena *arena);       /* a copy */
