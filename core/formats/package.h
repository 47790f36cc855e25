/* The zip file around a 3MF (the Open Packaging Conventions), on libzip. */
#pragma once

#include <glib.h>
#include <zip.h>

#include "core/formats/xml.h"

typedef struct {
    zip_t *zip;
    GHashTable *entries; /* from a name in lower case to its index */
    uint64_t unpacked, size;
    Arena *arena;
    Error *error;
} Package;

enum { NO_ENTRY = -1 };

bool package_open(Bytes file, Arena *arena, Package *out, Error *error);

/* Takes a path in any letter case, with or without percent-escapes and the first slash. */
int64_t package_find(const Package *package, const char *path);

/* The entry that holds the root model, or NO_ENTRY. */
int64_t package_root(Package *package);

bool package_has_suffix(const Package *package, const char *suffix);

bool package_parse(Package *package, int64_t entry, XmlVisitor visitor);
