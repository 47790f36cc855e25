#include "server/eval/report.h"

#include <glib.h>

#include "core/base/json.h"
#include "core/rank/retrieval.h"
#include "server/table.h"
#include "server/terminal.h"

static void print_measures(const char *title, const json_t *rows, const char *key) {
    SCOPED_ARENA(arena);
    const char *headings = arena_printf(&arena, "%s\t>queries", title);
    for (int m = 0; m < RETRIEVAL_MEASURES; m++)
        headings = arena_printf(&arena, "%s\t>%s", headings, RETRIEVAL_NAMES[m]);
    Table table = table_headed(headings, &arena);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        table_text(&table, json_text_at(row, key));
        table_number(&table, json_object_get(row, "queries"), "%.0f");
        for (int m = 0; m < RETRIEVAL_MEASURES; m++)
            table_number(&table, json_object_get(row, RETRIEVAL_NAMES[m]), "%.1f");
    }
    table_print(&table);
}

/* The means come last, where a terminal leaves them in sight. */
void print_class_scores(const json_t *results) {
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *row = json_array_get(results, i);
        print_measures(json_text_at(row, "method"), json_object_get(row, "classes"), "class");
        putchar('\n');
    }
    print_measures("overall", results, "method");
}

void print_query_scores(const json_t *results, uint32_t depth) {
    SCOPED_ARENA(arena);
    Table table =
        table_headed(arena_printf(&arena, "method\tkind\t>queries\t>NDCG@%u\t>source first", depth), &arena);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *row = json_array_get(results, i);
        table_text(&table, json_text_at(row, "method"));
        table_text(&table, json_text_at(row, "kind"));
        table_number(&table, json_object_get(row, "queries"), "%.0f");
        table_number(&table, json_object_get(row, "NDCG"), "%.1f");
        table_number(&table, json_object_get(row, "source_first"), "%.1f");
    }
    table_print(&table);
}

/* In pixels. The plot is a square, with the legend to its right. */
enum { LEFT = 64, TOP = 20, SIDE = 400, BELOW = 52, LEGEND = 340, LINE = 20, TICKS = 5 };

typedef struct {
    const char *x_name, *y_name;
    double x_end;
    const char *curve; /* the member of each row with its percentages, at even steps of x up to its end */
} Chart;

static void draw_axes(Chart chart, FILE *out) {
    for (int tick = 0; tick <= TICKS; tick++) {
        int x = LEFT + SIDE * tick / TICKS, y = TOP + SIDE - SIDE * tick / TICKS;
        fprintf(out, "<path d=\"M%d %dv%dM%d %dh%d\" stroke=\"#ddd\"/>\n", x, TOP, SIDE, LEFT, y, SIDE);
        fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%g</text>\n", x, TOP + SIDE + LINE,
                chart.x_end * tick / TICKS);
        fprintf(out, "<text x=\"%d\" y=\"%d\" dx=\"-8\" dy=\"4\" text-anchor=\"end\">%g</text>\n", LEFT, y,
                (double)tick / TICKS);
    }
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", LEFT + SIDE / 2,
            TOP + SIDE + 2 * LINE, chart.x_name);
    fprintf(out, "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">%s</text>\n", LINE,
            TOP + SIDE / 2, chart.y_name);
}

static void draw_curve(const json_t *row, const json_t *curve, size_t index, FILE *out) {
    /* Okabe and Ito's colours, which the colour-blind can tell apart; after them, dashes. */
    static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000"};
    int legend_x = LEFT + SIDE + LINE, legend_y = TOP + LINE / 2 + LINE * index;
    fprintf(
        out,
        "<g fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"6 %zu\">\n<polyline points=\"",
        COLOURS[index % COUNT_OF(COLOURS)], 3 * (index / COUNT_OF(COLOURS)));
    for (size_t i = 0; i < json_array_size(curve); i++)
        fprintf(out, "%s%.1f,%.1f", i ? " " : "", LEFT + SIDE * (i + 1.0) / json_array_size(curve),
                TOP + SIDE * (1 - json_number_value(json_array_get(curve, i)) / 100));
    fprintf(out, "\"/>\n<path d=\"M%d %dh%d\"/>\n</g>\n", legend_x, legend_y, LINE);

    SCOPED_ARENA(arena);
    const char *kind = json_text_at(row, "kind");
    g_autofree char *label = g_markup_printf_escaped("%s%s%s", json_text_at(row, "method"), kind ? ", " : "",
                                                     kind ? printable(kind, &arena) : "");
    fprintf(out, "<text x=\"%d\" y=\"%d\" dx=\"8\" dy=\"4\">%s</text>\n", legend_x + LINE, legend_y, label);
}

static void draw(Chart chart, const json_t *results, FILE *out) {
    int legend_height = LINE * json_array_size(results), height = TOP + MAX(SIDE, legend_height) + BELOW;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            LEFT + SIDE + LEGEND, height);
    draw_axes(chart, out);
    for (size_t i = 0; i < json_array_size(results); i++)
        draw_curve(json_array_get(results, i), json_object_get(json_array_get(results, i), chart.curve), i,
                   out);
    fputs("</svg>\n", out);
}

void draw_precision_recall(const json_t *results, FILE *out) {
    draw((Chart){"Recall", "Precision", 1, "precision"}, results, out);
}

void draw_ndcg(const json_t *results, uint32_t depth, FILE *out) {
    draw((Chart){"Rank", "NDCG", depth, "curve"}, results, out);
}
