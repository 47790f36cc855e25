#include "core/formats/package.h"

#include "core/base/table.h"
#include "core/formats/limits.h"
#include "core/formats/unpack.h"

static void discard_zip(void *zip) {
    zip_discard(zip);
}

static char *key_of(const char *path) {
    char *key = g_strdelimit(g_ascii_strdown(path, -1), "\\", '/');
    return *key == '/' ? memmove(key, key + 1, strlen(key)) : key;
}

bool package_open(Bytes file, Arena *arena, Package *out, Error *error) {
    zip_error_t failure;
    zip_error_init(&failure);
    zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, &failure);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &failure) : NULL;
    if (!zip) {
        zip_source_free(source);
        zip_error_fini(&failure);
        return FAIL(error, ERROR_MESH_TRUNCATED,
                    "the 3MF is cut off or damaged: its list of contents cannot be read");
    }
    arena_defer(arena, discard_zip, zip);
    int64_t count = zip_get_num_entries(zip, 0);
    if (count > MOST_ARCHIVE_ENTRIES)
        return FAIL(error, ERROR_MESH_TOO_LARGE, "the 3MF has more entries than the limit of %d",
                    MOST_ARCHIVE_ENTRIES);
    *out = (Package){zip, table_new(g_str_hash, g_str_equal, g_free, arena), 0, file.size, arena, error};
    int64_t *indices = NEW_UNSET(arena, int64_t, count);
    for (int64_t entry = 0; entry < count; entry++) {
        const char *name = zip_get_name(zip, entry, ZIP_FL_ENC_RAW);
        indices[entry] = entry;
        if (name)
            g_hash_table_insert(out->entries, key_of(name), &indices[entry]);
    }
    return true;
}

int64_t package_find(const Package *package, const char *path) {
    g_autofree char *key = key_of(path), *plain = g_uri_unescape_string(key, NULL);
    const int64_t *index = g_hash_table_lookup(package->entries, key);
    if (!index && plain)
        index = g_hash_table_lookup(package->entries, plain);
    return index ? *index : NO_ENTRY;
}

bool package_has_suffix(const Package *package, const char *suffix) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, package->entries);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (g_str_has_suffix(name, suffix))
            return true;
    return false;
}

typedef struct {
    zip_file_t *file;
    uint64_t left; /* of the size that the entry states */
} Stream;

static void close_stream(void *stream) {
    if (((Stream *)stream)->file)
        zip_fclose(((Stream *)stream)->file);
    ((Stream *)stream)->file = NULL;
}

static bool read_stream(void *source, void *buffer, size_t room, size_t *size, Error *error) {
    Stream *stream = source;
    int64_t got = zip_fread(stream->file, buffer, room);
    if (got < 0)
        return FAIL(error, ERROR_MESH_INVALID, "the 3MF is damaged: %s", zip_file_strerror(stream->file));
    if ((uint64_t)got > stream->left)
        return FAIL(error, ERROR_MESH_INVALID, "the 3MF is damaged: an entry is larger than it says");
    stream->left -= *size = got;
    return true;
}

bool package_parse(Package *package, int64_t entry, XmlVisitor *visit, void *context) {
    Stream *stream = NEW(package->arena, Stream, 1);
    arena_defer(package->arena, close_stream, stream);
    zip_stat_t about;
    if (zip_stat_index(package->zip, entry, 0, &about) != 0 ||
        !(stream->file = zip_fopen_index(package->zip, entry, 0)))
        return FAIL(package->error, ERROR_MESH_INVALID, "the 3MF cannot be unpacked: %s",
                    zip_strerror(package->zip));
    package->unpacked += stream->left = about.size;
    bool done = within_expansion(MIN(about.comp_size, package->size), about.size, package->error) &&
                within_expansion(package->size, package->unpacked, package->error) &&
                xml_parse(read_stream, stream, about.name, visit, context, package->arena, package->error);
    close_stream(stream);
    return done;
}

typedef struct {
    const Package *package;
    int64_t entry;
} RootSearch;

static bool visit_relationship(void *context, const XmlElement *element,
                               __attribute__((unused)) Error *error) {
    RootSearch *search = context;
    const char *type = xml_attribute(element, "Type"), *target = xml_attribute(element, "Target");
    if (search->entry == NO_ENTRY && type && target && g_str_has_suffix(type, "/3dmodel"))
        search->entry = package_find(search->package, target);
    return true;
}

int64_t package_root(Package *package) {
    RootSearch search = {package, NO_ENTRY};
    int64_t relationships = package_find(package, "_rels/.rels");
    if (relationships != NO_ENTRY)
        package_parse(package, relationships, visit_relationship,
                      &search); /* if broken, the usual name may do */
    return search.entry != NO_ENTRY ? search.entry : package_find(package, "3D/3dmodel.model");
}
