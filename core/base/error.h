/* The one way to report an error, from a reader up to the HTTP reply. */
#pragma once

#include <stdbool.h>

/* Whose fault an error is, and whether trying again can help. */
typedef enum {
    FAULT_REQUEST,     /* the request is malformed */
    FAULT_CONTENT,     /* the request is fine, but its file is not */
    FAULT_UNSUPPORTED, /* the file is of a kind that we do not read */
    FAULT_TOO_LARGE,
    FAULT_UNKNOWN_CALLER,
    FAULT_FORBIDDEN,
    FAULT_NOT_FOUND,
    FAULT_WRONG_VERB,
    FAULT_CONFLICT,
    FAULT_TOO_FAST,
    FAULT_UNAVAILABLE, /* it may work later */
    FAULT_OURS,
} Fault;

/* Clients match on these names: add to them, and change none. */
#define ERROR_CODES(X)                                                \
    X(ERROR_INTERNAL, "internal", FAULT_OURS)                         \
    X(ERROR_STORAGE, "storage_failed", FAULT_OURS)                    \
    X(ERROR_FOLDER_IN_USE, "data_folder_in_use", FAULT_CONFLICT)      \
    X(ERROR_DISK_FULL, "disk_full", FAULT_UNAVAILABLE)                \
    X(ERROR_OVERLOADED, "overloaded", FAULT_UNAVAILABLE)              \
    X(ERROR_SHUTTING_DOWN, "shutting_down", FAULT_UNAVAILABLE)        \
    X(ERROR_RATE_LIMITED, "rate_limited", FAULT_TOO_FAST)             \
    X(ERROR_INVALID_REQUEST, "invalid_request", FAULT_REQUEST)        \
    X(ERROR_INVALID_PARAMETER, "invalid_parameter", FAULT_REQUEST)    \
    X(ERROR_UNKNOWN_PARAMETER, "unknown_parameter", FAULT_REQUEST)    \
    X(ERROR_INVALID_ID, "invalid_id", FAULT_REQUEST)                  \
    X(ERROR_INVALID_FILTER, "invalid_filter", FAULT_REQUEST)          \
    X(ERROR_INVALID_SETTING, "invalid_setting", FAULT_REQUEST)        \
    X(ERROR_BODY_TOO_LARGE, "body_too_large", FAULT_TOO_LARGE)        \
    X(ERROR_UNAUTHORIZED, "unauthorized", FAULT_UNKNOWN_CALLER)       \
    X(ERROR_FORBIDDEN, "forbidden", FAULT_FORBIDDEN)                  \
    X(ERROR_NO_ROUTE, "route_not_found", FAULT_NOT_FOUND)             \
    X(ERROR_NO_COLLECTION, "collection_not_found", FAULT_NOT_FOUND)   \
    X(ERROR_NO_SHAPE, "shape_not_found", FAULT_NOT_FOUND)             \
    X(ERROR_NO_FILE, "file_not_kept", FAULT_NOT_FOUND)                \
    X(ERROR_NO_TASK, "task_not_found", FAULT_NOT_FOUND)               \
    X(ERROR_NO_GROUP, "group_not_found", FAULT_NOT_FOUND)             \
    X(ERROR_NO_KEY, "key_not_found", FAULT_NOT_FOUND)                 \
    X(ERROR_WRONG_VERB, "method_not_allowed", FAULT_WRONG_VERB)       \
    X(ERROR_TOO_FEW_SHAPES, "too_few_shapes", FAULT_CONFLICT)         \
    X(ERROR_DISABLED, "disabled_in_collection", FAULT_CONFLICT)       \
    X(ERROR_CANCELED, "canceled", FAULT_CONFLICT)                     \
    X(ERROR_OUT_OF_MEMORY, "memory_limit", FAULT_TOO_LARGE)           \
    X(ERROR_TIME_LIMIT, "time_limit", FAULT_CONTENT)                  \
    X(ERROR_HELPER_DIED, "helper_died", FAULT_CONTENT)                \
    X(ERROR_MESH_EMPTY, "mesh_empty", FAULT_CONTENT)                  \
    X(ERROR_MESH_TRUNCATED, "mesh_truncated", FAULT_CONTENT)          \
    X(ERROR_MESH_INVALID, "mesh_invalid", FAULT_CONTENT)              \
    X(ERROR_MESH_NO_SURFACE, "mesh_no_surface", FAULT_CONTENT)        \
    X(ERROR_MESH_INCOMPLETE, "mesh_needs_other_files", FAULT_CONTENT) \
    X(ERROR_MESH_TOO_LARGE, "mesh_too_large", FAULT_TOO_LARGE)        \
    X(ERROR_NOT_A_MESH, "not_a_mesh", FAULT_UNSUPPORTED)              \
    X(ERROR_UNSUPPORTED, "format_unsupported", FAULT_UNSUPPORTED)

#define ERROR_ENUMERATOR(code, name, fault) code,
typedef enum { ERROR_NONE, ERROR_CODES(ERROR_ENUMERATOR) ERROR_CODE_COUNT } ErrorCode;

/* Plain data, so that it can be copied between threads and processes. */
typedef struct {
    ErrorCode code;
    char message[400]; /* names the cause; may quote a file's bytes, so it need not be UTF-8 */
} Error;

__attribute__((format(printf, 3, 4))) void error_set(Error *error, ErrorCode code, const char *format, ...);

/* Sets the error and is false, for `return FAIL(error, code, "…")`. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

const char *error_name(ErrorCode code);
ErrorCode error_named(const char *name); /* ERROR_INTERNAL for a name that is not ours */
Fault error_fault(ErrorCode code);
