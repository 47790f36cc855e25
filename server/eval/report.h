/* The rows of scores.h as tables, and as curves in SVG. */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

void print_class_scores(const json_t *results);
void print_query_scores(const json_t *results, uint32_t depth);

void draw_precision_recall(const json_t *results, FILE *out);
void draw_ndcg(const json_t *results, uint32_t depth, FILE *out);
