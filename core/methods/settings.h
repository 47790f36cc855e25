/* The parameters of a method that a collection may change. A method names them in a table, and finds their
 * values at the same places. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_SETTINGS = 10, MOST_SETTING_VALUES = 12 };

typedef enum {
    SETTING_NUMBER,
    SETTING_INTEGER,
    SETTING_CHOICE,   /* the value is the choice's index */
    SETTING_INTEGERS, /* a list */
} SettingKind;

typedef struct {
    double value;
    uint32_t count; /* of a list */
    uint32_t list[MOST_SETTING_VALUES];
} SettingValue;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that reads best in a table
typedef struct {
    const char *name;
    SettingKind kind;
    SettingValue standard;
    double least, most;         /* of a number, or of each in a list */
    const char *const *choices; /* ended by NULL */
    bool same_words;            /* one vocabulary serves whatever its value, so a change learns none */
} Setting;

/* Plain data, so that it can be sent to a helper. */
typedef struct {
    SettingValue at[MOST_SETTINGS];
} MethodSettings;

/* The defaults of a table, which may be NULL. */
static inline MethodSettings settings_standard(const Setting *table) {
    MethodSettings settings = {0};
    for (int i = 0; table && table[i].name; i++)
        settings.at[i] = table[i].standard;
    return settings;
}
