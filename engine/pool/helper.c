#include "engine/pool/helper.h"

#include <errno.h>
#include <glib.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "engine/pool/crew.h"
#include "engine/pool/jobs.h"
#include "engine/pool/machine.h"
#include "engine/pool/syscalls.h"

enum {
    NICENESS = 10,        /* requests come before computing */
    GRACE_SECONDS = 10,   /* after its time limit, a job whose server has died ends by itself */
    HEAP_KEPT = 32 << 20, /* from job to job, to save the page faults */
};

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

static bool serve(const Wire *wire, Crew *crew, void **memory) {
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
    arena.crew = crew;
    crew_employ(crew, job.hands);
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
    mallopt(M_ARENA_MAX, 1); /* or each thread would keep a heap */
    Arena lasting = {0};
    crew_hire(&lasting, MIN(machine_cores(), MOST_HANDS));
    if (!syscalls_allow_only("recvmsg sendmsg alarm setitimer", NULL, 0)) {
        fputs("shapeseek: cannot confine a helper: the kernel or the container refuses seccomp\n", stderr);
        _exit(1);
    }
    void *memory = NULL;
    while (serve(&(Wire){.socket = STDIN_FILENO}, lasting.crew, &memory))
        continue;
    _exit(0);
}
