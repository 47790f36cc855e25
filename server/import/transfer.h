/* Carrying out a plan. Each request leaves the collection in a state from which the next import goes on, and
 * removals come last. */
#pragma once

#include "server/import/plan.h"
#include "server/import/report.h"

typedef struct {
    const Client *client;
    const Plan *plan;
    Report *report;
    const char *metadata; /* optional: JSON, for the shapes that are added */
    uint32_t in_flight;
} Transfer;

/* Fails where the server does, and not for what is wrong with one file. */
bool transfer_run(const Transfer *transfer);

/* Only reports what it would do. An archive counts as one file. */
void transfer_rehearse(const Transfer *transfer);
