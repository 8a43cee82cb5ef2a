// Which faces of a cluster's triangles are drawn.
#ifndef CLUSTERS_SIDES_GLSL
#define CLUSTERS_SIDES_GLSL

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"
#include "instance.glsl"
#include "shading/materials.glsl"

// Bits for the windings that are drawn, as seen in the picture.
const uint COUNTER_CLOCKWISE = 1, CLOCKWISE = 2;

bool is_two_sided(ClusterData data, Instance instance, uint triangle) {
    if (setup.sides != SIDES_AUTO)
        return setup.sides == SIDES_TWO;
    if (!materials_have(instance, data.flags, CLUSTER_ANY_TWO_SIDED))
        return false;
    if (!materials_have(instance, data.flags, CLUSTER_ANY_ONE_SIDED))
        return true;
    uint material = instance_material(instance, cluster_material(data, triangle));
    return (materials[material].flags & MATERIAL_TWO_SIDED) != 0;
}

uint drawn_windings(ClusterData data, Instance instance, uint triangle) {
    if (is_two_sided(data, instance, triangle))
        return COUNTER_CLOCKWISE | CLOCKWISE;
    return instance_is_mirrored(instance) ? CLOCKWISE : COUNTER_CLOCKWISE;
}

#endif
