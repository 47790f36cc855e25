/* The log: one line an event, on standard error. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_OFF } LogLevel;

typedef struct {
    LogLevel level; /* the least that is written */
    bool json;
} Log;

/* Indexed by LogLevel, and ended by NULL. */
extern const char *const LOG_LEVEL_NAMES[];

/* Takes `fields`, an object or NULL. Users' text belongs there, where it is escaped, and never in `message`.
 */
void log_event(Log log, LogLevel level, const char *message, json_t *fields);
