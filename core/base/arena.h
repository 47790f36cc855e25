/* The memory of one job, under one budget.
 *
 * Allocation never returns NULL. When the budget is spent, control leaves for the enclosing `arena_try`,
 * which reports ERROR_OUT_OF_MEMORY. So computing code has neither checks nor clean-up paths; what it gets
 * from a library, it hands to `arena_defer`.
 *
 * Each allocation is a block of its own from malloc. That lets a large array grow or go early, and lets ASan
 * see its bounds. It also costs what malloc costs: allocate arrays, outside inner loops. */
#pragma once

#include <setjmp.h>
#include <stddef.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

typedef struct ArenaBlock ArenaBlock;
typedef struct Crew Crew; /* of share.h */

/* The zero value is an empty arena without a budget. */
typedef struct Arena {
    size_t budget; /* in bytes */
    Crew *crew;    /* optional */
    _Atomic size_t used;
    struct Arena *trunk; /* of a branch: the arena that counts its bytes */
    ArenaBlock *newest;
    uint64_t serial;
    jmp_buf *escape;
} Arena;

typedef uint64_t ArenaMark;

/* Arrays aligned to 64 bytes: zeroed, left as they come, or copied. */
#define NEW(arena, type, count) ((type *)arena_zeroed(arena, count, sizeof(type)))
#define NEW_UNSET(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))
#define NEW_COPY(arena, type, count, from) ((type *)arena_copy(arena, from, count, sizeof(type)))

__attribute__((returns_nonnull, malloc)) void *arena_alloc(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull, malloc)) void *arena_zeroed(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull, malloc)) void *arena_copy(Arena *arena, const void *from, size_t count,
                                                          size_t size);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_printf(Arena *arena, const char *format,
                                                                          ...);

/* As realloc, from NULL too. The array keeps its age, and is then aligned to 16 bytes only. */
__attribute__((returns_nonnull)) void *arena_resize(Arena *arena, void *array, size_t count, size_t size);

/* The address of one more item at the end of a list that starts as NULL: `*APPEND(arena, list, count) = 7`.
 */
#define APPEND(arena, array, count) \
    ((array) = arena_grown(arena, array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])
__attribute__((returns_nonnull)) void *arena_grown(Arena *arena, void *array, size_t count, size_t size);

/* Gives one array back early. Accepts NULL. */
void arena_free(Arena *arena, void *array);

/* Calls `release(resource)` when this point of the arena is released. Accepts a NULL resource. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

/* `arena_release` frees all that came after the mark, newest first. */
ArenaMark arena_mark(const Arena *arena);
void arena_release(Arena *arena, ArenaMark mark);
void arena_clear(Arena *arena);

/* An arena for another thread, under the same budget. `arena_join` takes over all that it holds. */
Arena arena_branch(Arena *arena);
void arena_join(Arena *arena, Arena *branch);

/* Leaves as a spent budget does: for a library that ran out of memory. */
_Noreturn void arena_exhausted(const Arena *arena);

/* Runs `job`, and fails where it fails or spends the budget. Outside this call, a spent budget aborts. */
typedef bool ArenaJob(void *context, Arena *arena, Error *error);
bool arena_try(Arena *arena, ArenaJob *job, void *context, Error *error);

/* Declares an arena without a budget, cleared where its scope ends. */
#define SCOPED_ARENA(name) __attribute__((cleanup(arena_clear))) Arena name = {0}
