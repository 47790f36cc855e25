#include "engine/pool/machine.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number in a cgroup's file or, where it holds two, their ratio. INFINITY for "max", or no such file. */
static double limit_in(const char *group, const char *name) {
    g_autofree char *path = g_build_filename("/sys/fs/cgroup", group, name, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return INFINITY;
    char *rest;
    double limit = g_ascii_strtod(text, &rest), period = g_ascii_strtod(rest, NULL);
    return limit <= 0 ? INFINITY : period > 0 ? limit / period : limit;
}

/* The tightest limit from our own group up to the root. */
static double cgroup_limit(const char *name) {
    g_autofree char *groups = NULL;
    char *own = g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) ? strstr(groups, "0::/") : NULL;
    double limit = limit_in("", name);
    if (!own)
        return limit;
    own[strcspn(own, "\n")] = '\0';
    for (char *slash; (slash = strrchr(own, '/')); *slash = '\0')
        limit = fmin(limit, limit_in(own + strlen("0::"), name));
    return limit;
}

uint32_t machine_cores(void) {
    cpu_set_t allowed;
    double cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : g_get_num_processors();
    double quota =
        limit_in("cpu", "cpu.cfs_quota_us") / fmin(limit_in("cpu", "cpu.cfs_period_us"), 1e6); /* v1 */
    return ceil(fmin(cores, fmin(cgroup_limit("cpu.max"), quota)));
}

size_t machine_memory(void) {
    struct rlimit space;
    getrlimit(RLIMIT_AS, &space);
    double installed = (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    double granted = fmin(cgroup_limit("memory.max"), limit_in("memory", "memory.limit_in_bytes") /* v1 */);
    return fmin(fmin(installed, granted), space.rlim_cur);
}

size_t process_memory(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid), *text = NULL;
    size_t resident, shared;
    bool known =
        g_file_get_contents(path, &text, NULL, NULL) && sscanf(text, "%*u %zu %zu", &resident, &shared) == 2;
    return known ? (resident - shared) * sysconf(_SC_PAGESIZE) : 0;
}
