#include "server/engine_options.h"

#include <glib.h>

#include "storage/db.h"

enum { MOST_WORKERS = 1024 };

const Option POOL_OPTIONS[] = {
    {"workers", "N", NULL, "Helper processes at work at once [one for each core]"},
    {"memory", "SIZE", NULL, "Memory for all of them together [two thirds of what there is]"},
    {0},
};

const Option FOLDER_OPTIONS[] = {
    {"data", "DIR", NULL, "The data folder [" STANDARD_DATA_FOLDER "]"},
    {"disk-reserve", "SIZE", "256MB", "Free space that uploads leave on its disk"},
    {0},
};

bool is_data_folder(const char *path) {
    g_autofree char *database = g_build_filename(path, DATABASE_FILE, NULL);
    return g_file_test(database, G_FILE_TEST_EXISTS);
}

bool engine_options_read(const Invocation *invocation, EngineOptions *out) {
    const char *folder = option_text(invocation, "data");
    *out = (EngineOptions){.folder = folder ? folder : STANDARD_DATA_FOLDER, .log = {.level = LOG_WARNING}};
    return option_count(invocation, "workers", 1, MOST_WORKERS, &out->workers) &&
           option_bytes(invocation, "memory", &out->memory) &&
           option_bytes(invocation, "disk-reserve", &out->disk_reserve);
}

static void close_engine(void *engine) {
    engine_close(engine);
}

Engine *engine_kept(EngineOptions options, Arena *arena, Error *error) {
    Engine *engine = engine_open(options, error);
    arena_defer(arena, close_engine, engine);
    return engine;
}
