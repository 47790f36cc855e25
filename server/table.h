/* Tables on standard output, for people. Users' text stays text. */
#pragma once

#include "core/base/json.h"

typedef struct {
    Arena *arena;
    const char **cells; /* row by row, the headings first */
    uint32_t cell_count, columns;
} Table;

/* `headings` has tabs between them. A column whose heading starts with '>' holds numbers. */
Table table_headed(const char *headings, Arena *arena);

/* These add the next cell. NULL, and what is no number, leave it empty. */
void table_text(Table *table, const char *text);
void table_number(Table *table, const json_t *number, const char *format); /* a format for a double */

/* Leaves out the columns in which all cells are empty. */
void table_print(const Table *table);
