#include "core/base/share.h"

typedef struct {
    Chore *chore;
    void *context;
    uint32_t index;
    Arena arena;
    bool done;
} Share;

static bool do_chore(void *context, Arena *arena, __attribute__((unused)) Error *error) {
    const Share *share = context;
    share->chore(share->context, share->index, arena);
    return true;
}

/* A spent budget must not jump out of another thread's chore. */
static void try_chore(void *shares, uint32_t index) {
    Share *share = (Share *)shares + index;
    share->done = arena_try(&share->arena, do_chore, share, &(Error){0});
}

void share_out(uint32_t count, Chore *chore, void *context, Arena *arena) {
    if (count < 2 || share_hands(arena) < 2) {
        for (uint32_t index = 0; index < count; index++)
            chore(context, index, arena);
        return;
    }
    Share *shares = NEW_UNSET(arena, Share, count);
    for (uint32_t index = 0; index < count; index++)
        shares[index] = (Share){chore, context, index, arena_branch(arena), false};
    arena->crew->run(arena->crew, count, try_chore, shares);
    bool done = true;
    for (uint32_t index = 0; index < count; index++) {
        arena_join(arena, &shares[index].arena);
        done &= shares[index].done;
    }
    arena_free(arena, shares);
    if (!done)
        arena_exhausted(arena);
}

uint32_t share_hands(const Arena *arena) {
    return arena->crew ? arena->crew->hands : 1;
}
