// Which faces of a cluster's triangles are drawn.
#ifndef CLUSTERS_SIDES_GLSL
#define CLUSTERS_SIDES_GLSL

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"
#include "clusters/turns.glsl"

// Bits for the windings that are drawn, as seen in the picture.
const uint COUNTER_CLOCKWISE = 1, CLOCKWISE = 2;

uint windings_of(Instance instance, bool two_sided) {
    if (two_sided)
        return COUNTER_CLOCKWISE | CLOCKWISE;
    return instance_is_mirrored(instance) ? CLOCKWISE : COUNTER_CLOCKWISE;
}

// 0 if its triangles differ.
uint cluster_windings(ClusterData data, Instance instance) {
    if (TRIANGLES_TAKE_TURNS(data, instance))
        return 0;
    if (setup.sides != SIDES_AUTO)
        return windings_of(instance, setup.sides == SIDES_TWO);
    bool two_sided = materials_have(instance, data.flags, CLUSTER_ANY_TWO_SIDED);
    return two_sided && materials_have(instance, data.flags, CLUSTER_ANY_ONE_SIDED) ? 0
                                                                                    : windings_of(instance, two_sided);
}

// 0 if this pass does not draw it.
uint drawn_windings(ClusterData data, Instance instance, uint triangle) {
    uint windings = cluster_windings(data, instance);
    if (windings != 0)
        return windings;
    uint material = instance_material(instance, cluster_material(data, triangle));
    if (!IS_TURN_OF_MATERIAL(material))
        return 0;
    if (TRIANGLES_TAKE_TURNS(data, instance) && setup.sides != SIDES_AUTO)
        return windings_of(instance, setup.sides == SIDES_TWO);
    return windings_of(instance, (materials[material].flags & MATERIAL_TWO_SIDED) != 0);
}

#endif
