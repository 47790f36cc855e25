/* Groups of duplicates as CSV (RFC 4180), in which no spreadsheet takes a cell for a formula. */
#pragma once

#include "core/base/json.h"

typedef const char *TextFilter(const char *text, Arena *arena);

/* A row for each shape: its group's id and relation, and then its `members`, a list that ends with NULL.
 * Related shapes are left out, so that nobody deletes one by this list. Each text first passes `filter`,
 * which is optional. */
const char *csv_of_groups(const json_t *groups, const char *const *members, TextFilter *filter, Arena *arena);
