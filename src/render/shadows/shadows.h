/* Draws the sun's shadow maps for every camera of a frame, once their depth is known. */
#ifndef SCREE_RENDER_SHADOWS_SHADOWS_H
#define SCREE_RENDER_SHADOWS_SHADOWS_H

#include "render/drawlist/draw_list.h"
#include "render/shadows/cascades.h"

typedef struct ShadowsDesc {
    CascadesDesc cascades;
    const Lens *lenses; /* one for each camera */
    const ClusterLists *lists;
    uint64_t *texel_capacity; /* kept between frames, so that the maps' buffer rarely changes its size */
    DrawList *draw_list;
    ScreeResource blended_ranges; /* optional; see BLENDED_RANGE_PIXELS */
} ShadowsDesc;

/* `main` is how the cameras themselves are drawn. */
VisibilitySettings shadows_caster_settings(const VisibilitySettings *main);
void shadows_request_pipelines(PipelineRequests *requests, const VisibilitySettings *main, SceneFeatures scene);

/* Gives `lighting` its cascades and maps. Returns the counters of the cluster pipeline, whose view MAX_CASCADES * c + i
 * is cascade i of camera c. `transfers` is an earlier pass, to which the clears and constant uploads are added. */
ScreeResource shadows_add_passes(PassBuilder *builder, Transfers *transfers, Visibility *main, const ShadowsDesc *desc,
                                 LightingResources *lighting);

#endif
