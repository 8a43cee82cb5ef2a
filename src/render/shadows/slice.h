/* Bounds of the intersection of a frustum slice with the scene's box. */
#ifndef SCREE_RENDER_SHADOWS_SLICE_H
#define SCREE_RENDER_SHADOWS_SLICE_H

#include "scene/camera.h"

/* The extent along three `axes`, measured from the eye, of what the lens sees of `bounds` up to a distance. */
DBox slice_extent(const Lens *lens, double far_distance, DBox bounds, const DVec3 axes[3]);

/* The same for all of `bounds`. */
DBox bounds_extent(DVec3 eye, DBox bounds, const DVec3 axes[3]);

#endif
