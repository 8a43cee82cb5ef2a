/* One submission of the renderer: a plan, and the cameras that it draws. A live frame has one camera. */
#ifndef SCREE_RENDER_FRAME_H
#define SCREE_RENDER_FRAME_H

#include "render/outputs/channels.h"
#include "render/outputs/target.h"
#include "render/readback.h"
#include "render/renderer.h"
#include "render/shadows/cascades.h"

enum {
    FRAME_MAX_CAMERAS = 4096
};

typedef enum FrameKind {
    FRAME_LIVE,    /* into a texture, with whichever pages are resident */
    FRAME_CAPTURE, /* one camera, repeated until no page is missing */
    FRAME_BATCH,   /* the same for many cameras, which justifies whole-scene preprocessing */
} FrameKind;

/* The settings that depend on the descriptor and the scene, but not on the cameras. */
typedef struct FramePlan {
    ScreeFrameDesc desc; /* with its defaults filled in */
    FrameKind kind;
    Channels channels; /* the outputs of a capture or a batch */
    bool shades;
    VisibilitySettings visibility;
    LightingPlan lighting;
    DrawSettings draw_list;
} FramePlan;

typedef struct Frame {
    const FramePlan *plan;
    uint32_t camera_count;
    const Lens *lenses;
    const Lens *culling_lens; /* or NULL */

    const ScreeViewTarget *target; /* live frames only */
    ChannelArrays *arrays;         /* captures and batches only */
    const uint32_t *image_indices; /* each camera's index in `arrays` */

    /* view_submit fills in the rest. */
    const View *views, *culling_views;
    bool occlusion;
    Readback *readback;
} Frame;

/* ---- frame_plan.c ---- */

/* Validates the descriptor, except for its cameras, and applies the scene's changes. */
ScreeResult frame_plan(ScreeRenderer *renderer, const ScreeFrameDesc *desc, FrameKind kind, Channels channels,
                       FramePlan *out);

/* The plan for cameras like this one. Those that distort cannot share a frame with those that do not. */
FramePlan frame_plan_for_lens(const FramePlan *plan, const Lens *lens);

/* The size of the descriptor's images. */
Extent frame_extent(const ScreeFrameDesc *desc, uint32_t camera_count);

ScreeResult frame_lens(const ScreeRenderer *renderer, const ScreeFrameDesc *desc, const ScreeCamera *camera, Lens *out);

static inline bool frame_has_shadows(const FramePlan *plan) {
    return plan->lighting.variant & LIT_SHADOWS;
}

static inline bool frame_has_lenses(const FramePlan *plan) {
    return visibility_has_lenses(&plan->visibility);
}

static inline bool frame_waits_for_pipelines(const FramePlan *plan) {
    return plan->draw_list.waits_for_pipelines;
}

CascadesDesc frame_cascades(const ScreeRenderer *renderer, const FramePlan *plan);

/* ---- frame_size.c ---- */

/* How many of these cameras, counted from the first, fit one frame. At least one. */
uint32_t frame_fit_cameras(const ScreeRenderer *renderer, const FramePlan *plan, const Lens *lenses,
                           const uint32_t *indices, uint32_t count);

/* ---- frame.c ---- */

/* Requests the pipelines of every pass except the draw list's and users' shaders', for frames of one camera or of many.
 */
void frame_request_pipelines(const ScreeRenderer *renderer, const FramePlan *plan, bool to_texture,
                             PipelineRequests *requests);

/* Requests those of users' shaders on clusters, and marks the shaders that a frame of this plan must do without. */
void frame_request_shaders(ScreeRenderer *renderer, const FramePlan *plan, PipelineRequests *requests);

/* Pipeline prewarming: starts compiling everything that frames of this plan may need, for any camera. */
ScreeResult frame_prewarm(ScreeRenderer *renderer, const FramePlan *plan);

/* Declares every pass of the frame in the view's graph. */
ScreeResult frame_add_passes(ScreeView *view, const Frame *frame);

#endif
