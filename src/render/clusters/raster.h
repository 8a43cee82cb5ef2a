/* The passes that turn one phase's visible clusters into pixels.
 *
 * Routing by material: every visible cluster is in the same lists, whatever its materials. With VARIANT_ROUTES, the
 * standard rasterizers skip triangles that are MATERIAL_SHADER_MASK and, with VARIANT_BLENDS, MATERIAL_BLENDED. Further
 * builds of the compute rasterizers walk the same lists, and draw those. Such a build defines RASTER_HOOK, and has a
 * "raster_hook.glsl" on its include path, which takes the place of most of shaders/clusters/mask.glsl and defines:
 *
 *     bool hook_draws(uint material)    whether this pass draws the material, which must be MATERIAL_MASKED
 *     struct Mask, mask_setup()         what a triangle's fragments share
 *     write_masked_fragment()           what happens to a fragment */
#ifndef SCREE_RENDER_CLUSTERS_RASTER_H
#define SCREE_RENDER_CLUSTERS_RASTER_H

#include "render/clusters/visibility.h"

enum {
    RASTER_HOOK_USES = 5
};

/* A further build of the small and the large rasterizer, for the frame's tier and its lenses, if it has any. */
typedef struct RasterHook {
    const Program *small, *large;
    bool samples;                   /* textures */
    uint32_t variant;               /* ORed with the rasterizers' own bits */
    PassUse uses[RASTER_HOOK_USES]; /* beyond the rasterizers' own */
} RasterHook;

void raster_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene);
void raster_add_passes(PassBuilder *builder, Visibility *v, ClusterPassConstants constants);

void raster_request_hooked(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                           const RasterHook *hook);

/* Each adds one pass, named after its program. The small rasterizer appends to a list that the large one then draws.
 * Other builds may share that list, as each skips the others' triangles. */
void raster_add_hooked_small(PassBuilder *builder, Visibility *v, ClusterPassConstants constants,
                             const RasterHook *hook);
void raster_add_hooked_large(PassBuilder *builder, Visibility *v, ClusterPassConstants constants,
                             const RasterHook *hook, uint32_t list);

/* The same pipelines and passes, for a caller that changes them. A pass points at `constants`, which it completes. */
PipelineKey raster_hooked_pipeline(const RasterHook *hook, const Program *program, Tier tier,
                                   const VisibilitySettings *settings, SceneFeatures scene);
ShaderPass raster_hooked_small(const PassBuilder *builder, Visibility *v, ClusterPassConstants *constants,
                               const RasterHook *hook);
ShaderPass raster_hooked_large(const PassBuilder *builder, Visibility *v, ClusterPassConstants *constants,
                               const RasterHook *hook, uint32_t list);

/* For the skipped_materials of a hook that draws into the visibility buffer. */
static inline uint32_t raster_skipped_blended(const VisibilitySettings *settings) {
    return settings->variant & VARIANT_BLENDS ? MATERIAL_BLENDED : 0;
}

#endif
