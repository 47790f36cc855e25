/* The commands backup, restore and check. */
#include <stdio.h>

#include "server/engine_options.h"
#include "server/terminal.h"
#include "storage/backup.h"

static const Option OPTIONS[] = {
    {"data", "DIR", STANDARD_DATA_FOLDER, "The data folder"},
    {0},
};

static void report(void *context, const char *problem) {
    (void)context;
    complain(NULL, problem);
}

static ExitCode conclude(const Invocation *invocation, const Survey *survey, const char *verb,
                         uint64_t count) {
    *invocation->error = (Error){0};
    printf("%lu shapes, %lu files, %lu %s, %lu problems\n", survey->shapes, survey->files, count, verb,
           survey->problems);
    return survey->problems ? EXIT_PARTLY : EXIT_FINE;
}

static ExitCode backup(const Invocation *invocation) {
    Survey survey = {.report = report};
    bool done =
        store_backup(option_text(invocation, "data"), invocation->arguments[0], &survey, invocation->error);
    return done ? conclude(invocation, &survey, "copied", survey.copied) : EXIT_FAILED;
}

static ExitCode restore(const Invocation *invocation) {
    Survey survey = {.report = report};
    bool done =
        store_restore(invocation->arguments[0], option_text(invocation, "data"), &survey, invocation->error);
    return done ? conclude(invocation, &survey, "copied", survey.copied) : EXIT_FAILED;
}

static ExitCode check(const Invocation *invocation) {
    Survey survey = {.report = report};
    const char *folder =
        invocation->argument_count ? invocation->arguments[0] : option_text(invocation, "data");
    return store_check(folder, &survey, invocation->error)
               ? conclude(invocation, &survey, "read", survey.files)
               : EXIT_FAILED;
}

const Command BACKUP_COMMAND = {
    .name = "backup",
    .arguments = "DIR",
    .fewest = 1,
    .most = 1,
    .summary = "Bring a backup up to date, while the server goes on",
    .examples = "  shapeseek backup /mnt/backup/shapes --data /var/lib/shapeseek\n",
    .options = {OPTIONS},
    .run = backup,
};

const Command RESTORE_COMMAND = {
    .name = "restore",
    .arguments = "DIR",
    .fewest = 1,
    .most = 1,
    .summary = "Make a new data folder from a backup",
    .examples = "  shapeseek restore /mnt/backup/shapes --data /var/lib/shapeseek\n",
    .options = {OPTIONS},
    .run = restore,
};

const Command CHECK_COMMAND = {
    .name = "check",
    .arguments = "[DIR]",
    .most = 1,
    .summary = "Verify the database and every file of a data folder or a backup",
    .examples = "  shapeseek check --data /var/lib/shapeseek\n"
                "  shapeseek check /mnt/backup/shapes\n",
    .options = {OPTIONS},
    .run = check,
};
