/* The command: scan the paths, list the collection, pair the two up, see that there is room, and transfer. */
#include <math.h>

#include "api/api.h"
#include "engine/threads.h"
#include "engine/writes/edits.h"
#include "server/engine_options.h"
#include "server/import/estimate.h"
#include "server/import/transfer.h"
#include "server/terminal.h"

enum { MOST_IN_FLIGHT = 128 };

static const Option OPTIONS[] = {
    {"sync", NULL, NULL, "Also follow files that have moved, and remove the shapes of those that are gone"},
    {"exclude", "GLOB", NULL,
     "Leave out the files and folders with such a name or relative path; may be repeated"},
    {"dry-run", NULL, NULL, "Say what would be done, and change nothing"},
    {"metadata", "JSON", NULL, "An object, for each shape that is added"},
    {"units", "UNIT", NULL, "What the files' numbers are: mm, cm, m or in"},
    {"originals", "WHAT", NULL, "Sets whether the collection stores the files themselves: keep or discard"},
    {"split", "WHAT", NULL, "Sets whether each part of an assembly also becomes a shape: none or parts"},
    {"methods", "LIST", NULL,
     "Sets the collection's methods, with commas between them: spectral, harmonic, views, intrinsic"},
    {"modes", "LIST", NULL, "Sets the collection's modes, likewise: similar, copy, part"},
    {"moved-from", "PATH", NULL, "Where the folder was at its last import, on this machine or another"},
    {"allow-empty", NULL, NULL,
     "Let --sync remove shapes although their folder holds none of its files any more"},
    {"no-disk-check", NULL, NULL, "Start although the server's disk seems too small"},
    {0},
};

typedef struct {
    Client client;
    json_t *metadata; /* optional */
    json_t *changes;  /* to the collection's settings */
    Settings settings;
    uint64_t room;
    uint32_t in_flight;
} Target;

static json_t *setting_flags(const Invocation *invocation) {
    json_t *given = json_pack("{so so so? so?}", "originals", json_text(option_text(invocation, "originals")),
                              "split", json_text(option_text(invocation, "split")), "methods",
                              option_list(invocation, "methods"), "modes", option_list(invocation, "modes"));
    json_t *without_nulls = json_patched(NULL, json_kept(given, invocation->arena));
    return json_kept(without_nulls, invocation->arena);
}

static bool check_flags(const Invocation *invocation, Target *target) {
    target->changes = setting_flags(invocation);
    if (option_text(invocation, "moved-from") && invocation->argument_count > 1)
        return FAIL(invocation->error, ERROR_INVALID_SETTING, "moved-from goes with one path");
    return option_choice(invocation, "units", UNIT_NAMES, &(int){0}) &&
           settings_parse(target->changes, &target->settings, invocation->error) &&
           option_object(invocation, "metadata", &target->metadata) &&
           (!target->metadata || metadata_check(target->metadata, invocation->error));
}

/* Drops the changes that change nothing, since a key with a filter may not write settings at all. */
static bool read_settings(Target *target) {
    static const char *const NAMES[] = {"originals", "split", "methods", "modes"};
    const Invocation *invocation = target->client.invocation;
    const json_t *collection =
        client_call(&target->client, (HttpCall){"GET", .path = target->client.collection});
    if (!collection && invocation->error->code != ERROR_NO_COLLECTION)
        return false;
    *invocation->error = (Error){0};
    json_t *coming = json_kept(json_copy(target->changes), invocation->arena);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        json_t *present = json_object_get(json_object_get(collection, "settings"), NAMES[i]);
        if (json_equal(present, json_object_get(target->changes, NAMES[i])))
            json_object_del(target->changes, NAMES[i]);
        if (present && !json_object_get(coming, NAMES[i]))
            json_object_set(coming, NAMES[i], present);
    }
    return settings_parse(coming, &target->settings, invocation->error);
}

static bool open_target(const Invocation *invocation, Target *target) {
    bool dry = option_on(invocation, "dry-run");
    target->room = UINT64_MAX;
    if (!client_open(invocation, dry ? FOLDER_MUST_EXIST : FOLDER_MAY_BE_MADE, &target->client)) {
        if (invocation->error->code != ERROR_NO_COLLECTION)
            return false;
        *invocation->error = (Error){0}; /* a dry run before the first import needs no server */
        return true;
    }
    const json_t *access = client_call(&target->client, (HttpCall){"GET", .path = "/v1/access"});
    if (!access)
        return false;
    if (!json_object_get(access, "disk_room"))
        return FAIL(invocation->error, ERROR_FORBIDDEN, "importing needs a key with the role write");
    target->room = json_integer_value(json_object_get(access, "disk_room"));
    /* For each worker: one that it describes, and one that is arriving or being committed. */
    target->in_flight =
        CLAMP(2 * json_integer_value(json_object_get(access, "workers")) + 2, 1, MOST_IN_FLIGHT);
    return read_settings(target);
}

static bool load_stock(const Target *target, const Scan *scan, Stock *stock) {
    const Invocation *invocation = target->client.invocation;
    if (!stock_load(&target->client, stock))
        return false;
    const char *from = option_text(invocation, "moved-from");
    if (!from)
        return true;
    /* The old path may have been a link, or may have become one. */
    g_autofree char *real = realpath(from, NULL), *absolute = g_canonicalize_filename(from, NULL);
    return stock_relocate(stock, absolute, scan->first_root, invocation->arena) ||
           (real && stock_relocate(stock, real, scan->first_root, invocation->arena)) ||
           FAIL(invocation->error, ERROR_INVALID_SETTING, "moved-from: no shape was imported from %s",
                absolute);
}

