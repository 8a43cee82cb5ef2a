#version 460
// A group takes clusters in turn, a thread to a vertex and then to a triangle. Most triangles face away or miss every
// pixel centre, so the survivors are dealt out anew to be filled. Those that are large or need clipping go on
// to raster_large.

#extension GL_EXT_control_flow_attributes : require

#define APPENDS
#include "clusters/triangle.glsl"

const int SMALL_AREA_PX = 192;          // of the box
const int MASKED_AREA_PX = 12;          // one thread would wait for a texture at each pixel in turn
const int SMALL_REACH = 32 * SUBPIXELS; // from the first corner; keeps edge functions within 32 bits
const uint TILES_PER_PART = 2, MOST_PARTS = 512, CLIPPED_PARTS = 128;

// ---- Large triangles ----

// A vertex that needs clipping has an x from here up, far from any other's, and in y the sides that it is beyond.
const int UNCLIPPED = 1 << 30;

uint side_bits(bvec4 beyond) {
    return uint(beyond.x) | uint(beyond.y) << 1 | uint(beyond.z) << 2 | uint(beyond.w) << 3;
}

ivec2 mark_unclipped(vec4 clip, uint vertex) {
    uint sides = side_bits(greaterThan(vec4(-clip.x, clip.y, clip.x, -clip.y), clip.wwww)) | uint(clip.z > clip.w) << 4;
    return ivec2(UNCLIPPED + (vertex << 16), sides);
}

uint sides_beyond(ivec2 xy, uint view) {
    if (xy.x >= UNCLIPPED)
        return xy.y;
    return side_bits(bvec4(lessThan(xy, ivec2(-SUBPIXELS)), greaterThan(xy, ivec2(view_size(view)) * SUBPIXELS)));
}

void hand_on(uint id, uint parts) {
    if (!IS_FIRST_DRAWING) // the list has it already
        return;
    uint list = LIST(LIST_LARGE, stage.phase), place = atomicAdd(counters[list * COUNTER_STRIDE], parts);
    for (uint part = 0; part < parts; part++)
        list_write(list, place + part, uvec2(id, parts << 16 | part));
}

void hand_on_large(ivec2 a, ivec2 b, ivec2 c, uint windings, uint view, uint id) {
    uint parts = 0;
    Triangle triangle;
    if (max(a.x, max(b.x, c.x)) >= UNCLIPPED) {
        parts = (sides_beyond(a, view) & sides_beyond(b, view) & sides_beyond(c, view)) != 0 ? 0 : CLIPPED_PARTS;
    } else if (triangle_set_up(ScreenVertex(a, 0), ScreenVertex(b, 0), ScreenVertex(c, 0), windings, view, triangle)) {
        uvec2 tiles = uvec2(triangle.high - triangle.low) / TILE_PX + 1;
        parts = min((tiles.x * tiles.y + TILES_PER_PART - 1) / TILES_PER_PART, MOST_PARTS);
    }
    if (parts != 0)
        hand_on(id, parts);
}

// ---- Small triangles ----

