#include "tools/tool.h"

#include <err.h>
#include <glib.h>
#include <stdlib.h>

void tool_write(const char *path, Bytes content) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        err(EXIT_FAILURE, "cannot create %s", folder);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, (const char *)content.data, content.size, G_FILE_SET_CONTENTS_NONE,
                                  0666, &error))
        errx(EXIT_FAILURE, "%s", error->message);
}

uint32_t tool_number(const char *text) {
    guint64 number;
    GError *error = NULL;
    if (!g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &number, &error))
        errx(EXIT_FAILURE, "%s", error->message);
    return number;
}
