// Rebuilds the surface that a pixel of the visibility buffer sees.
#ifndef SHADING_CLUSTER_SURFACE_GLSL
#define SHADING_CLUSTER_SURFACE_GLSL

#include "clusters/attributes.glsl"
#include "clusters/hit.glsl"
#include "instance.glsl"
#include "shading/barycentrics.glsl"
#include "shading/materials.glsl"
#include "shading/surface.glsl"

Surface cluster_surface(Hit hit, uint view, vec2 position) {
    Instance instance = instances[hit.instance];
    ClusterData data = cluster_open(hit.cluster);
    VertexLayout at = cluster_vertex_layout(data);
    uvec3 corners = cluster_corners(data, hit.triangle);
    Material material = materials[meshes[instance_mesh(instance)].first_material + cluster_material(data, hit.triangle)];

    mat4x3 to_eye = grid_to_eye(instance, views[view].now);
    vec3 first = cluster_position(data, corners.x), corner = transform_point(to_eye, first);
    vec3 edge_1 = mat3(to_eye) * (cluster_position(data, corners.y) - first);
    vec3 edge_2 = mat3(to_eye) * (cluster_position(data, corners.z) - first);
    WeightPlanes planes = weight_planes(view, position, corner, edge_1, edge_2);
    vec3 weights = weights_at(planes, vec2(0)).value;
    bool is_front = (planes.value.z > 0) != instance_is_mirrored(instance);

    mat3 normals = mat3(cluster_normal(data, at, corners.x), cluster_normal(data, at, corners.y), cluster_normal(data, at, corners.z));
    vec3 normal = normal_matrix(instance) * (normals * weights);

    Surface surface;
    surface.position = corner + weights.y * edge_1 + weights.z * edge_2;
    surface.normal = normal * (is_front ? 1 : -1) * inversesqrt(max(dot(normal, normal), 1e-30));
    surface.base_color = material.base_color;
    if (cluster_has(data, CLUSTER_HAS_COLORS))
        surface.base_color *= mat3x4(cluster_color(data, at, corners.x), cluster_color(data, at, corners.y), cluster_color(data, at, corners.z)) * weights;
    surface.emissive = vec3(material.emissive_r, material.emissive_g, material.emissive_b);
    surface.metallic = material.metallic;
    surface.roughness = material.roughness;
    surface.occlusion = 1;
    surface.unlit = (material.flags & MATERIAL_UNLIT) != 0;
    return surface;
}

#endif
