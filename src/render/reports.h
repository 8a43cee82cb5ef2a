/* What the GPU tells about its frames, read back without waiting for it. */
#ifndef SCREE_RENDER_REPORTS_H
#define SCREE_RENDER_REPORTS_H

#include <scree/renderer.h>

#include "render/clusters/lists.h"
#include "render/gpu_buffer.h"

#define VISIBILITY_SECTION "visibility"

enum {
    REPORT_COUNT = SCREE_MAX_FRAMES_IN_FLIGHT + 1
};

typedef struct Report {
    GpuBuffer readback; /* of ClusterCounters */
    ScreeFence fence;
    ListCapacities capacities;
    ScreeFrameStats stats; /* the CPU's part */
} Report;

typedef struct Reports {
    Report ring[REPORT_COUNT]; /* frame n has n % REPORT_COUNT */
    uint64_t submitted, collected;
    ScreeFrameStats latest;
    ScreeFence latest_fence;
    ListOutcome latest_outcome;
} Reports;

/* Takes in every finished frame, oldest first, and lets the lists learn from them. */
ScreeResult reports_collect(Reports *reports, ScreeDevice *device, ClusterLists *lists);

/* The next frame's report. Waits only if the renderer draws more often than the device begins frames. */
ScreeResult reports_begin(Reports *reports, ScreeDevice *device, ClusterLists *lists, Report **out);

ScreeFrameStats reports_latest(const Reports *reports, ScreeGraph *graph);
void reports_free(Reports *reports, ScreeDevice *device);

#endif
