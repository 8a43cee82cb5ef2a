#version 460
// The material pass: shades each pixel of the visibility buffer once, unless the draw list drew it.
//
// Decoding a triangle is a third of the work. A batch has enough pixels to fill the GPU with fewer threads, so there
// each thread shades a vertical strip, and decodes again only when the triangle changes.

#extension GL_EXT_control_flow_attributes : require

#ifndef FULL_TIER
#define UNIFORM_CASCADES // it has no storage buffer to spare
#endif

#include "shading/cluster_point.glsl"

#include "clusters/facing.glsl"
#include "clusters/hit.glsl"
#include "meshes.glsl"
#include "shading/lighting.glsl"
#include "shading/scene_images.glsl"
#include "variant.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

#define SHOW (VARIANT & SHOW_MASK)

TriangleSetup set_up(Hit hit, uint camera) {
    Instance instance = read_instance(hit.instance);
    uint material = instance_material(
        instance, shown_material(cluster_decode(hit.cluster, instance), hit.triangle, instance, camera));
    return triangle_setup(hit.instance, hit.cluster, hit.triangle, material, camera);
}

vec3 false_color(TriangleSetup t) {
    uint id = CLUSTER_HEADER(t.cluster).id, cluster = hash_uint(hash_uint(t.instance) + id);
    if (SHOW == SHOW_LOD)
        return color_of_level(id >> CLUSTER_LEVEL_SHIFT);
    return color_of_id(SHOW == SHOW_TRIANGLES ? cluster + t.triangle : cluster);
}

Shaded shade_triangle(TriangleSetup t, uint camera, vec2 position, vec3 to_eye) {
    uint maps = shown_maps(SHOW) & ~(is_baked(t.baked) ? MATERIAL_BASE_COLOR_MAP : 0);
    Surface surface = material_surface(t.material, triangle_point(t, camera, position), maps);
    if (SHOW == SHOW_SHADED)
        return Shaded(light_surface(camera, surface, to_eye), surface_coverage(surface, to_eye));
    return Shaded(shown_color(SHOW, surface, to_eye, false_color(t)), OPAQUE_COVERAGE);
}

// The thread's latest triangle.
TriangleSetup triangle;
uint triangle_id_set_up = DRAW_LIST_ID;

void shade_pixel(uint camera, uvec2 pixel, uvec2 value) {
    if (value.x == DRAW_LIST_ID)
        return;
    vec2 position = vec2(pixel) + 0.5;
    vec3 direction = view_ray(camera, position).direction, to_eye = -normalize(direction);
    Shaded shaded;
    if (SHOW == SHOW_OVERDRAW) {
        shaded = shaded_overdraw(read_overdraw(camera, pixel), lighting.background.rgb);
#ifdef LENS
    } else if (direction == vec3(0)) { // outside the lens's image circle
        shaded = Shaded(lighting.background.rgb * lighting.background.w, background_coverage());
#endif
    } else if (value.y == 0) {
        shaded = Shaded(background(-to_eye), background_coverage());
    } else {
        if (value.x != triangle_id_set_up)
            triangle = set_up(decode_hit(value), camera);
        triangle_id_set_up = value.x;
        shaded = shade_triangle(triangle, camera, position, to_eye);
    }
    store_shaded(camera, pixel, shaded);
}

// Two rows of threads share a strip, so that neighbouring threads still have neighbouring pixels.
void main() {
    uint camera = gl_WorkGroupID.z, strip = (VARIANT & VARIANT_MANY_VIEWS) != 0 ? SHADING_STRIP : 1;
    uvec2 thread = gl_GlobalInvocationID.xy, size = view_size(camera);
    uvec2 pixel = uvec2(thread.x, (thread.y & ~1u) * strip + thread.y % 2);
    if (any(greaterThanEqual(pixel, size)))
        return;
    sampling_camera = camera;
    uvec2 next = pixels[view_pixel_index(camera, pixel)];
    uint end = min(pixel.y + 2 * strip, size.y);
    [[dont_unroll]] do {
        uvec2 value = next;
        if (strip > 1) // prefetch the next pixel to hide latency
            next = pixels[view_pixel_index(camera, uvec2(pixel.x, min(pixel.y + 2, end - 1)))];
        shade_pixel(camera, pixel, value);
        pixel.y += 2;
    } while (strip > 1 && pixel.y < end);
}
