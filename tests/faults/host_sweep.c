#include "host_sweep.h"

#include "asset/compress.h"
#include "support/heap.h"

#include <inttypes.h>
#include <stdlib.h>

#define FAIL_ROUND(sweep, format, ...)                                                                                 \
    fail_msg("with allocation %" PRIu64 " of %" PRIu64 " failing: " format, (sweep)->failing, (sweep)->allocations,    \
             __VA_ARGS__)

bool host_sweep_is_thorough(void) {
    return getenv("SCREE_TEST_THOROUGH") != NULL;
}

static bool choose_next(HostSweep *sweep) {
    if (sweep->samples) {
        sweep->failing = 1 + random_below(&sweep->random, (uint32_t)sweep->allocations);
        return sweep->round <= sweep->samples;
    }
    sweep->stays_full = sweep->failing && !sweep->stays_full && host_sweep_is_thorough();
    sweep->failing += !sweep->stays_full;
    return sweep->failing <= sweep->allocations;
}

bool host_sweep_next(HostSweep *sweep) {
    int64_t leaked = live_block_count - sweep->live_blocks;
    if (sweep->failing && !sweep->samples && leaked > 0) /* the first round fills the C library's caches */
        FAIL_ROUND(sweep, "%" PRId64 " blocks leaked", leaked);
    sweep->live_blocks = live_block_count;
    if (!sweep->round || choose_next(sweep)) {
        sweep->round++;
        return true;
    }
    print_message("%" PRIu64 " allocations, %u rounds, %u errors\n", sweep->allocations, sweep->round, sweep->errors);
    assert_true(sweep->errors > 0);
    return false;
}

void host_sweep_arm(HostSweep *sweep) {
    heap_covers_libraries = !sweep->samples;
    heap_stays_full = sweep->stays_full;
    sweep->start = allocation_count;
    failing_allocation = sweep->failing ? sweep->start + sweep->failing : 0;
}

void host_sweep_disarm(HostSweep *sweep) {
    failing_allocation = 0;
    if (!sweep->failing)
        sweep->allocations = allocation_count - sweep->start;
}

bool host_sweep_failed(HostSweep *sweep, ScreeResult result) {
    if (result == SCREE_OK)
        return false;
    failing_allocation = 0;
    if (!sweep->failing || result != SCREE_ERROR_MEMORY || !strstr(scree_error_message(), "memory"))
        FAIL_ROUND(sweep, "result %d, \"%s\"", result, scree_error_message());
    error_set("a message that is left over");
    sweep->errors++;
    return true;
}

void host_sweep_compare(HostSweep *sweep, const void *bytes, size_t size) {
    uint64_t fingerprint = bytes_checksum(bytes, size);
    if (sweep->failing && fingerprint != sweep->fingerprint)
        FAIL_ROUND(sweep, "the outcome of %zu bytes differs", size);
    sweep->fingerprint = fingerprint;
}
