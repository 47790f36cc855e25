/* How much of the machine this process may use, by its affinity, its limits and its cgroups. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

uint32_t machine_cores(void);
size_t machine_memory(void);

/* The bytes that a process holds in memory, without the files that it has mapped. */
size_t process_memory(pid_t pid);
