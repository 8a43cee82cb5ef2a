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

/* Put it last in a pass's uses: without lenses it ends the list. */
#define USES_LENSES(l)                                                                                                 \
    {(l).views.id ? &(l).views : NULL, BIND_LENS_VIEWS, SCREE_ACCESS_UNIFORM, USE_BUFFER},                             \
        SAMPLES_LAYERS(BIND_LENS_RAYS, (l).rays), SAMPLES_LAYERS(BIND_LENS_BOUNDS, (l).bounds)

void lens_rays_request_pipelines(PipelineRequests *requests);

/* Each of the extent's cameras has a lens. `transfers` is an earlier pass, to which their upload is added. */
LensRays lens_rays_add_passes(PassBuilder *builder, Transfers *transfers, const Lens *lenses, Extent extent);

#endif
