#include "server/import/report.h"

#include <glib.h>

#include "engine/threads.h"
#include "server/terminal.h"

static const char *const STATUS_NAMES[] = {"added",     "replaced", "moved", "removed",
                                           "unchanged", "skipped",  "failed"};

Report *report_new(Arena *arena) {
    Report *report = NEW(arena, Report, 1);
    *report = (Report){PTHREAD_MUTEX_INITIALIZER, .files = json_kept(json_array(), arena)};
    return report;
}

void report_add(Report *report, Outcome outcome) {
    LOCKED(&report->lock);
    report->counts[outcome.status]++;
    if (outcome.status != STATUS_UNCHANGED || outcome.warning)
        json_array_append_new(report->files, json_pack("{so ss ss* ss* so*}", "name", json_text(outcome.name),
                                                       "status", STATUS_NAMES[outcome.status], "id",
                                                       outcome.id, "warning", outcome.warning, "error",
                                                       outcome.error ? json_error(outcome.error) : NULL));
}

static int by_name(const void *a, const void *b) {
    return strcmp(json_text_at(*(json_t *const *)a, "name"), json_text_at(*(json_t *const *)b, "name"));
}

json_t *report_show(const Report *report, Arena *arena) {
    size_t count = json_array_size(report->files);
    json_t **sorted = NEW(arena, json_t *, count), *files = json_array(),
           *shown = json_kept(json_object(), arena);
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(report->files, i);
    qsort(sorted, count, sizeof(json_t *), by_name);
    for (size_t i = 0; i < count; i++)
        json_array_append(files, sorted[i]);
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(shown, STATUS_NAMES[status], json_integer(report->counts[status]));
    json_object_set_new(shown, "files", files);
    return shown;
}

static void print_line(const char *status, const json_t *file, const char *remark) {
    SCOPED_ARENA(arena);
    printf("%-9s %s%s%s\n", status, printable(json_text_at(file, "name"), &arena), remark ? ": " : "",
           remark ? printable(remark, &arena) : "");
}

void report_print(const json_t *shown, Arena *arena) {
    bool dry = json_is_true(json_object_get(shown, "dry_run"));
    const json_t *files = json_object_get(shown, "files"), *file;
    size_t i;
    json_array_foreach (files, i, file) {
        const char *status = json_text_at(file, "status");
        if (json_text_at(file, "warning"))
            print_line("warning", file, json_text_at(file, "warning"));
        else if (g_str_equal(status, STATUS_NAMES[STATUS_REMOVED]) ||
                 (dry && !json_object_get(file, "error")))
            print_line(status, file, NULL);
    }
    json_array_foreach (files, i, file)
        if (json_object_get(file, "error"))
            print_line(STATUS_NAMES[STATUS_FAILED], file,
                       json_text_at(json_object_get(file, "error"), "message"));
    const char *sums = "";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        json_int_t count = json_integer_value(json_object_get(shown, STATUS_NAMES[status]));
        if (count)
            sums = arena_printf(arena, "%s%s%lld %s", sums, *sums ? ", " : "", count, STATUS_NAMES[status]);
    }
    printf("%s%s in %s.\n", dry ? "Dry run: " : "", *sums ? sums : "No files",
           shown_time(json_number_value(json_object_get(shown, "took_ms")) / 1000, arena));
}
