#version 460
// The vertex shader raster path: one indirect draw, with an instance per cluster and three vertices per possible
// triangle.

#include "clusters/pass_constants.glsl"
#include "clusters/project.glsl"
#include "clusters/sides.glsl"

layout(location = 0) flat out uvec2 id_and_windings;

void main() {
    uint slot = list_first(LIST(LIST_HARDWARE, pass_constants.phase)) + gl_InstanceIndex, triangle = gl_VertexIndex / 3;
    uvec2 item = items[slot];
    Instance instance = read_instance(instance_of(item.x));
    ClusterData data = cluster_decode(item.y, instance);
    gl_Position = vec4(0, 0, -1, 1);
    id_and_windings = uvec2(0);
    if (triangle >= data.triangle_count)
        return;
    uint view = view_of(item.x);
    vec3 position = cluster_position(data, cluster_corners(data, triangle)[gl_VertexIndex % 3]);
    vec4 clip = transform_point(grid_to_clip(instance, VIEW(view, now)), position);
    gl_Position = raster_paths_are_mixed() ? snap_for_hardware(clip, view) : clip;
    id_and_windings = uvec2(triangle_id(slot, triangle), drawn_windings(data, instance, triangle));
}
