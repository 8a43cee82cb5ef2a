// Decodes a cluster's vertex attributes other than positions.
#ifndef CLUSTERS_ATTRIBUTES_GLSL
#define CLUSTERS_ATTRIBUTES_GLSL

#include "clusters/cluster.glsl"
#include "color.glsl"
#include "octahedral.glsl"

// Where each attribute starts within a vertex, in bits. The normal is first.
struct VertexLayout {
    uint tangent, uv0, uv1, color, stride;
};

uint uv_header(ClusterData data, uint set) {
    return data.uv_headers + (set == 1 && cluster_has(data, CLUSTER_HAS_UV0) ? UV_HEADER_WORDS : 0);
}

bool cluster_has_uvs(ClusterData data, uint set) {
    return cluster_has(data, CLUSTER_HAS_UV0 << set);
}

uint uv_bits(ClusterData data, uint set) {
    uint format = cluster_has_uvs(data, set) ? pool[uv_header(data, set) + 2] : 0;
    return (format & 0xFF) + (format >> 8 & 0xFF);
}

VertexLayout cluster_vertex_layout(ClusterData data) {
    VertexLayout at;
    at.tangent = 2 * data.normal_bits;
    at.uv0 = at.tangent + (cluster_has(data, CLUSTER_HAS_TANGENTS) ? 2 * data.normal_bits + 1 : 0);
    at.uv1 = at.uv0 + uv_bits(data, 0);
    at.color = at.uv1 + uv_bits(data, 1);
    at.stride = at.color + (cluster_has(data, CLUSTER_HAS_COLORS) ? 32 : 0);
    return at;
}

vec3 decode_octahedral(uint word, uint bits) {
    vec2 xy = vec2(low_bits(word, bits), low_bits(word >> bits, bits)) / float((1u << (bits - 1)) - 1) - 1;
    return octahedral_to_vector(xy);
}

vec3 bind_normal(ClusterData data, VertexLayout at, uint vertex) {
    return decode_octahedral(pool_bits(data.attributes, vertex * at.stride), data.normal_bits);
}

// Returns what triangle_from_eye does, and skins each corner only once to find its normal on the grid too.
mat3 triangle_with_normals(ClusterData data, VertexLayout at, uvec3 corners, mat4x3 to_eye, out mat3 normals) {
    mat3 positions = bind_positions(data, corners);
    normals =
        mat3(bind_normal(data, at, corners.x), bind_normal(data, at, corners.y), bind_normal(data, at, corners.z));
    GridTriangle posed = deform_triangle(data.deformer, corners, GridTriangle(positions, normals, mat3(0)));
    normals = posed.normals;
    return shape_from_eye(posed.positions, to_eye);
}

vec4 bind_tangent(ClusterData data, VertexLayout at, uint vertex) {
    uint word = pool_bits(data.attributes, vertex * at.stride + at.tangent);
    return vec4(decode_octahedral(word, data.normal_bits), (word >> 2 * data.normal_bits & 1) != 0 ? -1 : 1);
}

// On the grid, with the bitangents' signs.
mat3x4 triangle_tangents(ClusterData data, VertexLayout at, uvec3 corners) {
    mat3x4 t =
        mat3x4(bind_tangent(data, at, corners.x), bind_tangent(data, at, corners.y), bind_tangent(data, at, corners.z));
    mat3 posed = deform_triangle(data.deformer, corners, GridTriangle(mat3(0), mat3(0), mat3(t))).tangents;
    return mat3x4(vec4(posed[0], t[0].w), vec4(posed[1], t[1].w), vec4(posed[2], t[2].w));
}

vec2 cluster_uv(ClusterData data, VertexLayout at, uint set, uint vertex) {
    uint header = uv_header(data, set), format = pool[header + 2];
    uint bit = vertex * at.stride + (set == 0 ? at.uv0 : at.uv1), u_bits = format & 0xFF, v_bits = format >> 8 & 0xFF;
    uvec2 q = uvec2(pool_field(data.attributes, bit, u_bits), pool_field(data.attributes, bit + u_bits, v_bits));
    return vec2(ivec2(uvec2(pool[header], pool[header + 1]) + q)) * exp2(-float(format >> 16));
}

// Returns linear colour.
vec4 cluster_color(ClusterData data, VertexLayout at, uint vertex) {
    vec4 color = unpackUnorm4x8(pool_bits(data.attributes, vertex * at.stride + at.color));
    return vec4(srgb_to_linear(color.rgb), color.a);
}

// The ids of back faces follow those of front faces.
uint cluster_face_id(ClusterData data, uint triangle) {
    return pool[data.attributes + words_for(data.vertex_count * cluster_vertex_layout(data).stride) + triangle];
}

#endif
