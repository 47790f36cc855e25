/* Cells of CSV (RFC 4180) that no spreadsheet takes for a formula. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Takes an integer or a string. */
void csv_append(GString *csv, const json_t *value);
