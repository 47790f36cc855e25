#include "server/help.h"

#include <glib.h>

#include "server/terminal.h"

enum { COMMAND_COLUMN = 14, HELP_COLUMN = 26, FEWEST_COLUMNS = 50, MOST_COLUMNS = 110 };

static const char TAGLINE[] = "a search server for 3D shapes";
static const char SETTINGS[] =
    "A setting comes from its flag, else from the environment (SHAPESEEK_MAX_BODY for --max-body), else from "
    "the file given with --config, else from its default.";
static const Option CONFIG = {"config", "FILE", NULL, "Settings, as lines of NAME = VALUE"};
static const char *const EXITS[] = {
    [EXIT_FINE] = "It was done",
    [EXIT_FAILED] = "It could not be done",
    [EXIT_USAGE] = "It was asked wrongly",
    [EXIT_PARTLY] = "It was done, but some files or checks failed",
};

/* `lead`, and then `text` in a column that starts at `indent`. */
static void print_wrapped(const char *lead, int indent, const char *text, FILE *out) {
    int width = CLAMP(terminal_columns(fileno(out)), FEWEST_COLUMNS, MOST_COLUMNS),
        column = fprintf(out, "%s", lead);
    bool starts_line = true;
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    for (char **word = words; *word; word++) {
        int length = g_utf8_strlen(*word, -1);
        if (starts_line ? column && column + 2 > indent : column + 1 + length >= width) {
            fputc('\n', out);
            column = 0;
        }
        int start = MAX(column ? column + 1 : 0, indent);
        fprintf(out, "%*s%s", start - column, "", *word);
        column = start + length;
        starts_line = false;
    }
    fputc('\n', out);
}

void help_overview(FILE *out) {
    SCOPED_ARENA(arena);
    fprintf(out, "shapeseek: %s\n\nUsage: shapeseek COMMAND [FLAGS]\n\nCommands:\n", TAGLINE);
    for (const Command *const *command = ALL_COMMANDS; *command; command++)
        print_wrapped(arena_printf(&arena, "  %s", (*command)->name), COMMAND_COLUMN, (*command)->summary,
                      out);
    fputs("\nExamples:\n  shapeseek import ~/models\n  shapeseek search bracket.stl\n\nExit codes:\n", out);
    for (size_t code = 0; code < COUNT_OF(EXITS); code++)
        fprintf(out, "  %zu  %s\n", code, EXITS[code]);
    fputc('\n', out);
    print_wrapped("", 0, SETTINGS, out);
    fputs("\nshapeseek COMMAND --help says more.\n", out);
}

static const char *explained(const Option *option, Arena *arena) {
    return option->standard ? arena_printf(arena, "%s [%s]", option->help, option->standard) : option->help;
}

static void print_option(const Option *option, FILE *out) {
    SCOPED_ARENA(arena);
    char *flag = arena_printf(&arena, "  --%s %s", option->name, option->value ? option->value : "");
    print_wrapped(g_strchomp(flag), HELP_COLUMN, explained(option, &arena), out);
}

void help_command(const Command *command, FILE *out) {
    print_wrapped("", 0, command->summary, out);
    fprintf(out, "\nUsage: shapeseek %s [FLAGS]%s%s\n\nExamples:\n%s\nFlags:\n", command->name,
            *command->arguments ? " " : "", command->arguments, command->examples);
    for (int i = 0; i < MOST_OPTION_GROUPS; i++)
        for (const Option *option = command->options[i]; option && option->name; option++)
            print_option(option, out);
    print_option(&CONFIG, out);
}

/* Plain text as roff, in which a flag or a quote stays one that can be pasted into a shell. */
static const char *roff(const char *text, Arena *arena) {
    g_autoptr(GString) escaped = g_string_new(*text == '.' ? "\\&" : "");
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        switch (c) {
        case '\\': g_string_append(escaped, "\\e"); break;
        case '-': g_string_append(escaped, "\\-"); break;
        case '\'': g_string_append(escaped, "\\(aq"); break;
        case '"': g_string_append(escaped, "\\(dq"); break;
        case '~': g_string_append(escaped, "\\(ti"); break;
        default: g_string_append_printf(escaped, c < 0x80 ? "%c" : "\\[u%04X]", c);
        }
    }
    return arena_printf(arena, "%s", escaped->str);
}

static void manual_option(const Option *option, FILE *out) {
    SCOPED_ARENA(arena);
    fprintf(out, ".TP\n\\fB\\-\\-%s\\fR \\fI%s\\fR\n%s\n", roff(option->name, &arena),
            roff(option->value ? option->value : "", &arena), roff(explained(option, &arena), &arena));
}

/* The first command that has this group of options. */
static const Command *first_with(const Option *group) {
    for (const Command *const *command = ALL_COMMANDS; *command; command++)
        for (int i = 0; i < MOST_OPTION_GROUPS; i++)
            if ((*command)->options[i] == group)
                return *command;
    return NULL;
}

static void manual_command(const Command *command, FILE *out) {
    SCOPED_ARENA(arena);
    fprintf(out, ".SS \"%s %s\"\n%s.\n.PP\n.EX\n%s.EE\n", command->name, roff(command->arguments, &arena),
            roff(command->summary, &arena), roff(command->examples, &arena));
    const char *shared = "";
    for (int i = 0; i < MOST_OPTION_GROUPS; i++)
        for (const Option *option = command->options[i]; option && option->name; option++)
            if (first_with(command->options[i]) == command)
                manual_option(option, out);
            else
                shared = arena_printf(&arena, "%s \\fB\\-\\-%s\\fR,", shared, roff(option->name, &arena));
    if (*shared)
        fprintf(out, ".PP\nIt also takes%s as above.\n", shared);
}

void help_manual(FILE *out) {
    SCOPED_ARENA(arena);
    fprintf(
        out,
        ".TH SHAPESEEK 1 \"\" \"shapeseek " SHAPESEEK_VERSION "\"\n.ad l\n.nh\n.SH NAME\nshapeseek \\- %s\n"
        ".SH SYNOPSIS\n\\fBshapeseek\\fR \\fICOMMAND\\fR [\\fIFLAGS\\fR] [\\fIARGUMENTS\\fR]\n"
        ".SH DESCRIPTION\nshapeseek keeps collections of 3D models, and finds in them the similar shapes, "
        "the copies and the parts of a given one.\n"
        ".PP\n%s Defaults stand in brackets. Every command takes:\n",
        TAGLINE, roff(SETTINGS, &arena));
    manual_option(&CONFIG, out);
    fputs(".SH COMMANDS\n", out);
    for (const Command *const *command = ALL_COMMANDS; *command; command++)
        manual_command(*command, out);
    fputs(".SH \"EXIT STATUS\"\n", out);
    for (size_t code = 0; code < COUNT_OF(EXITS); code++)
        fprintf(out, ".TP\n.B %zu\n%s.\n", code, EXITS[code]);
}
