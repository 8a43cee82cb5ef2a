// The last step of culling.
#ifndef CLUSTERS_DRAW_CLUSTER_GLSL
#define CLUSTERS_DRAW_CLUSTER_GLSL

#include "clusters/cluster.glsl"
#include "clusters/cull.glsl"

// For the rasterizer that suits its size. `counts` is the cluster's.
Handover draw_cluster(uint subject, uint cluster, uint counts, float size_px) {
    counter_add(COUNTER_TRIANGLES, cluster_triangle_count(counts));
    uint compute = cluster_triangle_count(counts) <= TINY_TRIANGLES ? LIST_TINY : LIST_COMPUTE;
    return Handover(LIST(size_px >= setup.hardware_from_px ? LIST_HARDWARE : compute, stage.phase), subject, cluster,
                    1);
}

#endif
