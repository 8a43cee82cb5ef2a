#version 460
// The compute rasterizer's first pass, after Nanite's software rasterizer (see clusters/visibility.h). One group draws
// a full cluster in three steps. It projects the vertices. It culls back-facing and sub-pixel triangles, which are the
// majority, and compacts the survivors. It then rasterizes each survivor by scanlines, on one thread. Tiny clusters are
// drawn by single threads.

#define APPENDS
#include "clusters/small_triangle.glsl"

layout(local_size_x = SMALL_GROUP) in;

// The per-cluster setup, packed for shared memory.
struct Prepared {
    mat4 to_clip; // from unscaled positions or, if the cluster is deformed, from the grid
    uvec4 low_and_slot;
    uvec4 positions; // first word, vertex count, bit widths (a byte per axis), view
    uvec4 triangles; // first word, triangle count, cluster_windings, flags for this instance
};

Prepared prepare(uint slot, out Deformer deformer) {
    uvec2 item = items[slot];
    uint view = view_of(item.x);
    Instance instance = read_instance(instance_of(item.x));
    ClusterData data = cluster_decode(item.y, instance);
    deformer = data.deformer;
    uint windings = cluster_windings(data, instance);
    if (routes_by_material() && windings == NOTHING_DRAWN)
        data.vertex_count = data.triangle_count = 0;
    uint bits = data.position_bits.x | data.position_bits.y << 8 | data.position_bits.z << 16;
    uint flags = data.flags & ~CLUSTER_ANY_MASKED | (has_costly_fragments(data, instance) ? CLUSTER_ANY_MASKED : 0);
    mat4 to_clip = grid_to_clip(instance, VIEW(view, now));
    for (int axis = 0; axis < 3; axis++)
        to_clip[axis] *= deforms(deformer) ? 1 : position_scale(data.flags);
    return Prepared(to_clip, uvec4(data.low, slot), uvec4(data.positions, data.vertex_count, bits, view),
                    uvec4(data.triangles, data.triangle_count, windings, flags));
}

// A partial ClusterData: enough to decode positions and corners.
ClusterData prepared_data(Prepared cluster, Deformer deformer) {
    ClusterData data;
    data.deformer = deformer;
    data.low = cluster.low_and_slot.xyz;
    data.position_bits = uvec3(cluster.positions.z) >> uvec3(0, 8, 16) & 0xFF;
    data.positions = cluster.positions.x;
    data.triangles = cluster.triangles.x;
    data.flags = cluster.triangles.w;
    return data;
}

uint prepared_windings(Prepared cluster, uint triangle) {
    if (cluster.triangles.z != 0)
        return cluster.triangles.z;
    uvec2 item = items[cluster.low_and_slot.w];
    Instance instance = read_instance(instance_of(item.x));
    return drawn_windings(cluster_decode(item.y, instance), instance, triangle);
}

// ---- Full clusters ----

// Shared memory limits occupancy, so keep it small.
const uint BATCH = 8;
shared Prepared batch[BATCH];
shared Deformer deformers[BATCH]; // apart, so that a variant without deformation leaves them out
shared ivec2 vertex_xy[CLUSTER_MAX_VERTICES];
shared float vertex_depths[CLUSTER_MAX_VERTICES];
shared uint survivors[CLUSTER_MAX_TRIANGLES]; // one byte each: three clockwise corners and the triangle
shared uint survivor_count;

void project_vertices(Prepared cluster, Deformer deformer) {
    ClusterData data = prepared_data(cluster, deformer);
    [[dont_unroll]] for (uint vertex = gl_LocalInvocationID.x; vertex < cluster.positions.y; vertex += SMALL_GROUP) {
        vec3 position = unscaled_position(data, vertex);
        if (deforms(deformer))
            position =
                deform(deformer, vertex, GridVertex(position * position_scale(data.flags), vec3(0), vec3(0))).position;
        ScreenVertex projected = project_vertex(position, cluster.to_clip, vertex, cluster.positions.w);
        vertex_xy[vertex] = projected.xy;
        vertex_depths[vertex] = projected.depth;
    }
}

void cull_triangles(Prepared cluster) {
    [[dont_unroll]] for (uint triangle = gl_LocalInvocationID.x; triangle < cluster.triangles.y;
                         triangle += SMALL_GROUP) {
        uint windings = prepared_windings(cluster, triangle), id = triangle_id(cluster.low_and_slot.w, triangle);
        uvec3 corners = cluster_corners(prepared_data(cluster, NO_DEFORMER), triangle);
        bool clockwise;
        if (!cull_triangle(vertex_xy[corners.x], vertex_xy[corners.y], vertex_xy[corners.z], windings,
                           cluster.positions.w, id, clockwise))
            continue;
        uvec4 bytes = uvec4(clockwise ? corners : corners.xzy, triangle) << uvec4(0, 8, 16, 24);
        survivors[atomicAdd(survivor_count, 1)] = bytes.x | bytes.y | bytes.z | bytes.w;
    }
}

