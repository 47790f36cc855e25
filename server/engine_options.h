/* The settings of an engine, for every command that opens one. */
#pragma once

#include "engine/engine.h"
#include "server/command.h"

#define STANDARD_DATA_FOLDER "data"
#define STANDARD_ADDRESS "127.0.0.1:7373"

/* --workers and --memory */
extern const Option POOL_OPTIONS[];

/* --data and --disk-reserve */
extern const Option FOLDER_OPTIONS[];

bool is_data_folder(const char *path);

/* From those of the two groups that the command has. It logs warnings and errors, as text. */
bool engine_options_read(const Invocation *invocation, EngineOptions *out);

/* An engine that is closed with the arena. NULL on failure. */
Engine *engine_kept(EngineOptions options, Arena *arena, Error *error);
