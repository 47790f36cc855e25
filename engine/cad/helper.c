#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/formats/cad.h"
#include "core/formats/limits.h"
#include "core/formats/unpack.h"
#include "engine/cad/cad.h"
#include "engine/cad/confine.h"
#include "engine/pool/helper.h"
#include "storage/folders.h"

#define SCRIPT "convert.tcl"

Bytes embedded_convert_tcl(void);

static const char PROGRAM[] = OCCT_DRAW; /* empty in a build without it */

static bool write_file(const char *name, Bytes content, Error *error) {
    FILE *file = fopen(name, "we");
    bool written = file && fwrite(content.data, 1, content.size, file) == content.size;
    return (file && fclose(file) == 0 && written) ||
           FAIL(error, ERROR_STORAGE, "cannot write a file for Open CASCADE: %m");
}

/* Returns only on failure. */
static bool become_occt(__attribute__((unused)) void *context, Arena *arena, Error *error) {
    if (access(PROGRAM, X_OK) != 0)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "STEP and IGES need Open CASCADE: install occt-draw and libocct-draw-dev, and build with "
                    "-Docct=enabled");
    size_t size = fd_size(STDIN_FILENO);
    Bytes file = bytes_of(mmap(NULL, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0), size);
    if (file.data == MAP_FAILED)
        return FAIL(error, ERROR_STORAGE, "cannot map the upload: %m");
    const char *name = arena_printf(arena, "%08x%08x.cad", g_random_int(),
                                    g_random_int()); /* so that it cannot name itself */

    bool has_walls = confine_files(PROGRAM);
    if (!confine_calls(PROGRAM))
        return FAIL(error, ERROR_INTERNAL,
                    "cannot confine Open CASCADE: the kernel or the container refuses seccomp");
    if (is_compressed(file) && !unpack_file(file, arena, &file, error))
        return false;
    const char *format = cad_format(file);
    if (g_strcmp0(format, "step") == 0 && !step_check(file = step_normalised(file, arena), arena, error))
        return false;
    if (!write_file(name, file, error) || !write_file(SCRIPT, embedded_convert_tcl(), error))
        return false;

    char *environment[] = {arena_printf(arena, "INPUT=%s", name),
                           arena_printf(arena, "FORMAT=%s", format ? format : ""),
                           arena_printf(arena, "HAS_WALLS=%d", has_walls),
                           "OUTPUT=" CAD_OUTPUT,
                           "FAILURE=" CAD_FAILURE,
                           "HOME=.",
                           "LC_CTYPE=C.UTF-8",
                           NULL};
    execve(PROGRAM, (char *[]){(char *)PROGRAM, "-b", "-f", SCRIPT, NULL}, environment);
    return FAIL(error, ERROR_INTERNAL, "cannot start %s: %m", PROGRAM);
}

void cad_helper_main(void) {
    helper_step_back();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_FILE_BYTES, MOST_FILE_BYTES});
    dup2(STDOUT_FILENO, STDERR_FILENO); /* to nowhere: it quotes the file, which has no place in our log */
    Arena arena = {0};
    Error error = {0};
    arena_try(&arena, become_occt, NULL, &error);
    const char *text = arena_printf(&arena, "%s %s", error_name(error.code), error.message);
    _exit(!write_file(CAD_FAILURE, bytes_of(text, strlen(text)), &error));
}
