/* A closed, bumpy mesh that is skinned and morphed, and random poses of it. */
#ifndef SCREE_TESTS_RENDER_WORM_H
#define SCREE_TESTS_RENDER_WORM_H

#include "cards.h"

/* Nodes 0 to 3 are its joints, along x from -2 to 2. Instance 0 has the skin and the morph weights of node 4. Instance
 * 1 has no skin, and the place and the weights of node 5. */
enum {
    WORM_JOINTS = 4,
    WORM_NODES = 6,
    WORM_MORPHS = 3
};

/* Of 12 * cells^2 triangles, with normals, tangents and UVs. The first morph target moves every vertex, the second
 * none, and the third one end. */
Card worm_make(uint32_t cells);

typedef struct WormPose {
    double translations[WORM_NODES][3], rotations[WORM_NODES][4], scales[WORM_NODES][3];
    float weights[2][WORM_MORPHS];
} WormPose;

/* At a wildness of 0.1 it bends a little. At 1 its joints are stretched unevenly, and lie several lengths apart and
 * from where they were bound. */
WormPose worm_random_pose(Random *random, double wildness, bool is_mirrored);
void worm_set_pose(ScreeScene *scene, ScreeModel model, const WormPose *pose);

/* The vertices of one instance, posed in doubles by the tests' own code. Release them with test_free. */
Vec3 *worm_vertices(const ScreeAsset *asset, const WormPose *pose, uint32_t instance);

#endif
