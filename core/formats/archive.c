#include "core/formats/archive.h"

#include <archive_entry.h>

#include "core/formats/binary.h"
#include "core/formats/limits.h"
#include "core/formats/readers.h"
#include "core/formats/unpack.h"

enum { TAR_BLOCK = 512 };

typedef struct {
    ArchiveVisitor *visit; /* NULL: only the limits are checked */
    void *context;
    Arena *arena;
    Expansion expansion;
    uint64_t packed, promised; /* the upload's size, and the sum of the sizes that its entries state */
    uint32_t entry_count;
    bool ended; /* by a failure that is the whole walk's, and not one entry's */
} Walk;

/* By the header's checksum, since the oldest form has no mark. */
static bool is_tar(Bytes file) {
    enum { SUM_AT = 148, SUM_SIZE = 8 };
    if (file.size < TAR_BLOCK)
        return false;
    unsigned sum = 0, stated = 0;
    for (int i = 0; i < TAR_BLOCK; i++) {
        bool in_sum = i >= SUM_AT && i < SUM_AT + SUM_SIZE;
        sum += in_sum ? ' ' : file.data[i];
        if (in_sum && file.data[i] >= '0' && file.data[i] <= '7')
            stated = stated * 8 + (file.data[i] - '0');
        else if (in_sum && file.data[i] && file.data[i] != ' ')
            return false;
    }
    return sum == stated;
}

bool is_archive(Bytes file) {
    SCOPED_ARENA(arena);
    if (stl_detect_whole(file))
        return false;
    if (is_compressed(file))
        return is_tar(unpack_head(file, TAR_BLOCK, &arena));
    if (STARTS_WITH(file, "PK\3\4") || STARTS_WITH(file, "PK\5\6") || STARTS_WITH(file, "PK00PK"))
        return !threemf_detect(file);
    return STARTS_WITH(file, "7z\xbc\xaf\x27\x1c") || STARTS_WITH(file, "Rar!\x1a\x07") || is_tar(file);
}

/* Only the format that the file starts as, or a zip stored last in a tar would be taken for the whole. */
static void choose_format(struct archive *reader, Bytes file) {
    if (is_compressed(file) || is_tar(file)) {
        archive_read_support_format_tar(reader);
    } else if (STARTS_WITH(file, "PK")) {
        archive_read_support_format_zip(reader);
    } else {
        archive_read_support_format_7zip(reader);
        archive_read_support_format_rar(reader);
        archive_read_support_format_rar5(reader);
    }
}

static const char *path_of(Walk *walk, struct archive_entry *header, const char *folder) {
    const char *name = archive_entry_pathname(header);
    if (!name || !*name)
        return arena_printf(walk->arena, "%sfile-%u", folder, walk->entry_count);
    while (name[0] == '/' || (name[0] == '.' && name[1] == '/'))
        name++;
    return arena_printf(walk->arena, "%s%.*s", folder, MOST_PATH_BYTES, name);
}

