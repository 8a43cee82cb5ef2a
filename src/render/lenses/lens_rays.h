/* The rays of cameras that have a lens. No matrix projects for them, so a pass inverts the lens at every pixel, and the
 * rasterizers intersect those rays with the triangles. That is an irregular z-buffer (Johnson, Lee, Burns and Mark,
 * "The Irregular Z-Buffer", 2005): nothing is resampled. Shaders that are built with LENS read the rays. */
#ifndef SCREE_RENDER_LENSES_LENS_RAYS_H
#define SCREE_RENDER_LENSES_LENS_RAYS_H

#include "render/core/transfers.h"
#include "render/lenses/layout.h"
#include "scene/camera.h"

enum {
    LENS_RAY_BYTES = 16
};

/* All zero in a frame without lenses. */
typedef struct LensRays {
    ScreeResource views, rays, bounds;
} LensRays;

/* Nothing, in a frame without lenses. */
#define USES_LENSES(l)                                                                                                 \
    OPTIONAL_USE((l).views.id, BIND_LENS_VIEWS, (l).views, SCREE_ACCESS_UNIFORM, USE_BUFFER),                          \
        OPTIONAL_USE((l).views.id, BIND_LENS_RAYS, (l).rays, SCREE_ACCESS_COMPUTE_SAMPLE, USE_LAYERS),                 \
        OPTIONAL_USE((l).views.id, BIND_LENS_BOUNDS, (l).bounds, SCREE_ACCESS_COMPUTE_SAMPLE, USE_LAYERS)

void lens_rays_request_pipelines(PipelineRequests *requests);

/* Each of the extent's cameras has a lens. `transfers` is an earlier pass, to which their upload is added. */
LensRays lens_rays_add_passes(PassBuilder *builder, Transfers *transfers, const Lens *lenses, Extent extent);

#endif
