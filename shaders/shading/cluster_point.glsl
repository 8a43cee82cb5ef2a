// Interpolates the attributes of a cluster's triangle along a pixel's ray.
#ifndef SHADING_CLUSTER_POINT_GLSL
#define SHADING_CLUSTER_POINT_GLSL

#include "clusters/attributes.glsl"
#include "instance.glsl"
#include "shading/baked_colors.glsl"
#include "shading/barycentrics.glsl"
#include "shading/material_surface.glsl"

// Both UV sets at corner 0, and their changes from there to corners 1 and 2. A missing set is zero.
mat3x4 triangle_uvs(ClusterData data, VertexLayout at, uvec3 corners) {
    mat3x4 uvs = mat3x4(0);
    for (uint i = 0; i < 3; i++) {
        if (cluster_has_uvs(data, 0))
            uvs[i].xy = cluster_uv(data, at, 0, corners[i]);
        if (cluster_has_uvs(data, 1))
            uvs[i].zw = cluster_uv(data, at, 1, corners[i]);
    }
    return mat3x4(uvs[0], uvs[1] - uvs[0], uvs[2] - uvs[0]);
}

// A pixel may be far wider than a leaf, and its mip would then show the rest of the atlas, or a mask too small to keep
// its coverage. So on foliage, the footprint stays about within the triangle, and within a few texels of such a mip.
vec3 leaf_footprint(mat3x4 uvs, vec3 change) {
    const float MAX_TRIANGLES = 0.5, MAX_UV = 1.0 / 16;
    vec2 in_uvs = abs(uvs[1].xy * change.y + uvs[2].xy * change.z) / MAX_UV,
         in_triangles = abs(change.yz) / MAX_TRIANGLES;
    vec2 excess = max(in_uvs, in_triangles);
    return change / max(max(excess.x, excess.y), 1);
}

Uvs uvs_at(uint material, mat3x4 uvs, Weights weights) {
    if (material_has(material, MATERIAL_FOLIAGE)) {
        weights.dx = leaf_footprint(uvs, weights.dx);
        weights.dy = leaf_footprint(uvs, weights.dy);
    }
    return Uvs(uvs * vec3(1, weights.value.yz), mat2x4(uvs[1], uvs[2]) * weights.dx.yz,
               mat2x4(uvs[1], uvs[2]) * weights.dy.yz);
}

mat3x4 triangle_colors(ClusterData data, VertexLayout at, uvec3 corners) {
    return mat3x4(cluster_color(data, at, corners.x), cluster_color(data, at, corners.y),
                  cluster_color(data, at, corners.z));
}

vec4 tangent_at(ClusterData data, VertexLayout at, uvec3 corners, Instance instance, vec3 weights) {
    vec4 tangent = triangle_tangents(data, at, corners) * weights;
    mat3 rows = mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz);
    return vec4(tangent.xyz * rows, (tangent.w < 0) != instance_is_mirrored(instance) ? -1 : 1);
}

// Per-triangle data that its pixels share. Colours and tangents would double the registers, so each pixel decodes those
// itself.
struct TriangleSetup {
    uint instance, cluster, triangle, material;
    mat3 shape; // from triangle_from_eye
    mat3 normals;
    mat3x4 uvs; // from triangle_uvs
    BakedTriangle baked;
    bool is_mirrored, has_uvs, has_colors, has_tangents;
};

// Whether a triangle needs the attributes that these MATERIAL_ maps do. A user's shader may read any.
bool needs_attributes_of(uint material, uint maps) {
#ifdef MATERIAL_SHADER
    return true;
#else
    return material_has(material, maps);
#endif
}

// Skips the attributes that `material` does not use.
TriangleSetup triangle_setup(uint instance_index, uint cluster, uint triangle, uint material, uint view) {
    Instance instance = read_instance(instance_index);
    ClusterData data = cluster_decode(cluster, instance);
    VertexLayout at = cluster_vertex_layout(data);
    uvec3 corners = cluster_corners(data, triangle);
    mat3 normals, shape = triangle_with_normals(data, at, corners, grid_to_eye(instance, VIEW(view, now)), normals);
    BakedTriangle baked = NOT_BAKED;
#ifdef TEXTURED
    if (has_maps() && material_has(material, MATERIAL_BASE_COLOR_MAP))
        baked = cluster_baked_triangle(data, at, triangle, instance);
#endif
    bool has_uvs = needs_attributes_of(material, MATERIAL_ANY_MAP & ~(is_baked(baked) ? MATERIAL_BASE_COLOR_MAP : 0));
    return TriangleSetup(instance_index, cluster, triangle, material, shape, normal_matrix(instance) * normals,
                         has_uvs ? triangle_uvs(data, at, corners) : mat3x4(0), baked, instance_is_mirrored(instance),
                         has_uvs, cluster_has(data, CLUSTER_HAS_COLORS),
                         needs_attributes_of(material, MATERIAL_NORMAL_MAP) && cluster_has(data, CLUSTER_HAS_TANGENTS));
}

// `position` is in pixels.
WeightPlanes triangle_planes(TriangleSetup t, uint view, vec2 position) {
    return weight_planes(view, position, t.shape[0], t.shape[1], t.shape[2]);
}

MeshPoint triangle_point(TriangleSetup t, WeightPlanes planes, Weights weights) {
    MeshPoint point;
    point.position = t.shape * vec3(1, weights.value.yz);
    point.position_dx = mat2x3(t.shape[1], t.shape[2]) * weights.dx.yz;
    point.position_dy = mat2x3(t.shape[1], t.shape[2]) * weights.dy.yz;
    point.normal = t.normals * weights.value;
    point.is_front = (planes.value.z > 0) != t.is_mirrored;
    point.uvs = Uvs(vec4(0), vec4(0), vec4(0));
    point.color = vec4(1);
    point.tangent = vec4(0);
    if (t.has_uvs)
        point.uvs = uvs_at(t.material, t.uvs, weights);
    if (t.has_colors || t.has_tangents) {
        Instance instance = read_instance(t.instance);
        ClusterData data = cluster_decode(t.cluster, instance);
        VertexLayout at = cluster_vertex_layout(data);
        uvec3 corners = cluster_corners(data, t.triangle);
        if (t.has_colors) { // from corner 0, so that equal alphas stay exact
            mat3x4 colors = triangle_colors(data, at, corners);
            point.color = colors[0] + mat2x4(colors[1] - colors[0], colors[2] - colors[0]) * weights.value.yz;
        }
        if (t.has_tangents)
            point.tangent = tangent_at(data, at, corners, instance, weights.value);
    }
    return point;
}

#endif
