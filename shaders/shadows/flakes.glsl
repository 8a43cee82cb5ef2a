// Finds the flakes of foliage, which sun_shadow.glsl shadows in a way of their own.
#ifndef SHADOWS_FLAKES_GLSL
#define SHADOWS_FLAKES_GLSL

#include "clusters/cluster.glsl"
#include "meshes.glsl"

// Surface.leaf_width. Flakes have clusters of their own, above level 0, in which no two triangles share a vertex.
float flake_leaf_width(uint cluster, Instance instance) {
    const uint MAX_FLAKES = 32; // CLUSTER_FLAKES in cook/foliage/flake_clusters.c
    ClusterData data = cluster_decode(cluster, instance);
    if (CLUSTER_HEADER(cluster).id >> CLUSTER_LEVEL_SHIFT == 0 || data.triangle_count > MAX_FLAKES ||
        data.vertex_count != 3 * data.triangle_count)
        return 0;
    float width = meshes[instance_mesh(instance)].leaf_width;
    vec3 x = instance.rows[0].xyz * width, y = instance.rows[1].xyz * width, z = instance.rows[2].xyz * width;
    return sqrt((dot(x, x) + dot(y, y) + dot(z, z)) / 3);
}

#endif
