/* Gathering a command's settings, and reading each as its type. */
#include <getopt.h>
#include <glib.h>
#include <math.h>

#include "api/input.h"
#include "engine/settings.h"
#include "server/command.h"
#include "server/config.h"

static const char *const SWITCH_WORDS[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};

static const Option COMMON[] = {{.name = "config", .value = "FILE"}, {.name = "help"}, {0}};

typedef struct {
    const Option **at;
    uint32_t count;
} OptionList;

static void list_group(OptionList *list, const Option *group, Arena *arena) {
    for (; group && group->name; group++)
        *APPEND(arena, list->at, list->count) = group;
}

static OptionList options_of(const Command *command, Arena *arena) {
    OptionList list = {0};
    list_group(&list, COMMON, arena);
    for (int i = 0; i < MOST_OPTION_GROUPS; i++)
        list_group(&list, command->options[i], arena);
    return list;
}

static void add_value(json_t *values, const char *name, const char *value) {
    if (!json_object_get(values, name))
        json_object_set_new(values, name, json_array());
    json_array_append_new(json_object_get(values, name),
                          json_string_nocheck(value)); /* a path may be any bytes */
}

/* getopt_long also takes the start of a flag. But then `import --mode copy`, a slip from `search`, would pass
 * for --modes and switch the collection's other modes off. */
static bool is_spelt_out(const char *word, const char *name) {
    return strcspn(word, "=") == strlen("--") + strlen(name);
}

static bool read_flags(Invocation *invocation, OptionList options, int count, char **words) {
    struct option *flags = NEW(invocation->arena, struct option, options.count + 1);
    for (uint32_t i = 0; i < options.count; i++)
        flags[i] = (struct option){options.at[i]->name,
                                   options.at[i]->value ? required_argument : no_argument, NULL, 0};
    for (int i = 1; i < count && !g_str_equal(words[i], "--"); i++) /* --min_similarity, as in a URL */
        for (char *c = words[i]; g_str_has_prefix(words[i], "--") && *c && *c != '='; c++)
            *c = *c == '_' ? '-' : *c;
    opterr = 0;
    /* It reads on past a mistake, since a later --json says how to report that. */
    bool fine = true;
    for (int found, index = 0; (found = getopt_long(count, words, ":h", flags, &index)) != -1;) {
        const char *word = words[optind - 1 - (optarg == words[optind - 1])];
        if (found == ':' || found == '?')
            fine = fine && FAIL(invocation->error, ERROR_INVALID_SETTING,
                                found == ':' ? "%s needs a value" : "there is no flag %s", words[optind - 1]);
        else if (found != 'h' && !is_spelt_out(word, flags[index].name))
            fine = fine && FAIL(invocation->error, ERROR_INVALID_SETTING,
                                "there is no flag %.*s, though there is --%s", (int)strcspn(word, "="), word,
                                flags[index].name);
        else
            add_value(invocation->values, found == 'h' ? "help" : flags[index].name,
                      optarg ? optarg : "true");
    }
    invocation->arguments = words + optind;
    invocation->argument_count = count - optind;
    return fine;
}

static void read_environment(const Invocation *invocation, OptionList options) {
    for (uint32_t i = 0; i < options.count; i++) {
        const char *name = options.at[i]->name;
        g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
        const char *value = g_getenv(arena_printf(invocation->arena, "SHAPESEEK_%s", upper));
        if (value && *value && !json_object_get(invocation->values, name))
            add_value(invocation->values, name, value);
    }
}

/* One file serves every command, so a name need only be known to one of them. */
static bool set_from_file(void *values, const char *name, const char *value) {
    SCOPED_ARENA(arena);
    for (const Command *const *command = ALL_COMMANDS; *command; command++) {
        OptionList options = options_of(*command, &arena);
        for (uint32_t i = 0; i < options.count; i++)
            if (g_str_equal(options.at[i]->name, name)) {
                if (*value)
                    add_value(values, name, value);
                return true;
            }
    }
    return false;
}

static bool read_file(const Invocation *invocation) {
    const char *path = option_text(invocation, "config");
    json_t *values = json_kept(json_object(), invocation->arena);
    if (path && !config_read(path, set_from_file, values, invocation->error))
        return false;
    json_object_update_missing(invocation->values, values);
    return true;
}

