/* Learns a method's built-in vocabulary from procedural shapes. */
#include <cblas.h>
#include <err.h>
#include <stdlib.h>

#include "core/methods/training.h"
#include "tools/tool.h"

int main(int argc, char **argv) {
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: learn-words METHOD OUT.words");
    openblas_set_num_threads(1); /* the order of its sums depends on the number of threads */
    SCOPED_ARENA(arena);
    if (method_named(argv[1]) == METHOD_COUNT)
        errx(EXIT_FAILURE, "there is no method '%s'", argv[1]);
    const Method *method = method_at(method_named(argv[1]));
    MethodSettings settings = settings_standard(method->settings);
    tool_write(argv[2], method->learn_builtin ? method->learn_builtin(&arena)
                                              : learn_from_procedural(method, &settings, &arena));
}
