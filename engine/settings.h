/* A collection's settings. */
#pragma once

#include "core/methods/method.h"

typedef enum { MODE_SIMILAR, MODE_COPY, MODE_PART, MODE_COUNT } Mode;

/* Indexed by Mode, and ended by NULL. */
extern const char *const MODE_NAMES[];

typedef struct {
    bool discard_originals;
    bool split_parts;
    MethodSet methods; /* those that `mode=similar` offers */
    uint32_t modes;    /* a bit for each */
    MethodSettings of[METHOD_COUNT];
} Settings;

/* `given` holds what differs from the defaults, and may be NULL. */
bool settings_parse(json_t *given, Settings *out, Error *error);

/* A new object with every setting. */
json_t *settings_show(const Settings *settings);

/* The methods whose signatures a collection with these settings keeps. */
MethodSet settings_signed(const Settings *settings);

bool method_settings_parse(const Method *method, json_t *given, MethodSettings *out, Error *error);
json_t *method_settings_show(const Method *method, const MethodSettings *settings);

/* Whether they are equal or, with `words_only`, whether one vocabulary serves both. */
bool method_settings_agree(const Method *method, const MethodSettings *a, const MethodSettings *b,
                           bool words_only);

/* The place of `name`, which may be NULL, in a list that ends with NULL; or -1. */
int choice_named(const char *const *choices, const char *name);

/* The choices as prose: "a, b or c". */
const char *choices_listed(const char *const *choices, Arena *arena);
