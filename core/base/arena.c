#include "core/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* Stands in the ALIGNMENT bytes before its array. */
struct ArenaBlock {
    ArenaBlock *older, *newer;
    size_t size;
    uint64_t serial;
    void (*release)(void *);
    void *resource;
};
_Static_assert(sizeof(ArenaBlock) <= ALIGNMENT, "the header must keep its array aligned");

static void *array_of(ArenaBlock *block) {
    return (char *)block + ALIGNMENT;
}

static ArenaBlock *block_of(void *array) {
    return (ArenaBlock *)((char *)array - ALIGNMENT);
}

_Noreturn void arena_exhausted(const Arena *arena) {
    if (arena->escape)
        longjmp(*arena->escape, 1);
    fputs("shapeseek: out of memory\n", stderr);
    abort();
}

static Arena *trunk_of(Arena *arena) {
    return arena->trunk ? arena->trunk : arena;
}

/* The size of a block for the array, if the budget has room for it in place of `freed` bytes. */
static size_t affordable(Arena *arena, size_t count, size_t size, size_t freed) {
    size_t bytes, budget = arena->budget ? arena->budget : PTRDIFF_MAX;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > budget ||
        trunk_of(arena)->used - freed + bytes + ALIGNMENT > budget)
        arena_exhausted(arena);
    return bytes + ALIGNMENT;
}

/* Makes the block's neighbours point to it. */
static void link_in(Arena *arena, ArenaBlock *block) {
    if (block->older)
        block->older->newer = block;
    *(block->newer ? &block->newer->older : &arena->newest) = block;
}

static void *adopt(Arena *arena, ArenaBlock *block) {
    link_in(arena, block);
    trunk_of(arena)->used += block->size;
    return array_of(block);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = affordable(arena, count, size, 0);
    void *memory;
    if (posix_memalign(&memory, ALIGNMENT, bytes) != 0)
        arena_exhausted(arena);
    ArenaBlock *block = memory;
    *block = (ArenaBlock){.older = arena->newest, .size = bytes, .serial = ++arena->serial};
    return adopt(arena, block);
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    void *array = arena_alloc(arena, count, size);
    return memset(array, 0, count * size);
}

void *arena_copy(Arena *arena, const void *from, size_t count, size_t size) {
    void *array = arena_alloc(arena, count, size);
    return count ? memcpy(array, from, count * size) : array;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW_UNSET(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_resize(Arena *arena, void *array, size_t count, size_t size) {
    if (!array)
        return arena_alloc(arena, count, size);
    size_t bytes = affordable(arena, count, size, block_of(array)->size);
    ArenaBlock *block = realloc(block_of(array), bytes);
    if (!block)
        arena_exhausted(arena);
    trunk_of(arena)->used -= block->size;
    block->size = bytes;
    return adopt(arena, block);
}

void *arena_grown(Arena *arena, void *array, size_t count, size_t size) {
    bool fits = array && ALIGNMENT + (count + 1) * size <= block_of(array)->size;
    return fits ? array : arena_resize(arena, array, 2 * count + 4, size);
}

void arena_free(Arena *arena, void *array) {
    if (!array)
        return;
    ArenaBlock *block = block_of(array);
    if (block->older)
        block->older->newer = block->newer;
    if (block == arena->newest)
        arena->newest = block->older;
    else
        block->newer->older = block->older;
    trunk_of(arena)->used -= block->size;
    if (block->release)
        block->release(block->resource);
    free(block);
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource) {
    if (!resource)
        return;
    /* Outside the budget, since an escape from here would lose the resource. */
    ArenaBlock *block = malloc(ALIGNMENT);
    if (!block) {
        release(resource);
        arena_exhausted(arena);
    }
    *block = (ArenaBlock){
        .older = arena->newest, .serial = ++arena->serial, .release = release, .resource = resource};
    adopt(arena, block);
}

ArenaMark arena_mark(const Arena *arena) {
    return arena->serial;
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->newest && arena->newest->serial > mark)
        arena_free(arena, array_of(arena->newest));
}

void arena_clear(Arena *arena) {
    arena_release(arena, 0);
}

Arena arena_branch(Arena *arena) {
    return (Arena){.budget = arena->budget, .crew = arena->crew, .trunk = trunk_of(arena)};
}

void arena_join(Arena *arena, Arena *branch) {
    ArenaBlock *block = branch->newest;
    while (block && block->older)
        block = block->older;
    for (ArenaBlock *next; block; block = next) {
        next = block->newer;
        block->older = arena->newest;
        block->newer = NULL;
        block->serial = ++arena->serial;
        link_in(arena, block);
    }
    branch->newest = NULL;
}

bool arena_try(Arena *arena, ArenaJob *job, void *context, Error *error) {
    jmp_buf here, *outer = arena->escape;
    if (setjmp(here)) {
        arena->escape = outer;
        return FAIL(error, ERROR_OUT_OF_MEMORY,
                    "this needs more memory than the %zu MB that one job may take", arena->budget >> 20);
    }
    arena->escape = &here;
    bool done = job(context, arena, error);
    arena->escape = outer;
    return done;
}