/* A warning is of a name or a date that could not be converted. */
static bool has_header(int status) {
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

static bool end_walk(Walk *walk) {
    walk->ended = true;
    return false;
}

static bool walk_archive(Walk *walk, Bytes file, const char *folder, int depth, Error *error);

typedef struct {
    Walk *walk;
    struct archive *reader;
    uint64_t size;
    Bytes content;
} Unpacking;

static bool unpack_job(void *context, Arena *arena, Error *error) {
    Unpacking *job = context;
    return unpack_entry(job->reader, job->size, &job->walk->expansion, arena, &job->content, error);
}

static bool walk_entry(Walk *walk, Unpacking *job, const char *path, int depth, Error *error) {
    Error failure;
    bool whole = arena_try(walk->arena, unpack_job, job, &failure);
    if (whole && is_archive(job->content)) {
        if (walk_archive(walk, job->content, arena_printf(walk->arena, "%s/", path), depth + 1, &failure))
            return true;
        whole = false;
    }
    if (walk->ended || walk->expansion.exceeded) {
        *error = failure;
        return end_walk(walk);
    }
    ArchiveEntry entry = {path, whole ? job->content : bytes_of("", 0), whole ? NULL : &failure};
    return !walk->visit || walk->visit(walk->context, &entry, error) || end_walk(walk);
}

static bool within_entry_limit(uint64_t count, Error *error) {
    return count <= MOST_ARCHIVE_ENTRIES ||
           FAIL(error, ERROR_MESH_TOO_LARGE, "the archive has more entries than the limit of %d",
                MOST_ARCHIVE_ENTRIES);
}

/* Sizes count as they are stated too, because passing over an entry may mean unpacking it. */
static bool admit_entry(Walk *walk, uint64_t size, Error *error) {
    if (!within_entry_limit(++walk->entry_count, error))
        return false;
    walk->promised += size;
    return within_expansion(walk->packed, size, error) &&
           within_expansion(walk->packed, walk->promised, error);
}

/* A zip lists its entries, so one with too many is refused before any is unpacked. 0 for other kinds. */
static uint32_t listed_entries(Bytes file) {
    SCOPED_ARENA(arena);
    struct archive *reader = unpack_reader(&arena);
    struct archive_entry *header;
    uint32_t count = 0;
    archive_read_support_format_zip_seekable(reader);
    if (STARTS_WITH(file, "PK") && archive_read_open_memory(reader, file.data, file.size) == ARCHIVE_OK)
        while (count <= MOST_ARCHIVE_ENTRIES && has_header(archive_read_next_header(reader, &header)))
            count++;
    return count;
}

static bool walk_archive(Walk *walk, Bytes file, const char *folder, int depth, Error *error) {
    if (depth > MOST_ARCHIVE_DEPTH) {
        error_set(error, ERROR_MESH_TOO_LARGE, "archives are nested deeper than the limit of %d",
                  MOST_ARCHIVE_DEPTH);
        return end_walk(walk);
    }
    struct archive *reader = unpack_reader(walk->arena);
    if (depth == 1)
        walk->expansion.outermost = reader;
    choose_format(reader, file);
    if (archive_read_open_memory(reader, file.data, file.size) != ARCHIVE_OK)
        return unpack_failed(reader, error);
    struct archive_entry *header;
    for (int status; (status = archive_read_next_header(reader, &header)) != ARCHIVE_EOF;) {
        if (!has_header(status))
            return unpack_failed(reader, error);
        Unpacking job = {.walk = walk, .reader = reader, .size = archive_entry_size(header)};
        if (!admit_entry(walk, job.size, error))
            return end_walk(walk);
        if (archive_entry_filetype(header) != AE_IFREG || archive_entry_hardlink(header))
            continue;
        ArenaMark before = arena_mark(walk->arena);
        if (!walk_entry(walk, &job, path_of(walk, header, folder), depth, error))
            return false;
        arena_release(walk->arena, before);
    }
    return true;
}

static bool walk_upload(Walk *walk, Bytes file, Error *error) {
    ArenaMark before = arena_mark(walk->arena);
    walk->packed = file.size;
    bool done = walk_archive(walk, file, "", 1, error);
    arena_release(walk->arena, before);
    return done;
}

/* Only unpacking tells how much lies in an archive's archives. That costs little beside what visitors do, so
 * a first walk does nothing else. Damage is left for the second to meet, after the entries before it. */
bool archive_walk(Bytes file, ArchiveVisitor *visit, void *context, Arena *arena, Error *error) {
    if (!within_entry_limit(listed_entries(file), error))
        return false;
    Walk survey = {.arena = arena};
    Error failure;
    if (!walk_upload(&survey, file, &failure) && survey.ended) {
        *error = failure;
        return false;
    }
    return walk_upload(&(Walk){.visit = visit, .context = context, .arena = arena}, file, error);
}