int cross_32(ivec2 a, ivec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Clockwise, with corners a, b and c.
void fill_small(ivec2 a, ivec2 ab, ivec2 ac, vec3 depths, uint view, uint id, int most_area_px) {
    ivec2 low = max((a + min(min(ab, ac), 0) + SUBPIXELS - 1) >> SUBPIXEL_BITS, 0);
    ivec2 size = min((a + max(max(ab, ac), 0) + SUBPIXELS - 1) >> SUBPIXEL_BITS, ivec2(view_size(view))) - low;
    if (min(size.x, size.y) <= 0)
        return;
    if (size.x * size.y > most_area_px) {
        hand_on(id, 1);
        return;
    }

    // The functions of edges bc, ca and ab, which weigh corners a, b and c.
    ivec2 bc = ac - ab, from_a = low * SUBPIXELS - a;
    int area = cross_32(ab, ac), b_weight = cross_32(from_a, ac), c_weight = cross_32(ab, from_a);
    ivec3 bias = ivec3(edge_bias(bc), edge_bias(-ac), edge_bias(ab));
    ivec3 row = ivec3(area - b_weight - c_weight, b_weight, c_weight) - bias;
    ivec3 step_x = ivec3(-bc.y, ac.y, -ab.y) * SUBPIXELS, step_y = ivec3(bc.x, -ac.x, ab.x) * SUBPIXELS;
    vec2 slope = (depths.yz - depths.x) / float(area);
    float base = depths.x + dot(slope, vec2(bias.yz));

    Mask mask = mask_open(id, view, low);
    uint pixel = view_pixel_index(view, uvec2(low)), pitch = views[view].pitch;

    // Where each edge crosses a row gives its span. Moved to the middle between two multiples of SUBPIXELS, a function
    // keeps its sign at every centre, fits a float exactly, and crosses too far from any centre for rounding to matter.
    // Level edges are sides of the box, which has already dealt with them.
    bvec3 starts = greaterThan(step_x, ivec3(0)), ends = lessThan(step_x, ivec3(0));
    vec3 to_crossing = -1 / vec3(step_x);
    vec3 to_start = mix(vec3(0), to_crossing, starts), to_end = mix(vec3(0), to_crossing, ends),
         open_end = mix(vec3(size.x), vec3(0), ends);
    float depth_step = dot(vec2(step_x.yz), slope);
    for (int y = 0; y < size.y; y++, row += step_y, pixel += pitch) {
        vec3 edges = vec3(row & ~(SUBPIXELS - 1) | SUBPIXELS / 2), from = edges * to_start,
             to = fma(edges, to_end, open_end);
        int x = int(ceil(max(max(from.x, 0), max(from.y, from.z)))),
            end = int(ceil(min(min(to.x, size.x), min(to.y, to.z))));
        vec2 weights = vec2(row.yz + step_x.yz * x);
        float depth = fma(weights.x, slope.x, fma(weights.y, slope.y, base));
        [[dont_unroll]] for (; x < end; x++, depth += depth_step)
            write_masked_fragment(mask, ivec2(x, y), pixel + x, depth, id);
    }
}

// ---- Clusters ----

// What drawing a cluster needs. Threads prepare a batch of these side by side.
struct Prepared {
    mat4 to_clip;
    uvec4 low_and_slot;
    uvec4 positions; // their first word and count, their bits in a byte an axis, and the view
    uvec4 triangles; // their first word and count, cluster_windings, and whether any is masked
};

// Shared memory is what limits how many groups run at once, so there is little of it.
const uint TINY_LANES = RASTER_GROUP * TINY_CLUSTER_SIZE / CLUSTER_MAX_VERTICES;
shared Prepared batch[RASTER_BATCH];
shared ivec2 vertex_xy[CLUSTER_MAX_VERTICES];
shared float vertex_depths[CLUSTER_MAX_VERTICES];
shared uint
    survivors[CLUSTER_MAX_TRIANGLES]; // three clockwise corners and the triangle in CORNER_BITS each, then the share
shared uint survivor_count;

void prepare(uint place, uint slot) {
    uvec2 item = items[slot];
    uint view = subject_view(item.x) + stage.view_offset;
    Instance instance = instances[subject_instance(item.x)];
    ClusterData data = cluster_open(item.y);
    if (!IS_TURN_OF_CLUSTER(data, instance))
        data.vertex_count = data.triangle_count = 0;
    uint bits = data.position_bits.x | data.position_bits.y << 8 | data.position_bits.z << 16;
    batch[place].low_and_slot = uvec4(data.low, slot);
    batch[place].positions = uvec4(data.positions, data.vertex_count, bits, view);
    batch[place].triangles = uvec4(data.triangles, data.triangle_count, cluster_windings(data, instance),
                                   materials_have(instance, data.flags, CLUSTER_ANY_MASKED));

    batch[place].to_clip = grid_to_clip(instance, views[view].now);
}

// Returns whether it is small, may cover a pixel, and shows a face that is drawn. Hands on the large ones.
bool sift_triangle(uvec3 corners, uint windings, uint view, uint id, out bool clockwise) {
    ivec2 a = vertex_xy[corners.x], b = vertex_xy[corners.y], c = vertex_xy[corners.z], ab = b - a, ac = c - a;
    uvec2 reach = uvec2(ab + SMALL_REACH) | uvec2(ac + SMALL_REACH);
    if ((reach.x | reach.y) >= 2 * SMALL_REACH) {
        hand_on_large(a, b, c, windings, view, id);
        return false;
    }
    // It spans a pixel centre only if its corners lie between different centres, in x and in y.
    uvec2 spans = uvec2((a - 1 ^ b - 1) | (a - 1 ^ c - 1));
    int area = cross_32(ab, ac);
    clockwise = area > 0;
    return min(spans.x, spans.y) >= SUBPIXELS && area != 0 &&
           (windings & (clockwise ? CLOCKWISE : COUNTER_CLOCKWISE)) != 0;
}

// `lanes` threads share the cluster, of which this is number `lane`.
void project_vertices(uint place, uint lane, uint lanes, uint first_vertex) {
    uvec4 positions = batch[place].positions;
    mat4 to_clip = batch[place].to_clip;
    ClusterData data;
    data.low = batch[place].low_and_slot.xyz;
    data.position_bits = uvec3(positions.z, positions.z >> 8, positions.z >> 16) & 0xFF;
    data.positions = positions.x;
    [[dont_unroll]] for (uint vertex = lane; vertex < positions.y; vertex += lanes) {
        vec4 clip = transform_point(to_clip, cluster_position(data, vertex));
        ScreenVertex snapped = snap(clip, positions.w);
        if (needs_clipping(clip, positions.w))
            snapped.xy = mark_unclipped(clip, vertex);
        vertex_xy[first_vertex + vertex] = snapped.xy;
        vertex_depths[first_vertex + vertex] = snapped.depth;
    }
}

void sift_triangles(uint place, uint share, uint lane, uint lanes) {
    uvec4 triangles = batch[place].triangles;
    uint slot = batch[place].low_and_slot.w, view = batch[place].positions.w;
    ClusterData data;
    data.triangles = triangles.x;
    [[dont_unroll]] for (uint triangle = lane; triangle < triangles.y; triangle += lanes) {
        uint windings = triangles.z;
        if (windings == 0)
            windings =
                drawn_windings(cluster_open(items[slot].y), instances[subject_instance(items[slot].x)], triangle);
        if (!IS_TURN_OF_WINDINGS(windings))
            continue;
        uvec3 corners = cluster_corners(data, triangle);
        bool clockwise;
        if (!sift_triangle(share * TINY_CLUSTER_SIZE + corners, windings, view, triangle_id(slot, triangle), clockwise))
            continue;
        uvec4 fields = uvec4(clockwise ? corners : corners.xzy, triangle) << uvec4(0, 1, 2, 3) * CORNER_BITS;
        survivors[atomicAdd(survivor_count, 1)] = fields.x | fields.y | fields.z | fields.w | share << 4 * CORNER_BITS;
    }
}

void fill_survivor(uint first_place, uint survivor) {
    uvec4 fields = (uvec4(survivor) >> uvec4(0, 1, 2, 3) * CORNER_BITS) % CLUSTER_MAX_VERTICES;
    uint share = survivor >> 4 * CORNER_BITS, place = first_place + share;
    uvec3 corners = share * TINY_CLUSTER_SIZE + fields.xyz;
    ivec2 a = vertex_xy[corners.x];
    vec3 depths = vec3(vertex_depths[corners.x], vertex_depths[corners.y], vertex_depths[corners.z]);
    bool is_masked = (VARIANT & VARIANT_MASKS) != 0 && batch[place].triangles.w != 0;
    fill_small(a, vertex_xy[corners.y] - a, vertex_xy[corners.z] - a, depths, batch[place].positions.w,
               triangle_id(batch[place].low_and_slot.w, fields.w), is_masked ? MASKED_AREA_PX : SMALL_AREA_PX);
}

// Draws `count` clusters of the batch at once, with `lanes` threads to each.
void draw_clusters(uint first_place, uint count, uint lanes) {
    uint share = gl_LocalInvocationID.x >> findMSB(lanes), lane = gl_LocalInvocationID.x & (lanes - 1);
    survivor_count = 0;
    if (share < count)
        project_vertices(first_place + share, lane, lanes, share * TINY_CLUSTER_SIZE);
    barrier();
    if (share < count)
        sift_triangles(first_place + share, share, lane, lanes);
    barrier();
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < survivor_count; i += RASTER_GROUP)
        fill_survivor(first_place, survivors[i]);
    barrier();
}

