#include "engine/settings.h"

#include <glib.h>
#include <string.h>

#include "core/base/json.h"
#include "core/rank/auto.h"

const char *const MODE_NAMES[] = {"similar", "copy", "part", NULL};
static const char *const ORIGINALS[] = {"keep", "discard", NULL};
static const char *const SPLITS[] = {"none", "parts", NULL};

int choice_named(const char *const *choices, const char *name) {
    for (int i = 0; name && choices[i]; i++)
        if (strcmp(choices[i], name) == 0)
            return i;
    return -1;
}

const char *choices_listed(const char *const *choices, Arena *arena) {
    const char *list = choices[0];
    for (int i = 1; list && choices[i]; i++)
        list = arena_printf(arena, "%s%s%s", list, choices[i + 1] ? ", " : " or ", choices[i]);
    return list ? list : "nothing";
}

/* The names of the methods that rank, which come first in the table. */
typedef struct {
    const char *at[METHOD_COUNT + 1];
} MethodNames;

static MethodNames ranking_methods(void) {
    MethodNames names = {0};
    for (MethodId id = 0; id < METHOD_KEYPOINTS; id++)
        names.at[id] = method_at(id)->name;
    return names;
}

static bool parse_choice(const char *name, const char *const *choices, const json_t *value, int *out,
                         Error *error) {
    SCOPED_ARENA(arena);
    *out = choice_named(choices, json_string_value(value));
    return *out >= 0 || FAIL(error, ERROR_INVALID_SETTING, "the setting %s takes %s", name,
                             choices_listed(choices, &arena));
}

static bool parse_choices(const char *name, const char *const *choices, const json_t *list, uint32_t *bits,
                          Error *error) {
    *bits = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        int choice;
        if (!parse_choice(name, choices, json_array_get(list, i), &choice, error))
            return false;
        *bits |= 1u << choice;
    }
    return *bits ||
           FAIL(error, ERROR_INVALID_SETTING,
                "the setting %s takes a list of one name or more, such as [\"%s\"]", name, choices[0]);
}

static json_t *show_choices(const char *const *choices, uint32_t bits) {
    json_t *list = json_array();
    for (int i = 0; choices[i]; i++)
        if (bits >> i & 1)
            json_array_append_new(list, json_string(choices[i]));
    return list;
}

static bool in_range(const Setting *setting, const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= setting->least && number <= setting->most &&
           (setting->kind == SETTING_NUMBER || number == floor(number));
}

static bool parse_value(const char *name, const Setting *setting, const json_t *value, SettingValue *out,
                        Error *error) {
    *out = (SettingValue){.value = json_number_value(value)};
    if (setting->kind == SETTING_CHOICE) {
        int choice;
        bool known = parse_choice(name, setting->choices, value, &choice, error);
        out->value = choice;
        return known;
    }
    if (setting->kind != SETTING_INTEGERS)
        return in_range(setting, value) ||
               FAIL(error, ERROR_INVALID_SETTING, "the setting %s takes a %s from %g to %g", name,
                    setting->kind == SETTING_NUMBER ? "number" : "whole number", setting->least,
                    setting->most);
    size_t count = json_array_size(value);
    while (out->count < MIN(count, MOST_SETTING_VALUES) &&
           in_range(setting, json_array_get(value, out->count))) {
        out->list[out->count] = json_number_value(json_array_get(value, out->count));
        out->count++;
    }
    return (count && out->count == count) ||
           FAIL(error, ERROR_INVALID_SETTING,
                "the setting %s takes a list of 1 to %d whole numbers from %g to %g", name,
                MOST_SETTING_VALUES, setting->least, setting->most);
}

static json_t *show_value(const Setting *setting, const SettingValue *value) {
    if (setting->kind == SETTING_CHOICE)
        return json_string(setting->choices[(int)value->value]);
    if (setting->kind != SETTING_INTEGERS)
        return setting->kind == SETTING_NUMBER ? json_real(value->value) : json_integer(value->value);
    json_t *list = json_array();
    for (uint32_t i = 0; i < value->count; i++)
        json_array_append_new(list, json_integer(value->list[i]));
    return list;
}

