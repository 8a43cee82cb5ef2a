// Reading the finished visibility buffer.
#ifndef CLUSTERS_HIT_GLSL
#define CLUSTERS_HIT_GLSL

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"
#ifndef WITHOUT_PIXELS // for a pass that has their values from elsewhere, and no storage buffer to spare
#include "visibility.glsl"
#endif

struct Hit {
    float depth;     // 0 where nothing was drawn
    bool is_cluster; // if false, the fields below are unused
    uint instance, cluster, triangle;
};

uint stored_triangle_id(uint word) {
#ifdef FULL_TIER
    return word;
#else
    return word - 1; // see fragment_32.glsl
#endif
}

Hit decode_hit(uvec2 value) {
    bool is_cluster = value.y != 0 && value.x != DRAW_LIST_ID;
    value.x = stored_triangle_id(value.x);
    Hit hit = Hit(uintBitsToFloat(value.y), is_cluster, 0, 0, 0);
    if (!is_cluster)
        return hit;
    uvec2 item = items[setup.first_canonical + (value.x >> CORNER_BITS)];
    hit.instance = instance_of(item.x);
    hit.cluster = item.y;
    // In a damaged file, two clusters may share a canonical slot.
    hit.triangle = min(id_triangle(value.x), cluster_triangle_count(CLUSTER_HEADER(item.y).counts) - 1);
    return hit;
}

#ifndef WITHOUT_PIXELS
Hit read_hit(uint view, uvec2 pixel) {
    return decode_hit(pixels[view_pixel_index(view, pixel)]);
}

uint read_overdraw(uint view, uvec2 pixel) {
    return pixels[setup.pixel_count + view_pixel_index(view, pixel)].x;
}
#endif

#endif
