#include "core/formats/package.h"

#include <libdeflate.h>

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

static bool read_entry(const Package *package, int64_t entry, zip_flags_t flags, uint8_t *out, size_t size) {
    zip_file_t *file = zip_fopen_index(package->zip, entry, flags);
    bool whole = file && zip_fread(file, out, size) == (int64_t)size;
    if (file)
        zip_fclose(file);
    return whole;
}

/* By libdeflate, which is much faster than the zlib under libzip. */
static bool inflate_entry(const Package *package, const zip_stat_t *about, uint8_t *out) {
    if (about->comp_size > package->size)
        return false;
    uint8_t *packed = NEW_UNSET(package->arena, uint8_t, about->comp_size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        arena_exhausted(package->arena);
    bool whole = read_entry(package, about->index, ZIP_FL_COMPRESSED, packed, about->comp_size) &&
                 libdeflate_deflate_decompress(inflater, packed, about->comp_size, out, about->size, NULL) ==
                     LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    arena_free(package->arena, packed);
    return whole;
}

bool package_parse(Package *package, int64_t entry, XmlVisitor visitor) {
    zip_stat_t about;
    if (zip_stat_index(package->zip, entry, 0, &about) != 0 || about.encryption_method != ZIP_EM_NONE)
        return FAIL(package->error, ERROR_UNSUPPORTED, "the 3MF is encrypted");
    uint64_t packed = MIN(about.comp_size, package->size);
    package->unpacked += MAX(about.size, packed); /* entries may overlap, so the sum is checked too */
    if (!within_expansion(packed, about.size, package->error) ||
        !within_file_limit(about.size, package->error) ||
        !within_expansion(package->size, package->unpacked, package->error))
        return false;
    uint8_t *xml = NEW_UNSET(package->arena, uint8_t, about.size);
    bool whole = about.comp_method == ZIP_CM_DEFLATE ? inflate_entry(package, &about, xml)
                                                     : read_entry(package, entry, 0, xml, about.size);
    if (!whole || libdeflate_crc32(0, xml, about.size) != about.crc)
        return FAIL(package->error, ERROR_MESH_INVALID, "the 3MF is damaged: %.100s cannot be unpacked",
                    about.name);
    bool done = xml_parse(bytes_of(xml, about.size), about.name, visitor, package->arena, package->error);
    arena_free(package->arena, xml);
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

/* Where the relationships are broken, the usual name may do. */
int64_t package_root(Package *package) {
    RootSearch search = {package, NO_ENTRY};
    int64_t relationships = package_find(package, "_rels/.rels");
    if (relationships != NO_ENTRY)
        package_parse(package, relationships, (XmlVisitor){.visit = visit_relationship, .context = &search});
    return search.entry != NO_ENTRY ? search.entry : package_find(package, "3D/3dmodel.model");
}
