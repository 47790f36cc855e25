#include "server/progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "engine/threads.h"
#include "server/terminal.h"

enum { BAR_CELLS = 24 };
static const double FIRST_DRAWN_AFTER = 0.3, DRAWN_EVERY = 0.1; /* seconds */

struct Progress {
    pthread_mutex_t lock;
    const char *label, *unit;
    double total, done;
    double started, due;
    bool drawn;
};

static void release(void *progress) {
    progress_end(progress);
}

Progress *progress_new(const char *label, double total, const char *unit, Arena *arena) {
    Progress *progress = NEW(arena, Progress, 1);
    *progress = (Progress){PTHREAD_MUTEX_INITIALIZER, label, unit, total, .started = clock_now()};
    progress->due = terminal_is_live(STDERR_FILENO) ? progress->started + FIRST_DRAWN_AFTER : INFINITY;
    arena_defer(arena, release, progress);
    return progress;
}

static const char *figures(const Progress *progress, double share, double seconds, Arena *arena) {
    const char *text = arena_printf(arena, "%3.0f%%", floor(100 * share));
    if (progress->unit)
        text = arena_printf(arena, "%s  %.0f/%.0f %s  %.1f/s", text, floor(progress->done), progress->total,
                            progress->unit, progress->done / seconds);
    return share > 0 ? arena_printf(arena, "%s  %s left", text, shown_time(seconds / share - seconds, arena))
                     : text;
}

static void draw(Progress *progress) {
    double now = clock_now();
    if (now < progress->due)
        return;
    progress->due = now + DRAWN_EVERY;
    progress->drawn = true;
    SCOPED_ARENA(arena);
    double share = progress->total > 0 ? fmin(progress->done / progress->total, 1) : 0;
    const char *text = figures(progress, share, now - progress->started, &arena);
    int room = terminal_columns(STDERR_FILENO) - 1; /* a line that wraps cannot be drawn over */
    int cells = CLAMP(room - (int)(strlen(progress->label) + strlen(text) + strlen(" [] ")), 0, BAR_CELLS);
    char bar[BAR_CELLS + 1] = {0};
    for (int i = 0; i < cells; i++)
        bar[i] = i < (int)(share * cells) ? '#' : '-';
    fprintf(stderr, ERASE_LINE "%.*s", room, arena_printf(&arena, "%s [%s] %s", progress->label, bar, text));
}

void progress_add(Progress *progress, double done) {
    LOCKED(&progress->lock);
    progress->done += done;
    draw(progress);
}

void progress_set(Progress *progress, double done) {
    LOCKED(&progress->lock);
    progress->done = done;
    draw(progress);
}

void progress_end(Progress *progress) {
    LOCKED(&progress->lock);
    if (progress->drawn)
        fputs(ERASE_LINE, stderr);
    progress->drawn = false;
    progress->due = INFINITY;
}
