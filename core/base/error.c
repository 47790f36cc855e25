#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ERROR_ROW(code, name, fault) [code] = {name, fault},
static const struct {
    const char *name;
    Fault fault;
} CODES[] = {{"none", FAULT_OURS}, ERROR_CODES(ERROR_ROW)};

void error_set(Error *error, ErrorCode code, const char *format, ...) {
    Error made = {.code = code}; /* apart, because an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}

const char *error_name(ErrorCode code) {
    return CODES[code].name;
}

ErrorCode error_named(const char *name) {
    for (ErrorCode code = 0; code < ERROR_CODE_COUNT; code++)
        if (strcmp(CODES[code].name, name) == 0)
            return code;
    return ERROR_INTERNAL;
}

Fault error_fault(ErrorCode code) {
    return CODES[code].fault;
}
