#include "storage/filter_sql.h"

#include "storage/attributes.h"

typedef struct {
    GString *text;
    Value *values;
    uint32_t value_count;
    Arena *arena;
} Sql;

static void add(Sql *sql, const char *text) {
    g_string_append(sql->text, text);
}

static void add_value(Sql *sql, const char *before, Value value) {
    *APPEND(sql->arena, sql->values, sql->value_count) = value;
    g_string_append_printf(sql->text, "%s?%u", before, sql->value_count);
}

static bool as_number(const Filter *test, const Literal *literal) {
    return literal->is_number && (test->field_kind == FIELD_NUMBER || test->field_kind == FIELD_ATTRIBUTE);
}

static Value value_of(const Filter *test, const Literal *literal) {
    if (!as_number(test, literal))
        return TEXT(literal->text);
    /* The numbers in memory are doubles, and both ways must agree. */
    bool exact = literal->is_integer && test->field_kind == FIELD_ATTRIBUTE;
    return exact ? INT(literal->integer) : REAL(literal->number);
}

static void add_list(Sql *sql, const Filter *test) {
    add(sql, " IN (");
    for (uint32_t i = 0; i < test->value_count; i++) {
        const Literal *literal = &test->values[i];
        add_value(sql, i ? ", " : "", value_of(test, literal));
        if (test->field_kind == FIELD_ATTRIBUTE && literal->is_number)
            add_value(sql, ", ", TEXT(literal->text));
    }
    add(sql, ")");
}

/* SQLite sorts numbers before text, and text before blobs. A range must end with its own kind. */
static void add_range(Sql *sql, const Filter *test, const char *column) {
    const Literal *first = &test->values[0];
    bool number = as_number(test, first);
    if (test->kind == FILTER_BETWEEN) {
        bool numbers = number && as_number(test, first + 1);
        add_value(sql, " BETWEEN ", numbers ? value_of(test, first) : TEXT(first[0].text));
        add_value(sql, " AND ", numbers ? value_of(test, first + 1) : TEXT(first[1].text));
    } else if (test->kind == FILTER_LESS || test->kind == FILTER_AT_MOST) {
        add_value(sql, test->kind == FILTER_LESS ? " < " : " <= ", value_of(test, first));
        if (!number)
            g_string_append_printf(sql->text, " AND %s >= ''", column);
    } else {
        add_value(sql, test->kind == FILTER_MORE ? " > " : " >= ", value_of(test, first));
        g_string_append_printf(sql->text, " AND %s < %s", column, number ? "''" : "x''");
    }
}

static void add_comparison(Sql *sql, const Filter *test, const char *column) {
    if (test->kind == FILTER_CONTAINS) {
        g_string_append_printf(sql->text, "typeof(%s) = 'text' AND instr(lower(%s)", column, column);
        add_value(sql, ", lower(", TEXT(test->values[0].text));
        add(sql, "))");
        return;
    }
    add(sql, column);
    switch (test->kind) {
    case FILTER_IN: return add_list(sql, test);
    case FILTER_STARTS_WITH: /* no byte of UTF-8 is as high as 0xff */
        add_value(sql, " BETWEEN ", TEXT(test->values[0].text));
        return add_value(sql, " AND ", TEXT(arena_printf(sql->arena, "%s\xff", test->values[0].text)));
    case FILTER_EXISTS: return add(sql, " IS NOT NULL");
    case FILTER_NULL: return add(sql, " = " SQL_NULL);
    case FILTER_EMPTY: return add(sql, " IN ('', " SQL_EMPTY ")");
    default: return add_range(sql, test, column);
    }
}

static void add_attribute_test(Sql *sql, const Filter *test) {
    add_value(sql, "path = ", TEXT(test->field));
    add(sql, " AND ");
    add_comparison(sql, test, "value");
}

static void add_condition(Sql *sql, const Filter *filter) {
    add(sql, "(");
    if (filter->first) {
        for (const Filter *operand = filter->first; operand; operand = operand->next) {
            add_condition(sql, operand);
            if (operand->next)
                add(sql, filter->kind == FILTER_OR ? " OR " : " AND ");
        }
        if (filter->kind == FILTER_NOT)
            add(sql, " IS NOT TRUE"); /* unlike NOT, true of a shape that lacks the value */
    } else if (filter->field_kind == FIELD_ATTRIBUTE) {
        add(sql, "EXISTS (SELECT 1 FROM attributes WHERE shape = row AND ");
        add_attribute_test(sql, filter);
        add(sql, ")");
    } else {
        add_comparison(sql, filter, filter->field);
    }
    add(sql, ")");
}

Rows filter_query(Db *db, FilterQuery query, const Filter *filter, Arena *arena) {
    g_autoptr(GString) text = g_string_new("");
    Sql sql = {.text = text, .arena = arena};
    add_value(&sql, "WITH given AS (SELECT ", query.first);
    add_value(&sql, ", ", query.second);
    add(&sql, ") ");
    add(&sql, query.before);
    (query.on_attributes ? add_attribute_test : add_condition)(&sql, filter);
    add(&sql, query.after);
    *APPEND(arena, sql.values, sql.value_count) = (Value){0};
    return db_query_once(db, text->str, sql.values);
}

bool filter_passes(Db *db, const Filter *filter, int64_t row) {
    SCOPED_ARENA(arena);
    FilterQuery query = {"SELECT 1 FROM shapes WHERE row = ?1 AND ", "", INT(row), INT(0), false};
    return !filter || rows_integer(filter_query(db, query, filter, &arena));
}

RowList filter_changed_rows(Db *db, const Filter *filter, int64_t collection, int64_t serial, Arena *arena) {
    FilterQuery query = {"SELECT iif(",
                         ", row, -row) FROM shapes "
                         "WHERE row IN (SELECT shape FROM changes WHERE serial > ?2 AND collection = ?1)",
                         INT(collection), INT(serial), false};
    return rows_list(filter_query(db, query, filter, arena), arena);
}
