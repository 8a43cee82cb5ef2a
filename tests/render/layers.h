/* The reference for blending: casts each pixel's ray through every triangle, and composites all that it hits. It shares
 * no code with the renderer. */
#ifndef SCREE_TESTS_RENDER_LAYERS_H
#define SCREE_TESTS_RENDER_LAYERS_H

#include "fixture.h"

typedef struct LayerTriangle {
    DVec3 corners[3];
    double colors[3][4]; /* linear, with the material's in them */
    uint32_t instance;
    bool is_two_sided;
} LayerTriangle;

/* Unlit triangles over black. All zero is empty. */
typedef struct Layers {
    Array(LayerTriangle) triangles;
} Layers;

/* The mesh must be indexed, and the transform must not mirror. */
void layers_add(Layers *layers, const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material, ScreeTransform transform,
                uint32_t instance);

typedef struct LayerImage {
    const ScreeCamera *camera;
    uint32_t width, height;
    const uint8_t (*rgba)[4]; /* or NULL */
    const uint32_t (*ids)[2]; /* or NULL */
} LayerImage;

/* Vertices snap to 1/256 pixel, so a pixel may match any of a few rays within 1/128 pixel of its centre. Its instance
 * is that of the nearest layer with an alpha of 0.5 or more. Returns the most layers that a ray met. */
uint32_t assert_matches_layers(const Layers *layers, LayerImage image);

#endif
