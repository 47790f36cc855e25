#include "server/help.h"

#include <glib.h>

void help_overview(FILE *out) {
    fputs("shapeseek: a search server for 3D shapes\n\nUsage: shapeseek COMMAND [FLAGS]\n\n", out);
    for (const Command *const *command = ALL_COMMANDS; *command; command++)
        fprintf(out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    fputs("\nshapeseek COMMAND --help says more.\n", out);
}

static void print_option(const Option *option, FILE *out) {
    g_autofree char *flag = g_strdup_printf("--%s %s", option->name, option->value ? option->value : "");
    fprintf(out, "  %-26s%s", flag, option->help);
    fprintf(out, option->standard ? " [%s]\n" : "\n", option->standard);
}

void help_command(const Command *command, FILE *out) {
    fprintf(out, "%s\n\nUsage: shapeseek %s [FLAGS] %s\n\n", command->summary, command->name,
            command->arguments);
    for (int i = 0; i < MOST_OPTION_GROUPS; i++)
        for (const Option *option = command->options[i]; option && option->name; option++)
            print_option(option, out);
    print_option(
        &(Option){"config", "FILE", NULL, "Lines of NAME = VALUE, for flags and SHAPESEEK_NAME to override"},
        out);
    fprintf(out, "\nExamples:\n%s", command->examples);
}
