/* The walls around Open CASCADE. Unlike our own helpers it must open files: its libraries, its scripts and
 * its input. */
#pragma once

#include <stdbool.h>

/* By Landlock: only the system's libraries may be read, and only the current folder written. False where the
 * kernel (before 5.13) or the container has no Landlock. */
bool confine_files(const char *program);

/* By seccomp: no network, no new process, no signal to another, and no program but the string at `program`.
 */
bool confine_calls(const char *program);
