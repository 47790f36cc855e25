#include <glib.h>

#include "api/routes.h"
#include "engine/settings.h"

static const double STANDARD_WAIT = 30, LONGEST_WAIT = 3600;

const char *const UNIT_NAMES[] = {"mm", "cm", "m", "in", NULL};
static const double MILLIMETRES[] = {1, 10, 1000, 25.4};

bool parameter_add(Request *request, const char *name, const char *value) {
    g_auto(GStrv) names = route_parameters(request->route);
    if (!g_strv_contains((const char *const *)names, name))
        return FAIL(&request->error, ERROR_UNKNOWN_PARAMETER,
                    "there is no parameter \"%.60s\" here: this route takes %s", name,
                    choices_listed((const char *const *)names, &request->arena));
    if (parameter(request, name))
        return FAIL(&request->error, ERROR_INVALID_PARAMETER, "the parameter %s is given twice", name);
    return json_object_set_new(request->parameters, name, json_string(value)) == 0 ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER,
                "the parameter %s is not percent-encoded UTF-8 text", name);
}

static bool read_number(const char *text, double least, double most, double *out) {
    char *end;
    *out = g_ascii_strtod(text, &end);
    return end != text && !*end && *out >= least && *out <= most;
}

bool parameter_number(Request *request, const char *name, double least, double most, double *out) {
    const char *text = parameter(request, name);
    return !text || read_number(text, least, most, out) ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER,
                "%s takes a number from %g to %g, and not \"%.40s\"", name, least, most, text);
}

bool parameter_count(Request *request, const char *name, uint32_t least, uint32_t most, uint32_t *out) {
    const char *text = parameter(request, name);
    guint64 count = *out;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
        return FAIL(&request->error, ERROR_INVALID_PARAMETER,
                    "%s takes a whole number from %u to %u, and not \"%.40s\"", name, least, most, text);
    *out = count;
    return true;
}

bool parameter_choice(Request *request, const char *name, const char *const *choices, int *out) {
    const char *text = parameter(request, name);
    return !text || (*out = choice_named(choices, text)) >= 0 ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER, "%s takes %s, and not \"%.40s\"", name,
                choices_listed(choices, &request->arena), text);
}

bool parameter_filter(Request *request, const Filter **out) {
    const char *text = parameter(request, "filter");
    return !text || !*text || (*out = filter_parse(text, &request->arena, &request->error));
}

bool parameter_cursor(Request *request, int64_t *out) {
    const char *text = parameter(request, "cursor");
    return !text || !*text || g_ascii_string_to_signed(text, 10, 0, INT64_MAX - 1, out, NULL) ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER, "cursor takes the \"next\" of an earlier page");
}

bool parameter_unit(Request *request, double *out) {
    int choice = -1;
    bool fine = parameter_choice(request, "units", UNIT_NAMES, &choice);
    if (choice >= 0)
        *out = MILLIMETRES[choice];
    return fine;
}

bool parameter_wait(Request *request, double *out) {
    *out = STANDARD_WAIT;
    return parameter_number(request, "wait", 0, LONGEST_WAIT, out);
}
