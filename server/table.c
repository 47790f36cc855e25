#include "server/table.h"

#include <glib.h>

#include "server/terminal.h"

enum { GAP = 2 };

Table table_headed(const char *headings, Arena *arena) {
    Table table = {.arena = arena};
    g_auto(GStrv) names = g_strsplit(headings, "\t", 0);
    while (names[table.columns])
        table_text(&table, names[table.columns++]);
    return table;
}

void table_text(Table *table, const char *text) {
    *APPEND(table->arena, table->cells, table->cell_count) = printable(text ? text : "", table->arena);
}

void table_number(Table *table, const json_t *number, const char *format) {
    SCOPED_ARENA(arena);
    table_text(table,
               json_is_number(number) ? arena_printf(&arena, format, json_number_value(number)) : NULL);
}

static bool holds_numbers(const Table *table, uint32_t cell) {
    return *table->cells[cell % table->columns] == '>';
}

static const char *cell_at(const Table *table, uint32_t cell) {
    return table->cells[cell] + (cell < table->columns && holds_numbers(table, cell));
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

void table_print(const Table *table) {
    int *widths = NEW(table->arena, int, table->columns);
    for (uint32_t i = table->columns; i < table->cell_count; i++) {
        uint32_t column = i % table->columns;
        int width = *table->cells[i] ? MAX(width_of(table->cells[i]), width_of(cell_at(table, column))) : 0;
        widths[column] = MAX(widths[column], width);
    }
    int owed = 0; /* spaces, which are written only where something follows them */
    for (uint32_t i = 0; table->columns && i < table->cell_count; i++) {
        const char *text = cell_at(table, i);
        int width = widths[i % table->columns], spare = width - width_of(text);
        if (width && *text) {
            printf("%*s%s", owed + (holds_numbers(table, i) ? spare : 0), "", text);
            owed = GAP + (holds_numbers(table, i) ? 0 : spare);
        } else if (width) {
            owed += width + GAP;
        }
        if ((i + 1) % table->columns == 0) {
            putchar('\n');
            owed = 0;
        }
    }
}
