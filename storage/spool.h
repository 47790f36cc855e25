/* A file on its way in, hashed as it is written. */
#pragma once

#include "storage/sha256.h"
#include "storage/store.h"

/* It is emptied at each start, so it has a name that nothing else in a user's folder has. */
#define SPOOL_FOLDER "shapeseek.spool"

typedef enum {
    SPOOL_UPLOAD,  /* may be kept; refused where it would eat into the disk's reserve */
    SPOOL_DERIVED, /* the same, but made from what was accepted already, so it may take half the reserve */
    SPOOL_SCRATCH, /* is never kept, and may take as much */
    SPOOL_MEMORY,
} SpoolKind;

typedef struct {
    int fd;
    uint64_t size;
    Sha256 sha256; /* after `spool_end` */

    Store *store;
    SpoolKind kind;
    char *path; /* of an upload, until it is kept */
    Hasher *hasher;
} Spool;

/* The file lasts as long as `arena`, unless it is kept. NULL on failure. */
Spool *spool_new(Store *store, SpoolKind kind, Arena *arena, Error *error);
bool spool_write(Spool *spool, Bytes bytes, Error *error);

/* Closes an upload's descriptor, since a form may bring thousands. */
void spool_end(Spool *spool);

/* A descriptor of an ended upload that is not kept yet, closed with the arena; -1 on failure. */
int spool_reopen(const Spool *spool, Arena *arena, Error *error);

/* Fails, as a full disk, unless `bytes` more would leave free what that kind must. */
bool spool_has_room(const Store *store, SpoolKind kind, uint64_t bytes, Error *error);

/* Free bytes on the disk of the data folder, beyond the reserve. */
uint64_t spool_room(const Store *store);

/* A folder for what need not survive a restart. */
const char *spool_folder(const Store *store, Arena *arena);

/* Reports `errno` from a failed write to the data folder, and is false. */
bool disk_failure(Error *error);
