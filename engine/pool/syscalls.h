/* A wall of seccomp around a process. */
#pragma once

#include <seccomp.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int call;
    struct scmp_arg_cmp when;
} CallIf;

/* From now on, all threads can compute, write to what they have open, and end. Any other system call fails,
 * but for those in `names`, with blanks between them, and those in `conditional`. */
bool syscalls_allow_only(const char *names, const CallIf *conditional, size_t count);