bool method_settings_parse(const Method *method, json_t *given, MethodSettings *out, Error *error) {
    SCOPED_ARENA(arena);
    const char *names[MOST_SETTINGS + 1] = {0}, *name;
    for (int i = 0; method->settings && method->settings[i].name; i++)
        names[i] = method->settings[i].name;
    if (!json_is_object(given))
        return FAIL(error, ERROR_INVALID_SETTING, "the setting %s takes an object", method->name);
    *out = settings_standard(method->settings);
    json_t *value;
    json_object_foreach (given, name, value) {
        const char *full = arena_printf(&arena, "%s.%s", method->name, name);
        int place = choice_named(names, name);
        if (place < 0 || !method->settings)
            return FAIL(error, ERROR_INVALID_SETTING, "there is no setting %.60s: %s takes %s", full,
                        method->name, choices_listed(names, &arena));
        if (!parse_value(full, &method->settings[place], value, &out->at[place], error))
            return false;
    }
    return !method->check || method->check(out, error);
}

json_t *method_settings_show(const Method *method, const MethodSettings *settings) {
    json_t *shown = json_object();
    for (int i = 0; method->settings && method->settings[i].name; i++)
        json_object_set_new(shown, method->settings[i].name,
                            show_value(&method->settings[i], &settings->at[i]));
    return shown;
}

bool method_settings_agree(const Method *method, const MethodSettings *a, const MethodSettings *b,
                           bool words_only) {
    for (int i = 0; method->settings && method->settings[i].name; i++) {
        const SettingValue *x = &a->at[i], *y = &b->at[i];
        bool equal =
            x->value == y->value && x->count == y->count && !memcmp(x->list, y->list, sizeof x->list);
        if (!equal && !(words_only && method->settings[i].same_words))
            return false;
    }
    return true;
}

static bool parse_one(const char *name, json_t *value, Settings *settings, Error *error) {
    MethodId method = method_named(name);
    if (method < METHOD_COUNT)
        return method_settings_parse(method_at(method), value, &settings->of[method], error);
    if (strcmp(name, "methods") == 0) {
        MethodNames names = ranking_methods();
        return parse_choices(name, names.at, value, &settings->methods, error);
    }
    if (strcmp(name, "modes") == 0)
        return parse_choices(name, MODE_NAMES, value, &settings->modes, error);
    bool originals = strcmp(name, "originals") == 0;
    if (!originals && strcmp(name, "split") != 0)
        return FAIL(
            error, ERROR_INVALID_SETTING,
            "there is no setting %.60s: a collection has originals, split, methods, modes, spectral and "
            "harmonic",
            name);
    int choice;
    bool known = parse_choice(name, originals ? ORIGINALS : SPLITS, value, &choice, error);
    *(originals ? &settings->discard_originals : &settings->split_parts) = choice;
    return known;
}

bool settings_parse(json_t *given, Settings *out, Error *error) {
    *out = (Settings){.methods = METHOD_BIT(METHOD_KEYPOINTS) - 1, .modes = (1u << MODE_COUNT) - 1};
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        out->of[id] = settings_standard(method_at(id)->settings);
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value)
        if (!parse_one(name, value, out, error))
            return false;
    return true;
}

json_t *settings_show(const Settings *settings) {
    MethodNames names = ranking_methods();
    json_t *shown =
        json_pack("{ss ss so so}", "originals", ORIGINALS[settings->discard_originals], "split",
                  SPLITS[settings->split_parts], "methods", show_choices(names.at, settings->methods),
                  "modes", show_choices(MODE_NAMES, settings->modes));
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (method_at(id)->settings)
            json_object_set_new(shown, method_at(id)->name,
                                method_settings_show(method_at(id), &settings->of[id]));
    return shown;
}

MethodSet settings_signed(const Settings *settings) {
    const MethodSet NEEDED[MODE_COUNT] = {
        [MODE_SIMILAR] = settings->methods,
        [MODE_COPY] = METHOD_BIT(METHOD_VIEWS),
        [MODE_PART] = METHOD_BIT(METHOD_KEYPOINTS),
    };
    MethodSet set = 0;
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        set |= settings->modes >> mode & 1 ? NEEDED[mode] : 0;
    return set;
}
