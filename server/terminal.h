/* Writing to a terminal. */
#pragma once

#include "core/base/json.h"

/* Any bytes as text that a terminal only shows: what is a control code, or not UTF-8, is written as an
 * escape. */
const char *printable(const char *text, Arena *arena);

/* One line on standard output, in which the control codes that JSON lets pass are escaped too. */
void print_json(const json_t *value);
void print_json_error(const Error *error);

#define ERASE_LINE "\r\033[K"

/* Whether `fd` is a terminal on which a line can be drawn over. */
bool terminal_is_live(int fd);

/* 80 where `fd` is no terminal. */
int terminal_columns(int fd);

/* "0.4 s", "3 min 20 s", "2 h 05 min" */
const char *shown_time(double seconds, Arena *arena);

/* "512 B", "15.2 MB" */
const char *shown_bytes(uint64_t bytes, Arena *arena);

/* "shapeseek: SUBJECT: MESSAGE" on standard error, over a progress bar if there is one. The subject may be
 * NULL. */
void complain(const char *subject, const char *message);