// Its clusters are `stride` slots apart.
void draw_batch(uint first_slot, uint stride, uint count, uint lanes) {
    if (gl_LocalInvocationID.x < count)
        prepare(gl_LocalInvocationID.x, first_slot + gl_LocalInvocationID.x * stride);
    barrier();
    uint at_once = RASTER_GROUP >> findMSB(lanes);
    for (uint place = 0; place < count; place += at_once)
        draw_clusters(place, min(count - place, at_once), lanes);
}

void main() {
    // Neighbours in the list cost about the same, so full clusters are dealt out like cards, and to every group.
    uint full = LIST(LIST_COMPUTE, stage.phase), tiny = LIST(LIST_TINY, stage.phase), groups = gl_NumWorkGroups.x;
    uint full_count = list_length(full), tiny_count = list_length(tiny);
    uint full_batches = max(min(full_count, groups), (full_count + RASTER_BATCH - 1) / RASTER_BATCH);
    uint batches = full_batches + (tiny_count + RASTER_BATCH - 1) / RASTER_BATCH;
    for (uint i = gl_WorkGroupID.x; i < batches; i += groups) {
        bool is_tiny = i >= full_batches;
        uint first = is_tiny ? (i - full_batches) * RASTER_BATCH : i, stride = is_tiny ? 1 : full_batches;
        uint count = min(((is_tiny ? tiny_count : full_count) - first + stride - 1) / stride, RASTER_BATCH);
        draw_batch(list_first(is_tiny ? tiny : full) + first, stride, count, is_tiny ? TINY_LANES : RASTER_GROUP);
    }
}
