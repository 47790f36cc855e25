#include "engine/cad/cad.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/pool/process.h"
#include "storage/folders.h"

typedef struct {
    Ticket ticket;
    int input, output;
    Arena *arena;
} Conversion;

static int open_result(const char *folder, const char *name, Arena *arena) {
    return fd_kept(open(arena_printf(arena, "%s/%s", folder, name), O_RDONLY | O_NOFOLLOW | O_CLOEXEC),
                   arena);
}

static bool collect(Conversion *conversion, const char *folder, Error *error) {
    char text[sizeof error->message] = {0};
    int failure = open_result(folder, CAD_FAILURE, conversion->arena);
    char *space = failure >= 0 && read(failure, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    if (space) {
        *space = '\0';
        return FAIL(error, error_named(text), "%s", space + 1);
    }
    conversion->output = open_result(folder, CAD_OUTPUT, conversion->arena);
    return conversion->output >= 0 || FAIL(error, ERROR_HELPER_DIED, "Open CASCADE ended without a result");
}

static bool convert(void *context, Allowance allowance, Error *error) {
    Conversion *conversion = context;
    char *folder =
        arena_printf(conversion->arena, "%s/cad-XXXXXX", pool_options(conversion->ticket.pool)->scratch);
    if (!mkdtemp(folder))
        return FAIL(error, ERROR_STORAGE, "cannot make a folder for Open CASCADE: %m");
    bool done = process_run_alone(CAD_HELPER_COMMAND, conversion->input, folder, allowance.memory,
                                  conversion->ticket.cancel, error) &&
                collect(conversion, folder, error);
    folder_remove(folder);
    return done;
}

int cad_convert(Ticket ticket, int fd, Arena *arena, Error *error) {
    Conversion conversion = {ticket, fd, -1, arena};
    return pool_run_outside(ticket, fd_size(fd), convert, &conversion, error) ? conversion.output : -1;
}
