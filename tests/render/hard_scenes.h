/* Random scenes that level of detail and quantization easily get wrong. A seed always gives the same scene. Its low
 * bits choose among a kind's variants, so that the seeds from 0 up cover each in turn. */
#ifndef SCREE_TESTS_RENDER_HARD_SCENES_H
#define SCREE_TESTS_RENDER_HARD_SCENES_H

#include "import/source.h"

typedef struct HardScene {
    Source source; /* the caller's */
    DVec3 center;  /* of what to look at, from above or from the side */
    double radius;
} HardScene;

typedef HardScene HardSceneMaker(uint32_t seed);

/* Hills, as meshes that share borders. Bit 0: with normals. Bit 1: some are placed by their nodes' translations. */
HardScene scene_tiles(uint32_t seed);

/* Layers are at least a thousandth of the radius apart. Down to 30 pixels across, that is four times the grid that a
 * rasterizer snaps vertices to. */

/* A label as its own mesh over a dome. Bit 0: a third layer, as a print on the label. */
HardScene scene_labels(uint32_t seed);
/* A ball with a lining in the same mesh. Bit 0: by vertex colours, not materials. Bit 1: a third layer. */
HardScene scene_linings(uint32_t seed);
/* Decals in the mesh of the ground. Bit 0: by vertex colours. Bit 1: three layers on a wide flat floor. */
HardScene scene_decals(uint32_t seed);

/* Every face twice, in shuffled order. Bit 0: the copies have a material of their own. Bit 1: two-sided. */
HardScene scene_reversed_faces(uint32_t seed);
HardScene scene_repeated_faces(uint32_t seed);

/* Parts that are finer than a pixel when the scene is 100 pixels across. */
HardScene scene_grille(uint32_t seed);
HardScene scene_wires(uint32_t seed);
HardScene scene_small_cubes(uint32_t seed);

/* A part of about 10 cm in the mesh of a 2 km floor. */
HardScene scene_small_part(uint32_t seed);
/* A rock over 400 km of ground. */
HardScene scene_wide_ground(uint32_t seed);
/* One mesh of the default material in UTM coordinates, with a vertex at 0, 0, 0. Bit 0: that is the first vertex. */
HardScene scene_stray_vertex(uint32_t seed);

#endif
