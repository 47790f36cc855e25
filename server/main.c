#include <cblas.h>
#include <errno.h>
#include <glib.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>

#include "engine/cad/cad.h"
#include "engine/pool/helper.h"
#include "server/help.h"
#include "server/terminal.h"

enum { MALLOC_ARENAS = 4 }; /* glibc's own number grows with the cores, and so does what each keeps */

#define COMMAND_ROW(name) &(name),
const Command *const ALL_COMMANDS[] = {COMMANDS(COMMAND_ROW) NULL};

static const Command *command_named(const char *name) {
    const Command *const *command = ALL_COMMANDS;
    while (*command && !g_str_equal((*command)->name, name))
        command++;
    return *command;
}

static bool prepare_process(Error *error) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    mallopt(M_ARENA_MAX, MALLOC_ARENAS);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    openblas_set_num_threads(1);
    return openblas_get_parallel() != 0 ||
           FAIL(error, ERROR_INTERNAL,
                "this OpenBLAS is the serial build, which gives wrong results to threads: "
                "install libopenblas0-pthread");
}

static ExitCode misused(const Invocation *invocation) {
    if (option_on(invocation, "json"))
        print_json_error(invocation->error);
    return EXIT_USAGE;
}

static ExitCode run(Invocation *invocation, int count, char **words) {
    const Command *command = invocation->command;
    if (!invocation_parse(invocation, count, words))
        return misused(invocation);
    if (option_on(invocation, "help")) {
        help_command(command, stdout);
        return EXIT_FINE;
    }
    if (invocation->argument_count < command->fewest || invocation->argument_count > command->most) {
        error_set(invocation->error, ERROR_INVALID_SETTING, "usage: shapeseek %s [FLAGS] %s", command->name,
                  command->arguments);
        return misused(invocation);
    }
    return prepare_process(invocation->error) ? command->run(invocation) : EXIT_FAILED;
}

/* A reader that has left, as `head` does, needs no message. */
static bool flush_output(void) {
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!written && errno != EPIPE)
        complain("cannot write the output", g_strerror(errno));
    return written;
}

int main(int count, char **words) {
    const char *name = count > 1 ? words[1] : "";
    if (g_str_equal(name, HELPER_COMMAND))
        helper_main();
    if (g_str_equal(name, CAD_HELPER_COMMAND))
        cad_helper_main();
    if (g_str_equal(name, "--version")) {
        puts("shapeseek " SHAPESEEK_VERSION);
        return EXIT_FINE;
    }
    if (g_str_equal(name, "--manual")) {
        help_manual(stdout);
        return EXIT_FINE;
    }
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help")) {
        const Command *topic = count > 2 ? command_named(words[2]) : NULL;
        topic ? help_command(topic, stdout) : help_overview(stdout);
        return EXIT_FINE;
    }
    SCOPED_ARENA(arena);
    Error error = {0};
    Invocation invocation = {.command = command_named(name), .arena = &arena, .error = &error};
    if (!invocation.command) {
        if (*name)
            complain(name, "there is no such command");
        help_overview(stderr);
        return EXIT_USAGE;
    }
    ExitCode code = run(&invocation, count - 1, words + 1);
    bool written = flush_output();
    if (code != EXIT_FINE && error.code)
        complain(NULL, error.message);
    if (code == EXIT_USAGE)
        fprintf(stderr, "Try shapeseek %s --help.\n", name);
    return written ? code : EXIT_FAILED;
}