static bool has_room(const Target *target, Estimate estimate) {
    const Invocation *invocation = target->client.invocation;
    Arena *arena = invocation->arena;
    if (!estimate.files)
        return true;
    fprintf(stderr, "%u file%s to send (%s) will take about %s of disk", estimate.files,
            estimate.files == 1 ? "" : "s", shown_bytes(estimate.sent, arena),
            shown_bytes(estimate.kept, arena));
    fprintf(stderr, target->client.http ? "; %s are free.\n" : ".\n", shown_bytes(target->room, arena));
    return estimate.kept + estimate.passing <= target->room || option_on(invocation, "no-disk-check") ||
           FAIL(invocation->error, ERROR_DISK_FULL,
                "this needs about %s of the server's disk, which has %s: %s",
                shown_bytes(estimate.kept + estimate.passing, arena), shown_bytes(target->room, arena),
                target->settings.discard_originals
                    ? "make room, or use fewer --methods and --modes"
                    : "make room, or leave the files where they are with --originals discard");
}

static bool change_settings(const Target *target) {
    SCOPED_ARENA(arena);
    HttpCall call = {"PUT",
                     target->client.collection,
                     {{"wait", "1"}},
                     target->changes,
                     .progress = progress_new("Changing the collection's settings", 1, NULL, &arena)};
    return !json_object_size(target->changes) || client_call(&target->client, call);
}

static void warn_of(const Plan *plan, Arena *arena) {
    if (plan->held_count)
        complain(NULL, arena_printf(arena, "the files of %u shapes were not found, and the shapes stay: %s",
                                    plan->held_count, plan->held_reason));
    if (plan->foreign_count)
        complain(NULL,
                 arena_printf(arena,
                              "%u shapes came from the same paths on another machine, and are left alone: "
                              "if these are the same files, name the path in --moved-from too",
                              plan->foreign_count));
}

/* The report, which has an "error" where the server failed midway; or NULL where nothing was begun. */
static json_t *import_scan(const Invocation *invocation, Target *target, const Scan *scan) {
    Arena *arena = invocation->arena;
    Stock stock;
    if (!open_target(invocation, target) || !load_stock(target, scan, &stock))
        return NULL;
    PlanOptions options = {option_on(invocation, "sync"), option_on(invocation, "allow-empty"),
                           option_text(invocation, "units")};
    Plan plan = plan_make(scan, &stock, options, arena);
    Estimate estimate = estimate_disk(scan, &target->settings, target->in_flight);
    bool dry = option_on(invocation, "dry-run"), done = has_room(target, estimate);
    if (!dry && (!done || !change_settings(target)))
        return NULL;
    Transfer transfer = {&target->client, &plan, report_new(arena), json_printed(target->metadata, arena),
                         target->in_flight};
    if (dry)
        transfer_rehearse(&transfer);
    else
        done = transfer_run(&transfer);
    if (!dry && !done)
        error_set(invocation->error, invocation->error->code, "%s; the same command goes on from here",
                  invocation->error->message);
    warn_of(&plan, arena);
    json_t *shown = report_show(transfer.report, arena);
    json_object_update_new(shown, json_pack("{sI sI sb so*}", "held", (json_int_t)plan.held_count,
                                            "estimated_bytes", (json_int_t)estimate.kept, "dry_run", dry,
                                            "error", done ? NULL : json_error(invocation->error)));
    return shown;
}

static ExitCode code_of_report(const json_t *report) {
    json_int_t fine = 0;
    for (const char **name = (const char *[]){"added", "replaced", "moved", "removed", "unchanged", NULL};
         *name; name++)
        fine += json_integer_value(json_object_get(report, *name));
    if (json_object_get(report, "error"))
        return EXIT_FAILED;
    if (json_integer_value(json_object_get(report, "failed")) ||
        json_integer_value(json_object_get(report, "held")))
        return fine ? EXIT_PARTLY : EXIT_FAILED;
    return EXIT_FINE;
}

static ExitCode import(const Invocation *invocation) {
    double started = clock_now();
    Target target = {0};
    if (!check_flags(invocation, &target))
        return client_finish(invocation, NULL, report_print);
    Scan scan = scan_paths(invocation->arguments, invocation->argument_count,
                           option_texts(invocation, "exclude"), invocation->arena);
    if (!scan.first_root)
        error_set(invocation->error, ERROR_NO_FILE, "cannot read %s: %s", scan.unreadable[0].path,
                  g_strerror(scan.unreadable[0].number));
    json_t *report = scan.first_root ? import_scan(invocation, &target, &scan) : NULL;
    json_object_set_new(report, "took_ms", json_integer(lround(1000 * (clock_now() - started))));
    ExitCode code = client_finish(invocation, report, report_print);
    return report ? code_of_report(report) : code;
}

const Command IMPORT_COMMAND = {
    .name = "import",
    .arguments = "PATH...",
    .fewest = 1,
    .most = UINT32_MAX,
    .summary = "Add files, folders and archives to a collection, or keep it in step with them",
    .examples = "  shapeseek import ~/models downloads.zip\n"
                "  shapeseek import /mnt/nas/models --originals discard --sync --exclude drafts\n"
                "  shapeseek import cad --collection parts --split parts --dry-run\n",
    .options = {OPTIONS, COLLECTION_OPTIONS, CLIENT_OPTIONS, FOLDER_OPTIONS, POOL_OPTIONS},
    .run = import,
};
