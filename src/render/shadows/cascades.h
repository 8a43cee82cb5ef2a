/* The CPU side of the sun's cascaded shadow maps: everything that depends only on a camera and the scene's bounds.
 *
 * A cascade covers a log2 depth slice, from 2^n to 2^(n+1). Its texel size depends only on n and the lens, and its
 * texels snap to a grid fixed in the world, so shadows do not shimmer as the camera moves and turns. The GPU finds the
 * slices that have receivers and fits a map around each, in the same frame (shaders/shadows/fit_cascades.comp). That
 * follows Lauritzen, Salvi and Lefohn, "Sample Distribution Shadow Maps" (2011). */
#ifndef SCREE_RENDER_SHADOWS_CASCADES_H
#define SCREE_RENDER_SHADOWS_CASCADES_H

#include <scree/drawlist.h>

#include "render/shadows/layout.h"
#include "scene/camera.h"

enum {
    CASCADE_MAX_TEXELS = 1 << 22 /* a camera's cascades then fit the smallest storage binding that a device may have */
};

typedef struct CascadesDesc {
    float error_px; /* of the main view; 0 at full detail */
    DBox bounds;
    const DVec3 *sun_axes;
    uint32_t max_side; /* of a render pass on the device */
} CascadesDesc;

/* Max texels of all the lens's cascades together, for any camera pose. */
uint64_t cascades_max_texels(const CascadesDesc *desc, const Lens *lens);

/* Leaves `first_texel` and the blended receivers unset. */
ShadowCamera cascades_camera(const CascadesDesc *desc, const Lens *lens);

static inline uint32_t cascades_max_count(const ShadowCamera *camera) {
    return MIN(camera->slice_count, MAX_CASCADES);
}

/* Adds receivers that lie in `box`, in the world, and between two view distances. */
void cascades_add_blended(const CascadesDesc *desc, const Lens *lens, DBox box, double near_distance,
                          double far_distance, ShadowCamera *camera);

/* Max size of the camera's maps along x (axis 0) or y, for the current sun direction. */
uint32_t cascades_max_size(const CascadesDesc *desc, const Lens *lens, const ShadowCamera *camera, int axis);

/* Eye-relative planes around every potential caster of cascade `index`. Cascades count from the far end, so this one
 * covers slice `index` or a nearer one. False if nothing there receives shadows. */
bool cascades_caster_frustum(const CascadesDesc *desc, const Lens *lens, const ShadowCamera *camera, uint32_t index,
                             ScreeFrustum *out);

#endif
