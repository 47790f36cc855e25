/* What a collection holds from earlier imports, file by file. */
#pragma once

#include "server/client/client.h"
#include "server/import/scan.h"

/* One shape, as the server listed it. */
typedef struct {
    const char *id, *name, *text; /* the last is that of its source */
    Source source;
} Entry;

struct Known {
    Source source;      /* of its first entry */
    const char *sha256; /* of the file */
    uint64_t bytes;     /* of a model */
    Entry *entries;     /* one for a model, and one for each model in an archive */
    uint32_t entry_count;
    bool settled; /* its import ran to the end, and left nothing behind */
    bool relocated;
    bool claimed; /* by a file of the scan */
};

typedef struct {
    Known **at;
    uint32_t count;
    GHashTable *sources; /* by id, of all shapes: the text, or NULL */
    GHashTable *series;  /* the archives among `at` */
} Stock;

/* Empty where there is no such collection, or the client has no server. */
bool stock_load(const Client *client, Stock *out);

/* From now on, the files that were under the path `from`, on any machine, are expected under `to`. False
 * where neither place has any. */
bool stock_relocate(Stock *stock, const char *from, const char *to, Arena *arena);