/* Or the data would go to a new folder that is named ~. */
static bool check_data_folder(const Invocation *invocation) {
    const char *folder = option_text(invocation, "data");
    return !folder || *folder != '~' ||
           FAIL(invocation->error, ERROR_INVALID_SETTING,
                "data starts with ~, which only a shell expands: give the full path in place of %s", folder);
}

bool invocation_parse(Invocation *invocation, int count, char **words) {
    OptionList options = options_of(invocation->command, invocation->arena);
    invocation->values = json_kept(json_object(), invocation->arena);
    if (!read_flags(invocation, options, count, words))
        return false;
    invocation->flags = json_kept(json_copy(invocation->values), invocation->arena);
    read_environment(invocation, options);
    if (!read_file(invocation))
        return false;
    for (uint32_t i = 0; i < options.count; i++) {
        const Option *option = options.at[i];
        if (option->standard && !option_text(invocation, option->name))
            add_value(invocation->values, option->name, option->standard);
        if (!option->value && !option_choice(invocation, option->name, SWITCH_WORDS, &(int){0}))
            return false;
    }
    return check_data_folder(invocation);
}

const char *option_text(const Invocation *invocation, const char *name) {
    const json_t *values = json_object_get(invocation->values, name);
    return json_string_value(json_array_get(values, json_array_size(values) - 1));
}

const char **option_texts(const Invocation *invocation, const char *name) {
    const json_t *values = json_object_get(invocation->values, name);
    const char **texts = NEW(invocation->arena, const char *, json_array_size(values) + 1);
    for (size_t i = 0; i < json_array_size(values); i++)
        texts[i] = json_string_value(json_array_get(values, i));
    return texts;
}

json_t *option_list(const Invocation *invocation, const char *name) {
    const char *text = option_text(invocation, name);
    if (!text)
        return NULL;
    json_t *list = json_array();
    g_auto(GStrv) words = g_strsplit(text, ",", 0);
    for (char **word = words; *word; word++)
        json_array_append_new(list, json_text(g_strstrip(*word)));
    return list;
}

bool option_on(const Invocation *invocation, const char *name) {
    return choice_named(SWITCH_WORDS, option_text(invocation, name)) % 2 == 1;
}

bool option_is_flag(const Invocation *invocation, const char *name) {
    return json_object_get(invocation->flags, name);
}

static bool refuse(const Invocation *invocation, const char *name, const char *wanted) {
    return FAIL(invocation->error, ERROR_INVALID_SETTING, "%s takes %s, and not \"%s\"", name, wanted,
                option_text(invocation, name));
}

bool option_number(const Invocation *invocation, const char *name, double least, double most, double *out) {
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    char *end;
    *out = g_ascii_strtod(text, &end);
    return (end != text && !*end && *out >= least && *out <= most) ||
           refuse(invocation, name, arena_printf(invocation->arena, "a number from %g to %g", least, most));
}

bool option_count(const Invocation *invocation, const char *name, uint32_t least, uint32_t most,
                  uint32_t *out) {
    const char *text = option_text(invocation, name);
    guint64 count = *out;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
        return refuse(invocation, name,
                      arena_printf(invocation->arena, "a whole number from %u to %u", least, most));
    *out = count;
    return true;
}

bool option_bytes(const Invocation *invocation, const char *name, uint64_t *out) {
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    char *rest;
    double bytes = g_ascii_strtod(text, &rest);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(rest, -1));
    static const char PREFIXES[] = "kmgtp";
    const char *prefix = *unit ? strchr(PREFIXES, *unit) : NULL, *tail = unit + !!prefix;
    bool binary = prefix && *tail == 'i';
    bytes *= prefix ? pow(binary ? 1024 : 1000, prefix - PREFIXES + 1) : 1;
    tail += binary;
    if (rest == text || (*tail && !g_str_equal(tail, "b")) || !(bytes >= 0 && bytes < 0x1p62))
        return refuse(invocation, name, "a size, such as 500MB or 2GiB");
    *out = bytes;
    return true;
}

bool option_choice(const Invocation *invocation, const char *name, const char *const *choices, int *out) {
    const char *text = option_text(invocation, name);
    return !text || (*out = choice_named(choices, text)) >= 0 ||
           refuse(invocation, name, choices_listed(choices, invocation->arena));
}

bool option_object(const Invocation *invocation, const char *name, json_t **out) {
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    *out = input_json(bytes_of(text, strlen(text)), name, ERROR_INVALID_SETTING, invocation->arena,
                      invocation->error);
    return *out && (json_is_object(*out) || refuse(invocation, name, "a JSON object"));
}
