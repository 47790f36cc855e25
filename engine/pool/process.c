#include "engine/pool/process.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/simd.h"
#include "engine/pool/helper.h"
#include "engine/pool/machine.h"
#include "engine/threads.h"

enum {
    WATCH_MICROSECONDS = 50000,
    STANDARD_SECONDS = 600,
    HELPER_OVERHEAD = 256 << 20, /* what a helper may hold beside its job's arena */
};

/* A helper learns no secret from its environment. */
static char **helper_environment(void) {
    static const char *const PASSED[] = {"SHAPESEEK_SIMD", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS",
                                         "TSAN_OPTIONS"};
    /* OpenBLAS takes a processor that is newer than itself for an old one. */
    static const char *const CORES[] = {[SIMD_AVX2] = "Haswell", [SIMD_AVX512] = "SkylakeX"};
    char **environment = g_environ_setenv(NULL, "OPENBLAS_NUM_THREADS", "1", true);
    environment = g_environ_setenv(environment, "OMP_NUM_THREADS", "1", true);
    if (CORES[simd_level()])
        environment = g_environ_setenv(environment, "OPENBLAS_CORETYPE", CORES[simd_level()], true);
    for (size_t i = 0; i < COUNT_OF(PASSED); i++)
        if (g_getenv(PASSED[i]))
            environment = g_environ_setenv(environment, PASSED[i], g_getenv(PASSED[i]), true);
    return environment;
}

/* `folder` may be NULL. */
static bool spawn(pid_t *pid, const char *command, int input, const char *folder, Error *error) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&files, folder);
    /* In a group of its own, Ctrl-C leaves it to finish its job. A session of its own would undo its
     * niceness, where Linux shares the processors out by sessions. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    g_auto(GStrv) environment = helper_environment();
    char *arguments[] = {"shapeseek", (char *)command, NULL};
    int failure = posix_spawn(pid, "/proc/self/exe", &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return !failure || FAIL(error, ERROR_OVERLOADED, "cannot start a helper: %s", g_strerror(failure));
}

static bool start(Process *process, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_OVERLOADED, "cannot start a helper: %m");
    struct timeval pause = {.tv_usec = WATCH_MICROSECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &pause, sizeof pause);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &pause, sizeof pause);
    bool started = spawn(&process->pid, HELPER_COMMAND, ends[1], NULL, error);
    close(ends[1]);
    process->socket = ends[0];
    if (started)
        return true;
    close(ends[0]);
    *process = (Process){0};
    return false;
}

int process_stop(Process *process) {
    int status = 0;
    if (process->pid) {
        kill(process->pid, SIGKILL);
        waitpid(process->pid, &status, 0);
        close(process->socket);
    }
    *process = (Process){0};
    return status;
}

typedef struct {
    pid_t pid;
    const atomic_bool *cancel;
    uint32_t seconds;
    double started;
    size_t memory;
    Error error;
} Watch;

/* Memory too is watched from here: libraries allocate outside the arena, and a limit on the address space
 * would hang OpenBLAS. */
static bool keep_waiting(void *context) {
    Watch *watch = context;
    if (watch->cancel && *watch->cancel)
        return FAIL(&watch->error, ERROR_CANCELED, "it was canceled");
    if (clock_now() > watch->started + watch->seconds)
        return FAIL(&watch->error, ERROR_TIME_LIMIT, "this takes more than the %u s that one job may take",
                    watch->seconds);
    return process_memory(watch->pid) <= watch->memory + HELPER_OVERHEAD ||
           FAIL(&watch->error, ERROR_OUT_OF_MEMORY,
                "this needs more memory than the %zu MB that one job may take", watch->memory >> 20);
}

/* False where the helper is of no further use. The job's own error is left in the watch. */
static bool converse(const Wire *wire, const Job *job, uint32_t hands, Watch *watch, Parcel *output,
                     bool *heard) {
    SCOPED_ARENA(arena);
    Parcel first = {.arena = &arena};
    PARCEL_PUT(&first, JobHeading, {job->kind, watch->seconds, hands, watch->memory});
    if (!parcel_send(wire, &first) || !parcel_send(wire, &job->input))
        return false;
    for (; parcel_receive(wire, watch->memory, &arena, &first); arena_clear(&arena)) {
        ReplyHeading heading = PARCEL_TAKE(&first, ReplyHeading);
        if (!parcel_receive(wire, watch->memory, heading.last ? job->input.arena : &arena, output))
            return false;
        if (heading.last) {
            watch->error = error_received(&heading.error);
            return true;
        }
        *heard = true;
        if (!job->receive || !job->receive(job->context, output, &watch->error) || !keep_waiting(watch))
            return false;
    }
    return false;
}

static bool died(int status, Error *error) {
    return FAIL(error, ERROR_HELPER_DIED, "the process that was working on this file ended (%s)",
                WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "it exited");
}

bool process_run(Process *process, const Job *job, Allowance allowance, const atomic_bool *cancel,
                 Parcel *output, bool *heard, Error *error) {
    if (!process->pid && !start(process, error))
        return false;
    Watch watch = {process->pid, cancel,           job->seconds ? job->seconds : STANDARD_SECONDS,
                   clock_now(),  allowance.memory, {0}};
    if (!converse(&(Wire){process->socket, keep_waiting, &watch}, job, allowance.hands, &watch, output,
                  heard)) {
        int status = process_stop(process);
        if (!watch.error.code)
            died(status, &watch.error);
    }
    if (watch.error.code)
        *error = watch.error;
    return !watch.error.code;
}

bool process_run_alone(const char *command, int input, const char *folder, size_t memory,
                       const atomic_bool *cancel, Error *error) {
    Watch watch = {0, cancel, STANDARD_SECONDS, clock_now(), memory, {0}};
    if (!spawn(&watch.pid, command, input, folder, error))
        return false;
    int status = 0;
    for (; waitpid(watch.pid, &status, WNOHANG) == 0; g_usleep(WATCH_MICROSECONDS / 10))
        if (!keep_waiting(&watch)) {
            kill(watch.pid, SIGKILL);
            waitpid(watch.pid, &status, 0);
            *error = watch.error;
            return false;
        }
    return status == 0 || died(status, error);
}
