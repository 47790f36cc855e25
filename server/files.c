#include "server/files.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>

#include "api/input.h"
#include "storage/folders.h"

int plain_file_open(const char *path, Arena *arena, Error *error) {
    struct stat status;
    int fd = fd_kept(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), arena); /* or a pipe would keep us */
    if (fd < 0 || fstat(fd, &status) != 0)
        error_set(error, ERROR_NO_FILE, "cannot read %s: %m", path);
    else if (!S_ISREG(status.st_mode))
        error_set(error, ERROR_NO_FILE, "%s is not a plain file", path);
    else
        return fd;
    return -1;
}

static char *with_plain_line_ends(char *text) {
    char *end = text;
    for (const char *c = text; *c; c++)
        if (c[0] != '\r' || c[1] != '\n')
            *end++ = *c == '\r' ? '\n' : *c;
    *end = '\0';
    return text;
}

char *text_file_read(const char *path, Arena *arena, Error *error) {
    g_autofree char *content = NULL;
    g_autoptr(GError) failure = NULL;
    size_t size;
    if (!g_file_get_contents(path, &content, &size, &failure)) {
        error_set(error, ERROR_NO_FILE, "%s", failure->message);
        return NULL;
    }
    char *text = input_text(bytes_of(content, size), path, ERROR_INVALID_SETTING, arena, error);
    return text ? with_plain_line_ends(text) : NULL;
}

static void remove_folder(void *path) {
    folder_remove(path);
}

const char *scratch_folder_new(Arena *arena, Error *error) {
    char *folder = arena_printf(arena, "%s/shapeseek-XXXXXX", g_get_tmp_dir());
    if (!mkdtemp(folder)) {
        error_set(error, ERROR_STORAGE, "cannot make a folder in %s: %m", g_get_tmp_dir());
        return NULL;
    }
    arena_defer(arena, remove_folder, folder);
    return folder;
}
