#include "server/import/estimate.h"

/* Rather on the safe side. */
enum {
    BYTES_FOR_METHOD = 16000,
    FILE_TO_MESH = 4,      /* a file is at least this much larger than its working mesh, */
    LARGEST_MESH = 600000, /* which is simplified past some size */
    ARCHIVE_EXPANSION = 3,
    TYPICAL_ENTRY = 1000000,
};

Estimate estimate_disk(const Scan *scan, const Settings *settings, uint32_t in_flight) {
    Estimate estimate = {0};
    uint64_t signatures = BYTES_FOR_METHOD * (uint64_t)__builtin_popcount(settings_signed(settings));
    uint64_t largest = 0, unpacked = 0;
    for (uint32_t i = 0; i < scan->file_count; i++) {
        const File *file = scan->files[i];
        if (action_for(file) != ACTION_ADD && action_for(file) != ACTION_REPLACE)
            continue;
        bool archive = file->kind == KIND_ARCHIVE;
        uint64_t bytes = file->bytes * (archive ? ARCHIVE_EXPANSION : 1),
                 shapes = archive ? 1 + bytes / TYPICAL_ENTRY : 1;
        estimate.files++;
        estimate.sent += file->bytes;
        estimate.kept += (settings->discard_originals ? 0 : bytes) + shapes * signatures +
                         MIN(bytes / FILE_TO_MESH, shapes * LARGEST_MESH);
        uint64_t passing = (archive ? file->bytes : 0) + (settings->discard_originals ? bytes : 0);
        unpacked += passing;
        largest = MAX(largest, passing);
    }
    /* One file that dwarfs the others is there only once. */
    estimate.passing = estimate.files ? MIN(unpacked, largest + in_flight * (unpacked / estimate.files)) : 0;
    return estimate;
}
