// Rebuilds the surface that a pixel of the visibility buffer sees.
#ifndef SHADING_CLUSTER_SURFACE_GLSL
#define SHADING_CLUSTER_SURFACE_GLSL

#include "shading/cluster_point.glsl"

#include "shading/bins.glsl"

Surface cluster_surface(Hit hit, uint view, vec2 position) {
    Instance instance = instances[hit.instance];
    ClusterData data = cluster_open(hit.cluster);
    uint material = pixel_material(uvec2(position), instance, data, hit.triangle, view);
    return material_surface(material, cluster_point(data, hit.triangle, instance, material, view, position));
}

#endif
