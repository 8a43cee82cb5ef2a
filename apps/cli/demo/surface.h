/* Tessellates and cooks a parametric surface with vertex colours. */
#ifndef SCREE_CLI_DEMO_SURFACE_H
#define SCREE_CLI_DEMO_SURFACE_H

#include "../console.h"
#include "../vector.h"

typedef struct Surface {
    uint32_t cells; /* along each side; even */
    bool closed;    /* octahedral mapping: each side of the square is folded in half onto itself */
    float roughness;
    /* `u` and `v` run from -1 to 1. With u along x and v along z, the front faces up. */
    Vector (*position)(const void *shape, double u, double v);
    /* Returns a linear colour. */
    Vector (*color)(const void *shape, Vector position, Vector normal);
    const void *shape;
} Surface;

Status surface_cook(const Surface *surface, const ScreeCookDesc *cook, ScreeAsset **out);

/* A vertex colour as meshes take it, and the material that shows it unchanged. */
void color_store(uint8_t rgba[4], Vector linear);
ScreeMaterialDesc painted_material(float roughness);

#endif
