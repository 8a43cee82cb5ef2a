#version 460
// The first pass of the rasterizer for lenses; see lenses/lens_rays.h. One group draws a cluster: it projects the
// vertices, and then each thread tests the rays in one triangle's footprint. Large triangles are enqueued for
// raster_lens_large.comp.

#define APPENDS
#include "clusters/large_list.glsl"
#include "clusters/lens_triangle.glsl"

layout(local_size_x = SMALL_GROUP) in;

const int SMALL_AREA_PX = 96, MASKED_AREA_PX = 12;
const float PX_PER_PART = 2 * LENS_BLOCK * LENS_BLOCK, MAX_PARTS = 256;

struct DrawnCluster {
    uint slot, view;
    Instance instance;
    ClusterData data;
    mat4x3 to_eye;
};

DrawnCluster drawn_cluster(uint slot) {
    uvec2 item = items[slot];
    uint view = view_of(item.x);
    Instance instance = read_instance(instance_of(item.x));
    ClusterData data = cluster_decode(item.y, instance);
    if (routes_by_material() && cluster_windings(data, instance) == NOTHING_DRAWN)
        data.vertex_count = data.triangle_count = 0;
    return DrawnCluster(slot, view, instance, data, grid_to_eye(instance, VIEW(view, now)));
}

struct Corner {
    vec3 point;
    LensVertex projected;
};

Corner project_corner(DrawnCluster cluster, uint vertex) {
    vec3 point = transform_point(cluster.to_eye, cluster_position(cluster.data, vertex));
    return Corner(point, lens_vertex(cluster.view, point));
}

void enqueue_large(uint view, uint id, mat3 directions) {
    if (is_outside_lens(view, directions))
        return;
    vec2 size_px = min(longest_chord(directions) * lens_focal(view), vec2(lens_image_size(view)));
    enqueue_triangle(id, uint(clamp(size_px.x * size_px.y / PX_PER_PART, 1, MAX_PARTS)));
}

void draw_triangle(DrawnCluster cluster, uint triangle, Corner a, Corner b, Corner c) {
    RayTriangle shape = ray_triangle(mat3(a.point, b.point, c.point), RAY_MARGIN);
    uint winding = shape.winding > 0 ? CLOCKWISE : shape.winding < 0 ? COUNTER_CLOCKWISE : 0;
    if ((drawn_windings(cluster.data, cluster.instance, triangle) & winding) == 0)
        return;
    PixelRect rect;
    bool is_bounded = project_footprint(cluster.view, a.projected, b.projected, c.projected, rect);
    ivec2 size = rect.high - rect.low + 1;
    if (is_bounded && min(size.x, size.y) <= 0)
        return;
    uint id = triangle_id(cluster.slot, triangle);
    bool is_masked = (VARIANT & VARIANT_MASKS) != 0 && has_costly_fragments(cluster.data, cluster.instance);
    if (!is_bounded || size.x * size.y > (is_masked ? MASKED_AREA_PX : SMALL_AREA_PX)) {
        enqueue_large(cluster.view, id, mat3(a.projected.direction, b.projected.direction, c.projected.direction));
        return;
    }
    LensTriangle traced = lens_triangle(shape, cluster.view, id);
    [[dont_unroll]] for (ivec2 pixel = rect.low; pixel.y <= rect.high.y;
                         pixel = pixel.x < rect.high.x ? pixel + ivec2(1, 0) : ivec2(rect.low.x, pixel.y + 1))
        trace_pixel(traced, pixel);
}

shared Corner corners[CLUSTER_MAX_VERTICES];

void main() {
    uint full = LIST(LIST_COMPUTE, pass_constants.phase), tiny = LIST(LIST_TINY, pass_constants.phase);
    uint full_count = list_length(full), count = full_count + list_length(tiny), thread = gl_LocalInvocationID.x;
    for (uint i = gl_WorkGroupID.x; i < count; i += gl_NumWorkGroups.x) {
        DrawnCluster cluster = drawn_cluster(i < full_count ? list_first(full) + i : list_first(tiny) + i - full_count);
        [[dont_unroll]] for (uint vertex = thread; vertex < cluster.data.vertex_count; vertex += SMALL_GROUP)
            corners[vertex] = project_corner(cluster, vertex);
        barrier();
        [[dont_unroll]] for (uint triangle = thread; triangle < cluster.data.triangle_count; triangle += SMALL_GROUP) {
            uvec3 at = cluster_corners(cluster.data, triangle);
            draw_triangle(cluster, triangle, corners[at.x], corners[at.y], corners[at.z]);
        }
        barrier();
    }
}
