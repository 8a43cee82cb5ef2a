/* What one camera keeps between frames. Every frame is submitted through a view, a batch's too. */
#ifndef SCREE_RENDER_VIEW_H
#define SCREE_RENDER_VIEW_H

#include "render/frame.h"
#include "render/post/samples.h"

/* What decides which clusters and pages a one-camera frame needs. All zero after a frame of several cameras. */
typedef struct ViewHistory {
    View culling;
    uint64_t changes; /* end of the instance change log */
    DVec3 to_sun;     /* zero without shadows */
    bool builds_hzb;
} ViewHistory;

struct ScreeView {
    ScreeRenderer *renderer;
    ScreeGraph *graph; /* owns the HZB and the accumulated samples */
    ClusterLists lists[VIEW_SET_COUNT];
    uint64_t shadow_texel_capacity;
    Readbacks readbacks;
    Array(View) views; /* this frame's: one per camera, then the culling views if they differ */

    ViewHistory history;   /* of the last frame that was submitted */
    uint32_t still_frames; /* how many frames before that one had the same history */

    /* State of live frames. */
    FrameStatus status;
    ScreeTexture image; /* for frames without a target */
    ScreeAccess image_state;
    LiveMean mean;
    uint32_t pipelines_pending; /* pipelines that the last frame lacked */
    uint32_t skipped_samples;   /* leading samples of the current still, dropped for lack of pipelines */
};

/* Builds, records and submits a frame, inside the device's frame. `status` is filled once it has finished and
 * readbacks_collect has run; its requests are streamed now. */
ScreeResult view_submit(ScreeView *view, Frame *frame, FrameStatus *status);

#endif
