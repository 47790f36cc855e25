#include "engine/writes/unpack.h"

#include <glib.h>

#include "core/formats/archive.h"

enum { CHUNK_BYTES = 4 << 20 };

/* An entry travels in chunks, so that the server never holds one whole. */
typedef struct {
    bool last;
    Error error;
} ChunkHeading;

static Error no_model(void) {
    return (Error){ERROR_NOT_A_MESH, "this is not a 3D model"};
}

static bool send_entry(void *context, const ArchiveEntry *entry, Error *error) {
    (void)error;
    Work *work = context;
    ChunkHeading heading = {0};
    Bytes content = entry->content;
    if (entry->error || !looks_like_model(content, entry->path)) {
        heading.error = entry->error ? *entry->error : no_model();
        content.size = 0;
    }
    for (size_t sent = 0; !heading.last;) {
        SCOPED_ARENA(scratch);
        Bytes chunk =
            content.size ? bytes_of(content.data + sent, MIN(content.size - sent, CHUNK_BYTES)) : (Bytes){0};
        sent += chunk.size;
        heading.last = sent == content.size;
        work->out = (Parcel){.arena = &scratch};
        PARCEL_PUT(&work->out, ChunkHeading, heading);
        parcel_put_text(&work->out, entry->path);
        parcel_put(&work->out, chunk);
        work_flush(work);
    }
    work->out = (Parcel){.arena = work->arena};
    return true;
}

bool job_unpack(Work *work, Error *error) {
    const char *name = parcel_take_text(&work->in);
    Bytes file = parcel_take(&work->in);
    bool archive = is_archive(file);
    if (!archive && !looks_like_model(file, name)) {
        *error = no_model();
        return false;
    }
    if (archive && !archive_walk(file, send_entry, work, work->arena, error))
        return false;
    PARCEL_PUT(&work->out, bool, archive);
    return true;
}

typedef struct {
    const Call *call;
    const char *name;
    UnpackedList *list;
    Spool *spool; /* of the entry that is arriving */
} Receiver;

static bool receive_chunk(void *context, Parcel *parcel, Error *error) {
    Receiver *receiver = context;
    Arena *arena = receiver->call->arena;
    ChunkHeading heading = PARCEL_TAKE(parcel, ChunkHeading);
    const char *path = parcel_take_text(parcel);
    if (!heading.error.code) {
        if (!receiver->spool)
            receiver->spool = spool_new(receiver->call->engine->store, SPOOL_UPLOAD, arena, error);
        if (!receiver->spool || !spool_write(receiver->spool, parcel_take(parcel), error))
            return false;
    }
    if (!heading.last)
        return true;
    if (receiver->spool)
        spool_end(receiver->spool);
    const char *name =
        arena_printf(arena, "%s%s%s", receiver->name, *receiver->name ? "/" : "", path ? path : "");
    *APPEND(arena, receiver->list->at, receiver->list->count) =
        (Unpacked){name, receiver->spool, error_received(&heading.error)};
    receiver->spool = NULL;
    return true;
}

bool unpack(const Call *call, int fd, const char *name, UnpackedList *list) {
    Receiver receiver = {call, name, list, NULL};
    Job job = {
        .kind = JOB_UNPACK, .input = {.arena = call->arena}, .receive = receive_chunk, .context = &receiver};
    parcel_put_text(&job.input, name);
    parcel_put_file(&job.input, fd);
    Parcel reply;
    Error error = {0};
    if (pool_run(call->ticket, &job, &reply, &error)) {
        if (PARCEL_TAKE(&reply, uint8_t))
            return true;
        error = (Error){0};
    }
    *APPEND(call->arena, list->at, list->count) = (Unpacked){name, NULL, error};
    *call->error = error;
    return !error.code || is_fault_of_file(&error);
}
