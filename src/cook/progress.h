/* What all stages of one cook share: its threads, its options, and the count of work done. */
#ifndef SCREE_COOK_PROGRESS_H
#define SCREE_COOK_PROGRESS_H

#include <scree/asset.h>

#include "base/jobs.h"
#include "base/thread.h"

/* Work is counted in triangles handled. Each source triangle is clustered once, and the levels together hold about two
 * for it, each of which is simplified and paged. */
enum {
    WORK_PER_SOURCE_TRIANGLE = 5
};

typedef struct Cook {
    ScreeCookDesc desc;
    Jobs *jobs;
    Lock *lock; /* guards the rest */
    uint64_t work_done, work_expected;
    bool cancelled;
} Cook;

/* Tells the caller of the cook, and fails if they have cancelled it. Safe on any thread. */
ScreeResult cook_advance(Cook *cook, uint64_t work);

/* The same, for the last report, which alone says 1. */
ScreeResult cook_complete(Cook *cook);

#endif
