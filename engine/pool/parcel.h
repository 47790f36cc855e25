/* What travels between the server and a helper: a list of parts, taken in the order that they were put. */
#pragma once

#include "core/base/arena.h"

typedef struct {
    Bytes bytes;
    int file; /* not -1: the part is this file's content */
} ParcelPart;

/* Start one as `Parcel parcel = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    ParcelPart *parts;
    uint32_t count, taken;
} Parcel;

/* The bytes are not copied, and must last until the parcel is sent. */
void parcel_put(Parcel *parcel, Bytes bytes);
void parcel_put_text(Parcel *parcel, const char *text); /* NULL too */

/* Only to a helper, which takes it as bytes, mapped into its memory. */
void parcel_put_file(Parcel *parcel, int fd);

/* Copies plain data: PARCEL_PUT(parcel, Options, options). */
#define PARCEL_PUT(parcel, type, ...) \
    parcel_put(parcel, bytes_of(NEW_COPY((parcel)->arena, type, 1, ((type[]){__VA_ARGS__})), sizeof(type)))

/* A part that is not there, or not of its size, is taken as empty, NULL or zero. Parts are aligned to 64
 * bytes. */
Bytes parcel_take(Parcel *parcel);
const char *parcel_take_text(Parcel *parcel);
#define PARCEL_TAKE(parcel, type) (*(const type *)parcel_take_sized(parcel, sizeof(type)))
const void *parcel_take_sized(Parcel *parcel, size_t size);

static inline bool parcel_has_more(const Parcel *parcel) {
    return parcel->taken < parcel->count;
}

/* The bytes of all its parts, files included. */
size_t parcel_size(const Parcel *parcel);

/* One end of a socket. */
typedef struct {
    int socket;
    bool (*keep_waiting)(void *context); /* asked when the socket times out; NULL at the helper's end */
    void *context;
} Wire;

/* Both are false where the other end has gone, or waiting was given up. */
bool parcel_send(const Wire *wire, const Parcel *parcel);
bool parcel_receive(const Wire *wire, size_t most_bytes, Arena *arena, Parcel *out);
