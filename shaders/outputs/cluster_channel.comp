#version 460
// Fills a channel from the visibility buffer. For the draw list's pixels it has only depth; drawn_channel.comp fills in
// the rest.

#extension GL_EXT_control_flow_attributes : require

#include "clusters/attributes.glsl"
#include "clusters/hit.glsl"
#include "clusters/normal_offset.glsl"
#include "clusters/source_instance.glsl"
#include "outputs/depth.glsl"
#include "shading/barycentrics.glsl"
#include "triangle_plane.glsl"

uint face_word(ClusterData data, uint triangle, Instance instance, uint view) {
    if (!cluster_has(data, CLUSTER_HAS_FACE_IDS))
        return NO_ID;
    return cluster_face_id(data, triangle + (shows_twin(data, triangle, instance, view) ? data.triangle_count : 0));
}

// Within the triangle's range.
float distance_on_triangle(uint view, uvec2 pixel, mat3 corners) {
    TrianglePlane plane = triangle_plane(corners);
    vec3 along = VIEW(view, forward).xyz * corners;
    return clamp(view_distance_to_plane(view, vec2(pixel) + 0.5, plane.point, plane.normal),
                 min(along.x, min(along.y, along.z)), max(along.x, max(along.y, along.z)));
}

// Without its normal offset and, if steep, without the effect of snapping.
float true_distance(Hit hit, uint view, uvec2 pixel, bool is_steep) {
    Instance instance = read_instance(hit.instance);
    ClusterData data = cluster_decode(hit.cluster, instance);
    vec2 bias = (VARIANT & VARIANT_NORMAL_OFFSETS) != 0 ? triangle_depth_bias(data, hit.triangle, instance, view)
                                                        : NO_DEPTH_BIAS;
    float distance = view_distance(view, remove_depth_bias(bias, hit.depth));
    if (!is_steep)
        return distance;
    mat3 points = triangle_points(data, hit.triangle, grid_to_eye(instance, VIEW(view, now)));
    return corrected_distance(distance, distance_on_triangle(view, pixel, points));
}

// Few pixels need their triangle. They come last, so that the others' loads overlap and fewer threads wait.
void write_depths(uint camera) {
    uint steep_rows = 0, pending_rows = 0;
    vec4 distances;
    [[unroll]] for (uint row = 0; row < ROWS_PER_THREAD; row++) {
        uvec2 pixel = min(thread_pixel(row), view_size(camera) - 1);
        Hit hit = read_hit(camera, pixel);
        bool is_steep = has_steep_depth(camera, pixel, hit.depth);
        bool has_offset = (VARIANT & VARIANT_NORMAL_OFFSETS) != 0 && hit.is_cluster &&
                          (cluster_flags(CLUSTER_HEADER(hit.cluster)) & CLUSTER_HAS_NORMAL_OFFSETS) != 0;
        steep_rows |= uint(is_steep) << row;
        pending_rows |= uint(hit.is_cluster && (is_steep || has_offset)) << row;
        distances[row] = hit.depth > 0 ? view_distance(camera, hit.depth) : 0;
    }
    [[dont_unroll]] for (; pending_rows != 0; pending_rows &= pending_rows - 1) {
        uint row = uint(findLSB(pending_rows));
        uvec2 pixel = min(thread_pixel(row), view_size(camera) - 1);
        float distance = true_distance(read_hit(camera, pixel), camera, pixel, (steep_rows >> row & 1) != 0);
        distances = mix(distances, vec4(distance), equal(uvec4(0, 1, 2, 3), uvec4(row)));
    }
    [[unroll]] for (uint row = 0; row < ROWS_PER_THREAD; row++)
        if (all(lessThan(thread_pixel(row), view_size(camera))))
            store_pixel(camera, thread_pixel(row),
                        distances[row] > 0 ? depth_words(camera, thread_pixel(row), distances[row]) : uvec3(0));
}

uvec3 cluster_value(Hit hit, uint view, uvec2 pixel) {
    Instance instance = read_instance(hit.instance);
    ClusterData data = cluster_decode(hit.cluster, instance);
    if (channel_has_ids())
        return id_words(source_instance(hit.instance, instance, data, hit.triangle),
                        face_word(data, hit.triangle, instance, view));

    uvec3 corners = cluster_corners(data, hit.triangle);
    VertexLayout at = cluster_vertex_layout(data);
    mat3 normals, shape = triangle_with_normals(data, at, corners, grid_to_eye(instance, VIEW(view, now)), normals);
    WeightPlanes planes = weight_planes(view, vec2(pixel) + 0.5, shape[0], shape[1], shape[2]);
    vec3 weights = weights_at(planes, vec2(0)).value;
    if (CHANNEL == CHANNEL_BARYCENTRIC)
        return floatBitsToUint(source_corner_weights(face_word(data, hit.triangle, instance, view), weights));
    vec3 normal = normal_matrix(instance) * (normals * weights);
    bool is_front = (planes.value.z > 0) != instance_is_mirrored(instance);
    return normal_words(view, normal * inversesqrt(max(dot(normal, normal), 1e-36)) * (is_front ? 1.0 : -1.0));
}

uvec3 pixel_value(uint camera, uvec2 pixel) {
    Hit hit = read_hit(camera, pixel);
    return hit.is_cluster ? cluster_value(hit, camera, pixel) : uvec3(channel_has_ids() ? NO_ID : 0);
}

void main() {
    uint camera = gl_WorkGroupID.z;
    if (CHANNEL == CHANNEL_DEPTH) {
        write_depths(camera);
        return;
    }
    for (uint row = 0; row < ROWS_PER_THREAD; row++)
        if (all(lessThan(thread_pixel(row), view_size(camera))))
            store_pixel(camera, thread_pixel(row), pixel_value(camera, thread_pixel(row)));
}
