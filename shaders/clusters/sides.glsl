// Which faces of a cluster's triangles are drawn.
#ifndef CLUSTERS_SIDES_GLSL
#define CLUSTERS_SIDES_GLSL

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"
#include "meshes.glsl"
#include "shading/materials.glsl"

// Bits for the windings that are drawn, as seen in the image.
const uint COUNTER_CLOCKWISE = 1, CLOCKWISE = 2;

uint windings_of(Instance instance, bool two_sided) {
    if (two_sided)
        return COUNTER_CLOCKWISE | CLOCKWISE;
    return instance_is_mirrored(instance) ? CLOCKWISE : COUNTER_CLOCKWISE;
}

uint range_windings(ClusterData data, Instance instance, uint range) {
    uint material = instance_material(instance, range_material(data, range)), sides = SIDES_OF_MATERIAL;
    if (cluster_has(data, CLUSTER_HAS_FACE_STATES)) {
        if (!draws_member(instance, range_member(data, range)))
            return 0;
        sides = range_sides(data, range);
    }
    if (sides != SIDES_OF_MATERIAL)
        return windings_of(instance, sides == SIDES_TWINNED);
    return windings_of(instance, setup.sides == SIDES_AUTO ? (materials[material].flags & MATERIAL_TWO_SIDED) != 0
                                                           : setup.sides == SIDES_TWO);
}

// The windings to draw, from the cluster's flags alone; 0 if the flags do not decide them.
uint flagged_windings(ClusterData data, Instance instance) {
    if (cluster_has(data, CLUSTER_HAS_FACE_STATES))
        return 0;
    if (setup.sides != SIDES_AUTO)
        return windings_of(instance, setup.sides == SIDES_TWO);
    bool two_sided = materials_have(instance, data.flags, CLUSTER_ANY_TWO_SIDED);
    return two_sided && materials_have(instance, data.flags, CLUSTER_ANY_ONE_SIDED) ? 0
                                                                                    : windings_of(instance, two_sided);
}

// The windings that all the cluster's triangles share; 0 if they differ.
uint cluster_windings(ClusterData data, Instance instance) {
    if (!cluster_has(data, CLUSTER_HAS_FACE_STATES))
        return flagged_windings(data, instance);
    uint some = 0, every = COUNTER_CLOCKWISE | CLOCKWISE;
    for (uint range = 0; range < data.range_count; range++) {
        uint windings = range_windings(data, instance, range);
        some |= windings;
        every &= windings;
    }
    return some == every ? every : 0;
}

// The windings to draw for one triangle; 0 if it is hidden.
uint drawn_windings(ClusterData data, Instance instance, uint triangle) {
    uint windings = flagged_windings(data, instance);
    return windings != 0 ? windings : range_windings(data, instance, cluster_range(data, triangle));
}

#endif
