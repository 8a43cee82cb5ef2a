/* The state that all steps of one cook share: its job system, its options and its progress. */
#ifndef SCREE_COOK_PROGRESS_H
#define SCREE_COOK_PROGRESS_H

#include <scree/asset.h>

#include "base/thread.h"
#include "base/workspace.h"

/* Work is counted in triangles handled. Each source triangle is clustered once. All levels together have about twice
 * the source's triangles, and each of those is simplified and paged. */
enum {
    WORK_PER_SOURCE_TRIANGLE = 5
};

typedef struct Cook {
    ScreeCookDesc desc;
    Workspace *workspace;
    Spill *scratch; /* the workspace's */
    Jobs *jobs;     /* with no more threads than the working memory allows */
    Lock *lock;     /* guards the rest */
    uint64_t work_done, work_expected;
    bool cancelled;
} Cook;

/* Adds to the work done and calls the progress callback. Fails if that has cancelled the cook. Safe on any thread. */
ScreeResult cook_advance(Cook *cook, uint64_t work);

/* Makes the last report, the only one with a fraction of 1. */
ScreeResult cook_complete(Cook *cook);

#endif
