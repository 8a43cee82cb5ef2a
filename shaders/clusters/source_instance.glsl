// The scene's instance that a triangle belongs to, which for a joined mesh is not the one that draws it.
#ifndef CLUSTERS_SOURCE_INSTANCE_GLSL
#define CLUSTERS_SOURCE_INSTANCE_GLSL

#include "clusters/cluster.glsl"
#include "meshes.glsl"

// `index` is that of `instance`.
uint source_instance(uint index, Instance instance, ClusterData data, uint triangle) {
    if (cluster_has(data, CLUSTER_HAS_FACE_STATES) && instance_draws_members(instance))
        return member_owner(instance, range_member(data, cluster_range(data, triangle)));
    return index;
}

#endif
