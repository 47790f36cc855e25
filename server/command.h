/* Commands and their settings. A setting comes from its flag, else from SHAPESEEK_<NAME>, else from the file
 * given with --config, else from its default. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const char *name;
    const char *value;    /* what help calls its value, such as "DIR"; NULL for a switch */
    const char *standard; /* optional */
    const char *help;
} Option;

typedef enum {
    EXIT_FINE,
    EXIT_FAILED, /* it could not be done */
    EXIT_USAGE,  /* it was asked wrongly */
    EXIT_PARTLY, /* it was done, but some files or checks failed */
} ExitCode;

typedef struct Command Command;

typedef struct {
    const Command *command;
    char **arguments; /* those that are no flags */
    uint32_t argument_count;
    json_t *values; /* for each option that has any, a list of strings */
    json_t *flags;  /* those of them that the command line gave */
    Arena *arena;
    Error *error; /* where a command leaves it set, `main` prints it */
} Invocation;

enum { MOST_OPTION_GROUPS = 5 };

struct Command {
    const char *name;
    const char *arguments; /* as help shows them */
    uint32_t fewest, most; /* arguments */
    const char *summary;
    const char *examples;                      /* lines */
    const Option *options[MOST_OPTION_GROUPS]; /* each ended by a row without a name */
    ExitCode (*run)(const Invocation *invocation);
};

#define COMMANDS(X)       \
    X(SERVE_COMMAND)      \
    X(IMPORT_COMMAND)     \
    X(SEARCH_COMMAND)     \
    X(COMPARE_COMMAND)    \
    X(DUPLICATES_COMMAND) \
    X(KEYS_COMMAND)       \
    X(EVAL_COMMAND)       \
    X(DESCRIBE_COMMAND)   \
    X(BACKUP_COMMAND)     \
    X(RESTORE_COMMAND)    \
    X(CHECK_COMMAND)

#define COMMAND_DECLARATION(name) extern const Command name;
COMMANDS(COMMAND_DECLARATION)

/* Ended by NULL. */
extern const Command *const ALL_COMMANDS[];

/* `words` starts with the command's name. Fills in all but `command`, `arena` and `error`. */
bool invocation_parse(Invocation *invocation, int count, char **words);

/* The last value, or NULL. */
const char *option_text(const Invocation *invocation, const char *name);

/* Every value of an option that may be repeated, ended by NULL. */
const char **option_texts(const Invocation *invocation, const char *name);

/* A new list of the words between the commas of the last value, or NULL. */
json_t *option_list(const Invocation *invocation, const char *name);

bool option_on(const Invocation *invocation, const char *name);
bool option_is_flag(const Invocation *invocation, const char *name);

/* These leave `out` as it is where the option has no value. */
bool option_number(const Invocation *invocation, const char *name, double least, double most, double *out);
bool option_count(const Invocation *invocation, const char *name, uint32_t least, uint32_t most,
                  uint32_t *out);
bool option_bytes(const Invocation *invocation, const char *name, uint64_t *out); /* 500, 20MB, 1.5GiB */
bool option_choice(const Invocation *invocation, const char *name, const char *const *choices, int *out);
bool option_object(const Invocation *invocation, const char *name, json_t **out);
