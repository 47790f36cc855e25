#include "core/formats/warnings.h"

#include "core/formats/limits.h"

void reading_warn(Reading *reading, const char *warning, Arena *arena) {
    reading->warning = reading->warning ? arena_printf(arena, "%s; %s", reading->warning, warning) : warning;
}

void reading_add_missing(Reading *reading, const char *name, Arena *arena) {
    if (reading->missing_count < MOST_PARTS)
        *APPEND(arena, reading->missing, reading->missing_count) =
            arena_printf(arena, "%.*s", MOST_PATH_BYTES, name);
}

void reading_warn_of_missing(Reading *reading, Arena *arena) {
    enum { MOST_NAMED = 3 };
    if (!reading->missing_count)
        return;
    const char *text = "parts that live in other files are missing:";
    for (uint32_t m = 0; m < reading->missing_count && m < MOST_NAMED; m++)
        text = arena_printf(arena, "%s%s %.80s", text, m ? "," : "", reading->missing[m]);
    if (reading->missing_count > MOST_NAMED)
        text = arena_printf(arena, "%s and %u more", text, reading->missing_count - MOST_NAMED);
    reading_warn(reading, text, arena);
}
