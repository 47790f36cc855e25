/* Backing up, restoring and checking. A server may be using the data folder all the while, but for a restore.
 */
#pragma once

#include "storage/store.h"

typedef struct {
    /* Told of each fault that does not stop the work, such as a damaged file. */
    void (*report)(void *context, const char *problem);
    void *context;
    uint64_t shapes, files, copied, problems; /* counted on the way */
} Survey;

/* Makes `backup` a copy of the data folder at one moment. It copies only the files that it lacks, and holds
 * the earlier backup, whole, until the new one is. It refuses to replace the backup of another data folder.
 */
bool store_backup(const char *folder, const char *backup, Survey *survey, Error *error);

/* Only into a folder that is new, or has nothing but its files left. */
bool store_restore(const char *backup, const char *folder, Survey *survey, Error *error);

/* Reads all of a data folder or a backup. It fails only where it cannot: see `problems`. */
bool store_check(const char *folder, Survey *survey, Error *error);

/* For storage/ alone. */
void survey_report(Survey *survey, const char *problem);
