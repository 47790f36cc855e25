#include "engine/pool/helper.h"

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "engine/pool/jobs.h"

enum {
    NICENESS = 10,        /* requests come before computing */
    GRACE_SECONDS = 10,   /* after its time limit, a job whose server has died ends by itself */
    HEAP_KEPT = 32 << 20, /* from job to job, to save the page faults */
};

/* Every other system call fails: no file can be opened, no address reached and no program started. */
static bool confine(void) {
    static const char *const ALLOWED[] = {
        "recvmsg",      "sendmsg",         "write",        "writev",      "close",     "mmap",
        "munmap",       "mremap",          "mprotect",     "madvise",     "brk",       "futex",
        "sched_yield",  "getpid",          "gettid",       "alarm",       "setitimer", "clock_gettime",
        "getrandom",    "rt_sigprocmask",  "rt_sigreturn", "sigaltstack", "exit",      "exit_group",
        "rt_sigaction", "restart_syscall",
    };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    bool built = filter && seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                                            SCMP_A0(SCMP_CMP_EQ, getpid())) == 0;
    for (size_t i = 0; built && i < COUNT_OF(ALLOWED); i++)
        built = seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(ALLOWED[i]), 0) == 0;
    bool loaded = built && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return loaded;
}

void helper_step_back(void) {
    prctl(PR_SET_NAME, "shapeseek-help");
    errno = nice(NICENESS);
    FILE *score = fopen("/proc/self/oom_score_adj", "we"); /* when memory runs out, we go before the server */
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

static void reply(Work *work, ReplyHeading heading) {
    SCOPED_ARENA(arena);
    Parcel first = {.arena = &arena};
    PARCEL_PUT(&first, ReplyHeading, heading);
    if (heading.error.code)
        work->out.count = 0;
    if (!parcel_send(work->wire, &first) || !parcel_send(work->wire, &work->out))
        _exit(0);
    work->out.count = 0;
}

void work_flush(Work *work) {
    reply(work, (ReplyHeading){.last = false});
}

uint32_t work_turn(Work *work) {
    SCOPED_ARENA(arena);
    Parcel question = {.arena = &arena}, answer;
    PARCEL_PUT(&question, ReplyHeading, {.wants_turn = true});
    if (!parcel_send(work->wire, &question) || !parcel_receive(work->wire, SIZE_MAX, &arena, &answer))
        _exit(0);
    return PARCEL_TAKE(&answer, uint32_t);
}

typedef struct {
    JobKind kind;
    Work work;
} Turn;

static bool run(void *context, Arena *arena, Error *error) {
#define JOB_ROW(kind, function) [kind] = (function),
    static bool (*const FUNCTIONS[])(Work *, Error *) = {JOBS(JOB_ROW)};
    Turn *turn = context;
    turn->work.arena = turn->work.out.arena = arena;
    return FUNCTIONS[turn->kind](&turn->work, error);
}

static bool serve(const Wire *wire, void **memory) {
    SCOPED_ARENA(input);
    SCOPED_ARENA(arena);
    Parcel first;
    Turn turn = {.work = {.memory = memory, .wire = wire}};
    if (!parcel_receive(wire, SIZE_MAX, &input, &first) ||
        !parcel_receive(wire, SIZE_MAX, &input, &turn.work.in))
        return false;
    JobHeading job = PARCEL_TAKE(&first, JobHeading);
    turn.kind = job.kind;
    arena.budget = job.memory;
    ReplyHeading heading = {.last = true};
    alarm(job.seconds + GRACE_SECONDS);
    if (arena_try(&arena, run, &turn, &heading.error))
        heading.error.code = ERROR_NONE;
    reply(&turn.work, heading);
    alarm(0);
    return true;
}

void helper_main(void) {
    helper_step_back();
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the names in archives */
    mallopt(M_MMAP_THRESHOLD, HEAP_KEPT / 2);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEPT);
    if (!confine()) {
        fputs("shapeseek: cannot confine a helper: the kernel or the container refuses seccomp\n", stderr);
        _exit(1);
    }
    void *memory = NULL;
    while (serve(&(Wire){.socket = STDIN_FILENO}, &memory))
        continue;
    _exit(0);
}
