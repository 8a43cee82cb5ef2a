/* The cluster pipeline: from the scene's instances to a visibility buffer, without the CPU looking at any of them.
 *
 * It follows Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry" (2021): each cluster of the DAG
 * decides alone whether it is in the cut, two-phase occlusion culling tests against a hierarchical z-buffer (HZB), and
 * compute shaders rasterize. The visibility buffer is from Burns and Hunt, "The Visibility Buffer: A Cache-Friendly
 * Approach to Deferred Shading" (2013), and the two phases are from Haar and Aaltonen, "GPU-Driven Rendering Pipelines"
 * (2015). */
#ifndef SCREE_RENDER_CLUSTERS_VISIBILITY_H
#define SCREE_RENDER_CLUSTERS_VISIBILITY_H

#include "render/clusters/lists.h"
#include "render/clusters/raster_paths.h"
#include "render/core/view_set.h"
#include "render/gpu_scene/gpu_scene.h"
#include "render/lenses/lens_rays.h"

/* The settings that select the passes and their pipelines. */
typedef struct VisibilitySettings {
    RasterPaths raster_paths;
    uint32_t sides;   /* SIDES_ */
    uint32_t variant; /* VARIANT_ bits */
    bool occlusion;
    bool stays_empty; /* only clear the buffer, as the draw list draws everything */
} VisibilitySettings;

typedef struct VisibilityDesc {
    VisibilitySettings settings;
    const ClusterLists *lists;
    ScreeResource views;
    ScreeResource culling_views; /* optional: one per view, used instead of `views` for culling and LOD */
    uint32_t view_count;
    LensRays lenses; /* with VARIANT_LENS */
    /* Set one of these: `extent`, the size of every view, to create a visibility buffer; or `pixels`, a cleared buffer
     * that holds the views. `pixels` rules out occlusion culling and hardware rasterization. */
    Extent extent;
    ScreeResource pixels;
} VisibilityDesc;

/* The pipeline's state while its passes are added, and then its result. The draw list merges its depth into `pixels`,
 * so that later passes have one buffer to read, whichever path drew a pixel. */
typedef struct Visibility {
    VisibilitySettings settings;
    const ClusterLists *list_sizes;
    SceneResources *scene;
    Extent extent;
    uint32_t view_count;
    ScreeResource views, setup, lists, counters, pixels, hzb;
    LensRays lenses;
} Visibility;

/* What a pass needs to read the result; see shaders/clusters/hit.glsl. */
#define READS_VISIBILITY(v)                                                                                            \
    READS_VIEWS((v)->views), UNIFORM(BIND_CLUSTER_SETUP, (v)->setup), READS(BIND_LISTS, (v)->lists),                   \
        READS(BIND_PIXELS, (v)->pixels), READS(BIND_POOL, (v)->scene->geometry.pool)

/* Size of the counters, including each view's flag. */
static inline uint64_t visibility_counter_bytes(uint32_t view_count) {
    return VIEW_LACKS_PAGES((uint64_t)view_count) * sizeof(uint32_t);
}

/* The variant bit that every shader which reads the views must share. */
static inline uint32_t visibility_views_variant(const VisibilitySettings *settings) {
    return settings->variant & VARIANT_MANY_VIEWS;
}

static inline bool visibility_has_lenses(const VisibilitySettings *settings) {
    return settings->variant & VARIANT_LENS;
}

/* Bytes per pixel of the visibility buffer. */
uint32_t visibility_pixel_bytes(const VisibilitySettings *settings);

void visibility_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene);

/* `transfers` is an earlier pass, to which the clears and constant uploads are added. */
Visibility visibility_add_passes(PassBuilder *builder, Transfers *transfers, SceneResources *scene,
                                 const VisibilityDesc *desc);

#endif
