/* Asynchronous readback of a view's GPU counters, and of its requests for pages and tiles. */
#ifndef SCREE_RENDER_READBACK_H
#define SCREE_RENDER_READBACK_H

#include <scree/renderer.h>

#include "render/blending/blending.h"
#include "render/clusters/lists.h"
#include "render/streaming/pool.h"
#include "render/textures/gpu_textures.h"

#define VISIBILITY_SECTION "visibility"

enum {
    READBACK_COUNT = SCREE_MAX_FRAMES_IN_FLIGHT + 1
};

/* The cluster pipeline runs once for each of these. */
typedef enum ViewSetKind {
    VIEW_SET_CAMERAS,
    VIEW_SET_SHADOWS,
    VIEW_SET_COUNT
} ViewSetKind;

/* The outcome of a frame, for its submitter. Zero-initialize it, and free it with frame_status_free. */
typedef struct FrameStatus {
    ListOutcome lists;
    bool has_too_many_layers; /* the A-buffer is at its limit */
    StreamingStatus pages, tiles;
    Array(bool) lacks_pages; /* or tiles; per camera, including its shadow cascades */
    uint32_t still_frames;   /* preceding frames with the same camera and scene */
    PageRequests requests;
    TileRequests tile_requests;
} FrameStatus;

/* The readback of one frame. */
typedef struct Readback {
    FrameStatus *status; /* filled when it is collected; NULL if nobody waits for it any more */
    GpuBuffer counters[VIEW_SET_COUNT], page_requests, tile_requests, fragment_counters;
    FragmentSetup fragments; /* all zero if the frame had no A-buffer */
    ListCapacities capacities[VIEW_SET_COUNT];
    bool has_view_set[VIEW_SET_COUNT];
    PageFeedback feedback;      /* without its priorities */
    TileFeedback tile_feedback; /* without its words; it has no entries if the frame sampled no textures */
    ScreeFence fence;
    ScreeFrameStats stats; /* CPU-side statistics */
} Readback;

/* Set the first four fields, and leave the rest zero. */
typedef struct Readbacks {
    ScreeDevice *device;
    GeometryPool *pool;
    GpuTextures *textures;
    ClusterLists *lists;           /* one per view set */
    Readback ring[READBACK_COUNT]; /* frame n uses slot n % READBACK_COUNT */
    FragmentLists fragment_lists;
    uint64_t submitted, collected;
    ScreeFrameStats latest;
    ScreeFence latest_fence;
} Readbacks;

/* Processes every finished frame, oldest first. Its feedback resizes the lists and ranks pages and tiles. */
ScreeResult readbacks_collect(Readbacks *readbacks);

/* Returns the next frame's slot. Waits only if the view draws more often than the device begins frames. */
ScreeResult readbacks_begin(Readbacks *readbacks, Readback **out);

/* Detaches `status` from frames in flight. Call it before reusing a status for other cameras. */
void readbacks_forget(Readbacks *readbacks, const FrameStatus *status);
void frame_status_free(FrameStatus *status, Readbacks *readbacks);

/* Copies the counters of each view set that was drawn, and the page requests. */
void readback_add_pass(Readback *readback, PassBuilder *builder, const ScreeResource counters[VIEW_SET_COUNT],
                       const PoolResources *pool);

/* Copies the A-buffer's counters, if there is one. */
void readback_add_fragment_pass(Readback *readback, PassBuilder *builder, const Blending *blending);

/* Copies the tile feedback, if there is any. It must follow every pass that samples textures. */
void readback_add_tile_pass(Readback *readback, PassBuilder *builder, const TextureResources *textures);

ScreeFrameStats readbacks_latest(const Readbacks *readbacks, ScreeGraph *graph);
void readbacks_free(Readbacks *readbacks);

#endif
