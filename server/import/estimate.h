/* How much of the server's disk an import will take. */
#pragma once

#include "engine/settings.h"
#include "server/import/plan.h"

typedef struct {
    uint32_t files; /* that are sent */
    uint64_t sent;
    uint64_t kept;
    uint64_t passing; /* more, while the largest uploads wait for their turn */
} Estimate;

Estimate estimate_disk(const Scan *scan, const Settings *settings, uint32_t in_flight);
