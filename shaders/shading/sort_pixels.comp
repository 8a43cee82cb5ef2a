#version 460
// The first half of the binned material pass; see render/shading/bins.h. A group sorts one tile's pixels by shader,
// with a counting sort in shared memory, and appends each shader's run to that shader's bin. It also shades the
// background.

#extension GL_EXT_control_flow_attributes : require

#include "clusters/facing.glsl"
#include "clusters/hit.glsl"
#include "meshes.glsl"
#include "render/shading/layout.h"
#include "shading/materials.glsl"
#include "shading/scene_images.glsl"

layout(local_size_x = SORT_GROUP) in;

layout(push_constant) uniform Push {
    BinConstants bin_constants;
};
layout(binding = BIND_SECOND_OUTPUT) restrict buffer Bins {
    uint bin_words[];
};

shared uint bin_sizes[MAX_BINS], bin_starts[MAX_BINS];
shared uint sorted_count;

// A thread takes four pixels of a column, so that neighbouring threads load and store neighbouring pixels.
uvec2 own_pixel(uvec2 top, uint i) {
    return top + uvec2(0, i);
}

// The bin of each of four pixels; at least MAX_BINS if it has none in this round. One must be a cluster's. Each takes a
// chain of five loads, so all four go side by side, without branches. Only clusters with several materials need more.
uvec4 find_bins(uvec4 ids, bvec4 is_cluster, uint camera) {
    ids = mix(uvec4(is_cluster.x ? ids.x : is_cluster.y ? ids.y : is_cluster.z ? ids.z : ids.w), ids, is_cluster);
    uvec4 found;
    uint unsure = 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 item = items[setup.first_canonical + (stored_triangle_id(ids[i]) >> CORNER_BITS)];
        Instance instance = read_instance(instance_of(item.x));
        ClusterData data = cluster_decode(item.y, instance);
        found[i] = instance_material(instance, range_material(data, 0));
        bool has_choice = data.range_count > 1 || cluster_has(data, CLUSTER_HAS_TWINS);
        unsure |= uint(has_choice) << i & meshes[instance_mesh(instance)].material_mask;
    }
    [[dont_unroll]] for (; unsure != 0; unsure &= unsure - 1) {
        uint i = uint(findLSB(unsure));
        Hit hit = decode_hit(uvec2(ids[i], 1));
        Instance instance = read_instance(hit.instance);
        uint material = shown_material(cluster_decode(hit.cluster, instance), hit.triangle, instance, camera);
        found = mix(found, uvec4(instance_material(instance, material)), equal(uvec4(0, 1, 2, 3), uvec4(i)));
    }
    [[unroll]] for (uint i = 0; i < 4; i++)
        found[i] = materials[found[i]].shader;
    return mix(uvec4(MAX_BINS), found - bin_constants.first_shader, is_cluster);
}

// Each pixel's place in its bin. Most threads have one bin, and take one atomic.
uvec4 count_pixels(uvec4 bins) {
    if (bins == bins.xxxx)
        return bins.x < MAX_BINS ? atomicAdd(bin_sizes[bins.x], 4) + uvec4(0, 1, 2, 3) : uvec4(0);
    uvec4 ranks = uvec4(0);
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (bins[i] < MAX_BINS)
            ranks[i] = atomicAdd(bin_sizes[bins[i]], 1);
    return ranks;
}

void append_packets(uint bin, uint first_entry, uint count) {
    const uint GROUP_PACKETS = BIN_GROUP / PACKET_LENGTH;
    uint counters = bin_constants.counters + bin * BIN_COUNTER_STRIDE;
    uint packets = (count + PACKET_LENGTH - 1) / PACKET_LENGTH;
    uint first = atomicAdd(bin_words[counters + BIN_PACKET_COUNT], packets);
    atomicMax(bin_words[counters], (first + packets + GROUP_PACKETS - 1) / GROUP_PACKETS);
    if (first == 0)
        bin_words[counters + 1] = bin_words[counters + 2] = 1;
    first += bin_constants.packets + bin * bin_constants.bin_capacity;
    [[dont_unroll]] for (uint done = 0; done < count; done += PACKET_LENGTH)
        bin_words[first++] = (first_entry + done) * PACKET_LENGTH + min(count - done, PACKET_LENGTH) - 1;
}

void main() {
    uint thread = gl_LocalInvocationID.x, tile = bin_constants.first_tile + gl_WorkGroupID.x;
    uint camera = tile / bin_constants.camera_tiles;
    tile %= bin_constants.camera_tiles;
    uvec2 top = uvec2(tile % bin_constants.tiles_x, tile / bin_constants.tiles_x) * BIN_TILE +
                uvec2(thread % BIN_TILE, thread / BIN_TILE * 4);
    if (thread < MAX_BINS)
        bin_sizes[thread] = 0;
    if (thread == 0)
        sorted_count = 0;
    barrier();

    uvec4 ids;
    bvec4 is_cluster;
    uint empty = 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 pixel = min(own_pixel(top, i), view_size(camera) - 1), value = pixels[view_pixel_index(camera, pixel)];
        bool counts = pixel == own_pixel(top, i) && value.x != DRAW_LIST_ID;
        ids[i] = value.x;
        is_cluster[i] = counts && value.y != 0;
        empty |= uint(counts && value.y == 0 && bin_constants.first_shader == 0) << i;
    }
    uvec4 bins = any(is_cluster) ? find_bins(ids, is_cluster, camera) : uvec4(MAX_BINS), ranks = count_pixels(bins);
    barrier();
    uint size = thread < MAX_BINS ? bin_sizes[thread] : 0;
    if (size != 0)
        bin_starts[thread] = gl_WorkGroupID.x * BIN_TILE_PIXELS + atomicAdd(sorted_count, size);
    barrier();

    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (bins[i] < MAX_BINS) {
            uint entry = bin_constants.entries + 2 * (bin_starts[bins[i]] + ranks[i]);
            bin_words[entry] = ids[i];
            bin_words[entry + 1] = own_pixel(top, i).y << 16 | own_pixel(top, i).x;
        }
    }
    if (size != 0)
        append_packets(thread, bin_starts[thread], size);
    [[dont_unroll]] for (; empty != 0; empty &= empty - 1) {
        uvec2 pixel = own_pixel(top, uint(findLSB(empty)));
        store_shaded(camera, pixel, shaded_background(view_ray(camera, vec2(pixel) + 0.5).direction));
    }
}
