#include "base/workspace.h"

#include "base/maths.h"
#include "base/process.h"

#include <inttypes.h>

/* Past the default, more memory gains nothing: the system's file cache holds what is spilled. */
#define DEFAULT_BYTES ((uint64_t)3 << 29)
#define PROGRAM_BYTES ((uint64_t)20 << 20) /* code, libraries and stacks */

/* Shares of the rest, in sixteenths. What remains is for the tables that find the blobs, and for the heap's slack. */
enum {
    WORKING_SHARE = 8,
    SCRATCH_SHARE = 2,
    RESULTS_SHARE = 1,
    SHARES = 16,
    MIN_LIMIT_MIB = 64,
};

ScreeResult workspace_create(const WorkspaceDesc *desc, Workspace *out) {
    *out = (Workspace){.limit_bytes = desc->memory_bytes};
    if (desc->memory_bytes && desc->memory_bytes >> 20 < MIN_LIMIT_MIB)
        return FAIL(SCREE_ERROR_LIMIT, "cooking needs a memory limit of at least %d MiB", MIN_LIMIT_MIB);
    uint64_t bytes = desc->memory_bytes;
    if (!bytes)
        bytes = CLAMP(process_memory_limit() / 2, (uint64_t)MIN_LIMIT_MIB << 20, DEFAULT_BYTES);
    uint64_t share = (bytes - PROGRAM_BYTES) / SHARES;
    out->working_bytes = WORKING_SHARE * share;
    TRY(jobs_share_or_create(desc->jobs, desc->threads, &out->jobs));
    TRY(spill_create(desc->folder, SCRATCH_SHARE * share, &out->scratch));
    return spill_create(desc->folder, RESULTS_SHARE * share, &out->results);
}

void workspace_free(Workspace *workspace) {
    spill_destroy(workspace->scratch);
    spill_destroy(workspace->results);
    jobs_destroy(workspace->jobs);
    *workspace = (Workspace){0};
}

ScreeResult workspace_require(const Workspace *workspace, uint64_t bytes, const char *what) {
    if (!workspace->limit_bytes || bytes <= workspace->working_bytes)
        return SCREE_OK;
    uint64_t needed = DIVIDE_UP(bytes, WORKING_SHARE) * SHARES + PROGRAM_BYTES;
    return FAIL(SCREE_ERROR_LIMIT, "%s needs a memory limit of at least %" PRIu64 " MiB, and it is %" PRIu64, what,
                DIVIDE_UP(needed, 1U << 20), workspace->limit_bytes >> 20);
}

uint32_t workspace_lanes(const Workspace *workspace, uint64_t shared_bytes, uint64_t bytes_each) {
    uint64_t left = workspace->working_bytes - MIN(shared_bytes, workspace->working_bytes);
    return (uint32_t)CLAMP(left / MAX(bytes_each, 1), 1, jobs_thread_count(workspace->jobs));
}
