/* A small animated asset whose every pose is known by arithmetic. */
#ifndef SCREE_TESTS_SCENE_PUPPET_H
#define SCREE_TESTS_SCENE_PUPPET_H

#include "base/maths.h"
#include "base/memory.h"
#include "support/test.h"

#include <scree/scene.h>

/* Instance 0 is an arm: a strip in the plane z = 0, from x = 0 to 2 and y = 0 to 0.5, that faces +z. Its tip follows an
 * elbow at (1, 0, 0), and its middle half so. A morph target raises its upper edge. Instance 1 is a rigid square of
 * side 0.25 at the arm's tip, where there are also a spot light and a camera. Each mesh has its own material.
 *
 * Over two seconds, animation 0 turns the elbow a quarter turn about z, and animation 1 takes the morph's weight from 0
 * to 1. `offset` moves it all, by its root node. */
ScreeAsset *puppet_make(DVec3 offset);

enum {
    PUPPET_VERTICES = 6,
    PUPPET_TRIANGLES = 4
};

extern const uint32_t PUPPET_INDICES[3 * PUPPET_TRIANGLES];

/* The arm's vertex, without the offset. */
DVec3 puppet_vertex(uint32_t vertex, double elbow_radians, double weight);
DVec3 puppet_normal(uint32_t vertex, double elbow_radians);

#endif
