/* Learns a method's built-in vocabulary from procedural shapes. */
#include <cblas.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "core/methods/training.h"
#include "tools/tool.h"

static const Method *method_named(const char *name) {
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (method_at(id) && strcmp(method_at(id)->name, name) == 0)
            return method_at(id);
    errx(EXIT_FAILURE, "there is no method '%s'", name);
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: learn-words METHOD OUT.words");
    openblas_set_num_threads(1); /* the order of its sums depends on the number of threads */
    SCOPED_ARENA(arena);
    const Method *method = method_named(argv[1]);
    MethodSettings settings = settings_standard(method->settings);
    tool_write(argv[2], method->learn_builtin ? method->learn_builtin(&arena)
                                              : learn_from_procedural(method, &settings, &arena));
}
