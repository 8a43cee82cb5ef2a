#version 460
// The vertex shader of every pass of the draw list. It projects and snaps as the cluster pipeline does, so both paths
// cover the same pixels.

#define VARYING out
#include "clusters/project.glsl"
#include "drawlist/varyings.glsl"
#include "drawlist/vertex.glsl"
#include "face_id.glsl"

invariant gl_Position; // the G-buffer pass must reproduce the prepass's depths exactly

// Scales into the viewport's top left corner, as the GPU chose the cascade's size after the CPU set the viewport.
vec4 into_viewport_corner(vec4 clip) {
    vec2 scale = vec2(view_size(view)) / vec2(viewport_width, viewport_height);
    return vec4((clip.x + 1) * scale.x - 1, 1 - (1 - clip.y) * scale.y, clip.zw);
}

void main() {
    DrawItem item = drawn_item();
    uint index = gl_VertexIndex;
    v_ids = drawn_ids(item, NO_ID, 0);
    v_weights = vec2(0);
    if ((VARIANT & DRAW_BY_TRIANGLE) != 0) {
        uint corner = index - block[item.piece + PIECE_INDICES], face_word = read_face_id(item.piece, corner / 3);
        v_ids = drawn_ids(item, face_word, corner / 3);
        if ((VARIANT & DRAW_BARYCENTRICS) != 0)
            v_weights = source_corner_weights(face_word, vec3(equal(uvec3(corner % 3), uvec3(0, 1, 2)))).yz;
        index = block[index];
    }
    PlacedVertex vertex = place_vertex(item, index, view);
    vec4 clip = transform_point(grid_to_clip(read_instance(item.instance), VIEW(view, now)), vertex.on_grid);
    gl_Position = (item.material & ITEM_CROSSES_EYE_PLANE) != 0 ? clip : snap_for_hardware(clip, view);
    if ((VARIANT & DRAW_CASTS) != 0)
        gl_Position = into_viewport_corner(gl_Position);
    v_position = vertex.position;
    v_normal = vertex.normal;
    v_tangent = vertex.tangent;
    vec4 color = vertex_color(vertex.color);
    v_color = vec4(color.rgb, 1 - color.a);
    v_uvs = vertex.uvs;
    v_on_grid = vertex.at_rest;
}
