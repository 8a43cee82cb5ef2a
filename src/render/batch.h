/* A batch returns its images in parts. A part is as many cameras as fit the output arrays, and takes one or more
 * frames. A camera is drawn again if its frame lacked pages or overflowed a work list. A capture is a batch of one
 * camera. */
#ifndef SCREE_RENDER_BATCH_H
#define SCREE_RENDER_BATCH_H

#include "render/view.h"

enum {
    BATCH_FRAMES_IN_FLIGHT = 2
};

/* Cameras of the part that still need drawing. The first `submitted` of them are on the GPU. */
typedef struct BatchFrame {
    Array(uint32_t) cameras; /* ascending, counted from the part's first */
    uint32_t submitted;
    ScreeFence fence;
    FrameStatus status;
} BatchFrame;

struct ScreeBatch {
    ScreeView *view;
    FrameKind kind;
    Channels channels;
    uint64_t max_bytes; /* limit for the output arrays */
    ChannelArrays arrays;

    /* Set only inside batch_draw. */
    ChannelArrays *borrowed; /* the caller's buffers, which hold every image and take the place of `arrays` */
    ScreeProgress progress;

    /* Set by batch_begin. */
    bool has_begun;
    ScreeFrameDesc desc;
    float background[3], sun_color[3]; /* copies that `desc` points at */
    Array(Lens) lenses;
    Lens culling_lens;
    bool has_culling_lens;
    uint32_t failed_camera, cameras_finished;

    /* The current part. */
    Range part;
    bool is_part_delivered;
    Array(uint32_t) order; /* its cameras: first those that do not distort, and then those that do */
    uint32_t next_camera;  /* the first in `order` that is not yet assigned to a frame */
    uint32_t submissions, cameras_redrawn;
    BatchFrame frames[BATCH_FRAMES_IN_FLIGHT];
    uint32_t oldest_frame, frames_in_flight;
    Array(Lens) frame_lenses; /* scratch */

    uint32_t camera_limit; /* max cameras per frame: halved when they do not fit together, doubled later */
    uint32_t good_frames;  /* complete frames since camera_limit last changed */
};

/* ---- batch.c ---- */

ScreeBatch batch_init(ScreeRenderer *renderer, FrameKind kind, Channels channels, bool readback, uint64_t max_bytes);
void batch_free(ScreeBatch *batch);

ScreeResult batch_prewarm(ScreeRenderer *renderer, const ScreeFrameDesc *frame, FrameKind kind, Channels channels);
ScreeResult batch_begin(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras, uint32_t count);

/* Waits for the next part. After the last one, `part` is empty. */
ScreeResult batch_next(ScreeBatch *batch);

/* A channel's array, once the part is complete. */
ScreeResult batch_array(const ScreeBatch *batch, uint32_t channel, ScreeBatchArray *out);

/* ---- batch_targets.c ---- */

ScreeResult batch_draw(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras, uint32_t count,
                       const ScreeBatchTargets *given);

/* ---- batch_frames.c ---- */

/* Fails if the caller cancels. */
ScreeResult batch_report_progress(const ScreeBatch *batch);

/* Submits the part's first frame, and does not wait. */
ScreeResult batch_start_part(ScreeBatch *batch);

/* Draws until each of the part's images is complete. */
ScreeResult batch_finish_part(ScreeBatch *batch);

void batch_abandon_frames(ScreeBatch *batch);

#endif
