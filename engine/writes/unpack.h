/* Opening archives, in a helper. */
#pragma once

#include "engine/engine.h"
#include "storage/spool.h"

/* One file of an upload. */
typedef struct {
    const char *name;
    Spool *spool; /* NULL where it is the upload itself, or has an error */
    Error error;  /* ERROR_NOT_A_MESH: it is a picture, a text or the like */
} Unpacked;

typedef struct {
    Unpacked *at;
    uint32_t count;
} UnpackedList;

/* Adds the files of an archive to the list or, where `fd` is no archive, that file itself. A damaged archive
 * adds what could be read, and then itself with the error. Fails only for a reason that is not the file's. */
bool unpack(const Call *call, int fd, const char *name, UnpackedList *list);
