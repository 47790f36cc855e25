#include "server/import/advice.h"

#include "server/import/content.h"

/* The better copy to keep comes first. */
typedef enum { LOOSE, PACKED, UPLOADED, LINK, GONE, CHANGED, ELSEWHERE } State;

static const char *const ADVICE[] = {"spare", "packed", "spare", "link", "gone", "changed", "elsewhere"};

static bool has_content(const Source *source, const struct statx *status, const char *sha256, Arena *arena) {
    if (g_str_equal(source->stamp, stamp_of(status, arena)))
        return true;
    bool dropped_from_archive = *source->retry && !*source->stamp;
    return !dropped_from_archive && g_strcmp0(file_sha256(source->path, arena), sha256) == 0;
}

static State state_of(json_t *shape, const Source *source, GHashTable *inodes, Arena *arena) {
    struct statx status;
    if (!file_status(source->path, &status))
        return GONE;
    if (!has_content(source, &status, *source->series ? source->sha256 : json_text_at(shape, "sha256"),
                     arena))
        return CHANGED;
    /* The file itself, since deleting that would break a link that was kept. */
    g_autofree char *real = realpath(source->path, NULL);
    json_object_set_new(shape, "path", json_text(real ? real : source->path));
    return *source->series                                              ? PACKED
           : g_hash_table_add(inodes, (void *)inode_of(&status, arena)) ? LOOSE
                                                                        : LINK;
}

void advise(json_t *shapes, const Stock *stock, const char *machine) {
    SCOPED_ARENA(arena);
    GHashTable *inodes = table_new(g_str_hash, g_str_equal, NULL, &arena);
    json_t *kept = NULL, *shape;
    State best = LINK;
    size_t i;
    json_array_foreach (shapes, i, shape) {
        const char *id = json_text_at(shape, "id");
        void *text = NULL;
        Source source;
        State state = id && g_hash_table_lookup_extended(stock->sources, id, NULL, &text) ? UPLOADED : GONE;
        if (source_parse(text, &arena, &source)) {
            json_object_set_new(shape, "path", json_text(source.path));
            state =
                g_str_equal(source.machine, machine) ? state_of(shape, &source, inodes, &arena) : ELSEWHERE;
        }
        json_object_set_new(shape, "advice", json_string(ADVICE[state]));
        kept = state < best ? shape : kept;
        best = MIN(best, state);
    }
    json_object_set_new(kept, "advice", json_string("keep"));
}
