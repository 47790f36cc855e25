#include "storage/segments.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "storage/files.h"
#include "storage/folders.h"

static const char *folder_of(const Store *store, Arena *arena) {
    return arena_printf(arena, "%s/" SEGMENTS_FOLDER, store_folder(store));
}

static const char *path_of(const Store *store, SegmentName name, Arena *arena) {
    return arena_printf(arena, "%s/%ld-%ld-%ld-%ld", folder_of(store, arena), name.codebook, name.after,
                        name.last, name.serial);
}

static bool parse_name(const char *text, SegmentName *out) {
    int64_t *fields[] = {&out->codebook, &out->after, &out->last, &out->serial};
    g_auto(GStrv) parts = g_strsplit(text, "-", 0);
    bool parsed = g_strv_length(parts) == COUNT_OF(fields);
    for (size_t i = 0; parsed && i < COUNT_OF(fields); i++)
        parsed = g_ascii_string_to_signed(parts[i], 10, 0, INT64_MAX, fields[i], NULL);
    return parsed;
}

static int in_order(const void *first, const void *second) {
    const SegmentName *a = first, *b = second;
    int64_t gap = a->codebook != b->codebook ? a->codebook - b->codebook
                  : a->after != b->after     ? a->after - b->after
                                             : b->last - a->last;
    return (gap > 0) - (gap < 0);
}

bool segments_list(const Store *store, Arena *arena, SegmentName **names, uint32_t *count, Error *error) {
    const char *path = folder_of(store, arena);
    g_autoptr(GDir) folder = g_mkdir_with_parents(path, 0700) == 0 ? g_dir_open(path, 0, NULL) : NULL;
    if (!folder)
        return disk_failure(error);
    *names = NULL;
    *count = 0;
    SegmentName name;
    for (const char *entry; (entry = g_dir_read_name(folder));)
        if (parse_name(entry, &name))
            *APPEND(arena, *names, *count) = name;
    if (*count)
        qsort(*names, *count, sizeof name, in_order);
    return true;
}

bool segments_keep(Spool *spool, SegmentName name, Error *error) {
    SCOPED_ARENA(arena);
    if (!files_sync(spool, error))
        return false;
    const char *folder = folder_of(spool->store, &arena);
    if (g_mkdir_with_parents(folder, 0700) != 0 ||
        rename(spool->path, path_of(spool->store, name, &arena)) != 0)
        return disk_failure(error);
    spool->path = NULL;
    return path_sync(folder) || disk_failure(error);
}

static void unmap(void *mapping) {
    const Bytes *bytes = mapping;
    munmap((void *)bytes->data, bytes->size);
}

Bytes segments_map(const Store *store, SegmentName name, Arena *arena) {
    SCOPED_ARENA(scratch);
    int fd = fd_kept(open(path_of(store, name, &scratch), O_RDONLY | O_CLOEXEC), &scratch);
    size_t size = fd_size(fd);
    Bytes mapping = bytes_of(mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0), size);
    if (mapping.data == MAP_FAILED)
        return (Bytes){0};
    arena_defer(arena, unmap, NEW_COPY(arena, Bytes, 1, &mapping));
    return mapping;
}

void segments_remove(const Store *store, SegmentName name) {
    SCOPED_ARENA(arena);
    unlink(path_of(store, name, &arena));
}