void fill_survivors(Prepared cluster) {
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < survivor_count; i += SMALL_GROUP) {
        uvec4 bytes = uvec4(survivors[i]) >> uvec4(0, 8, 16, 24) & 0xFF;
        ivec2 a = vertex_xy[bytes.x];
        vec3 depths = vec3(vertex_depths[bytes.x], vertex_depths[bytes.y], vertex_depths[bytes.z]);
        fill_small(a, vertex_xy[bytes.y] - a, vertex_xy[bytes.z] - a, depths, cluster.positions.w,
                   triangle_id(cluster.low_and_slot.w, bytes.w), (cluster.triangles.w & CLUSTER_ANY_MASKED) != 0);
    }
}

// Neighbouring clusters cost about the same, so they go to groups round-robin to balance the load. The threads set up a
// batch of clusters in parallel.
void draw_full_clusters(uint kind) {
    uint list = LIST(kind, pass_constants.phase), length = list_length(list), groups = gl_NumWorkGroups.x;
    for (uint first = gl_WorkGroupID.x; first < length; first += groups * BATCH) {
        uint thread = gl_LocalInvocationID.x;
        if (thread < BATCH && first + thread * groups < length) {
            Deformer deformer;
            batch[thread] = prepare(list_first(list) + first + thread * groups, deformer);
            if ((VARIANT & VARIANT_DEFORMATION) != 0)
                deformers[thread] = deformer;
        }
        barrier();
        for (uint i = 0; i < BATCH && first + i * groups < length; i++) {
            survivor_count = 0;
            project_vertices(batch[i], (VARIANT & VARIANT_DEFORMATION) != 0 ? deformers[i] : NO_DEFORMER);
            barrier();
            cull_triangles(batch[i]);
            barrier();
            fill_survivors(batch[i]);
            barrier();
        }
    }
}

// ---- Tiny clusters ----

void draw_tiny_triangle(Prepared cluster, Deformer deformer, uint triangle) {
    ClusterData data = prepared_data(cluster, deformer);
    uint windings = prepared_windings(cluster, triangle), view = cluster.positions.w,
         id = triangle_id(cluster.low_and_slot.w, triangle);
    uvec3 corners = cluster_corners(data, triangle);
    mat3 p = mat3(unscaled_position(data, corners.x), unscaled_position(data, corners.y),
                  unscaled_position(data, corners.z));
    if (deforms(deformer))
        p = deform_triangle(deformer, corners, GridTriangle(p * position_scale(data.flags), mat3(0), mat3(0)))
                .positions;
    ScreenVertex a = project_vertex(p[0], cluster.to_clip, corners.x, view);
    ScreenVertex b = project_vertex(p[1], cluster.to_clip, corners.y, view);
    ScreenVertex c = project_vertex(p[2], cluster.to_clip, corners.z, view);
    bool clockwise;
    if (!cull_triangle(a.xy, b.xy, c.xy, windings, view, id, clockwise))
        return;
    vec3 depths = vec3(a.depth, b.depth, c.depth);
    fill_small(a.xy, (clockwise ? b.xy : c.xy) - a.xy, (clockwise ? c.xy : b.xy) - a.xy,
               clockwise ? depths : depths.xzy, view, id, (cluster.triangles.w & CLUSTER_ANY_MASKED) != 0);
}

// Neighbouring threads take the same triangle range of neighbouring clusters, which tend to be alike.
void draw_tiny_clusters() {
    uint list = LIST(LIST_TINY, pass_constants.phase), length = list_length(list),
         threads = gl_NumWorkGroups.x * SMALL_GROUP;
    for (uint i = gl_GlobalInvocationID.x; i < length * (TINY_TRIANGLES / TINY_PER_THREAD); i += threads) {
        uint slot = list_first(list) + i % length, first = i / length * TINY_PER_THREAD;
        if (first >= cluster_triangle_count(CLUSTER_HEADER(items[slot].y).counts))
            continue;
        Deformer deformer;
        Prepared cluster = prepare(slot, deformer);
        [[dont_unroll]] for (uint triangle = first; triangle < min(first + TINY_PER_THREAD, cluster.triangles.y);
                             triangle++)
            draw_tiny_triangle(cluster, deformer, triangle);
    }
}

void main() {
    draw_tiny_clusters();
#ifdef RASTER_HOOK // it has no build for the graphics pipeline
    [[dont_unroll]] for (uint kind = LIST_COMPUTE; kind <= LIST_HARDWARE; kind += LIST_HARDWARE - LIST_COMPUTE)
        draw_full_clusters(kind);
#else
    draw_full_clusters(LIST_COMPUTE);
#endif
}
