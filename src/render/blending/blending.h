/* Order-independent transparency for blended clusters, with an A-buffer (Carpenter, "The A-buffer, an Antialiased
 * Hidden Surface Method", 1984) of linked lists (Yang and others, "Real-Time Concurrent Linked List Construction on the
 * GPU", 2010). The compute rasterizers append each blended fragment in front of the opaque depth to its pixel's list.
 * One pass then sorts each list, and shades and composites it from the front. */
#ifndef SCREE_RENDER_BLENDING_BLENDING_H
#define SCREE_RENDER_BLENDING_BLENDING_H

#include "render/blending/fragment_lists.h"
#include "render/drawlist/draw_list.h"

typedef struct BlendSettings {
    uint32_t shading_variant; /* as the material pass has it */
    bool finds_solid;         /* for blending_merge_solid */
} BlendSettings;

/* One frame's state. It is all zero in a frame without VARIANT_BLENDS, and then no call adds a pass. */
typedef struct Blending {
    BlendSettings settings;
    FragmentSetup setup;
    ScreeResource fragments; /* it begins with the ranges that the shadows read */
    ScreeResource constants; /* the FragmentSetup of the latest slice */
    ScreeResource solid;
} Blending;

static inline bool blending_is_used(const VisibilitySettings *settings) {
    return settings->variant & VARIANT_BLENDS;
}

void blending_request_pipelines(PipelineRequests *requests, const VisibilitySettings *visibility, SceneFeatures scene,
                                BlendSettings settings);

void blending_request_shader(PipelineRequests *requests, const VisibilitySettings *visibility, SceneFeatures scene,
                             BlendSettings settings, const MaterialShader *shader);

/* The passes follow in frame order. This one rasterizes, and needs every opaque depth. `transfers` is an earlier pass.
 */
Blending blending_begin(PassBuilder *builder, Transfers *transfers, Visibility *v, const DrawList *draw_list,
                        const FragmentLists *lists, BlendSettings settings);

/* Runs users' shaders on their fragments, adds the draw list's blended items, and composites everything over the
 * images. */
void blending_add_composite(Blending *blending, PassBuilder *builder, Visibility *v, DrawList *draw_list,
                            LightingResources *lighting, SceneImages *images);

/* Merges each pixel's nearest cluster fragment with an alpha of MIN_SOLID_ALPHA or more into the visibility buffer. */
void blending_merge_solid(Blending *blending, PassBuilder *builder, Visibility *v);

#endif
