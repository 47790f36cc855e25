#include "tests/unit/signed.h"

#include "tests/unit/machine_parts.h"

Mesh mesh_displaced(const Mesh *mesh, float scale, uint64_t seed, Arena *arena) {
    return part_moved(&(Model){.mesh = *mesh}, part_random_pose(seed, scale), arena).mesh;
}

Signatures signed_by(MethodSet methods, const Mesh *mesh, Arena *arena) {
    Signatures signatures = {0};
    for (MethodId id = 0; id < METHOD_COUNT; id++) {
        if (!(methods & METHOD_BIT(id)))
            continue;
        const Method *method = method_at(id);
        MethodSettings settings = settings_standard(method->settings);
        const void *loaded = method->load(method->builtin(), &settings, arena);
        signatures.of[id] = method_sign(method, mesh, loaded, &settings, arena);
    }
    return signatures;
}
