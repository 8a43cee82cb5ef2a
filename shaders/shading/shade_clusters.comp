#version 460
// The material pass: shades each pixel of the visibility buffer once, unless the draw list drew it. In a scene with
// users' shaders, sort_pixels.comp and shade_bin.comp take its place.
//
// Decoding a triangle is a third of the work. A batch has enough pixels to fill the GPU with fewer threads, so there
// each thread shades a vertical strip, and decodes again only when the triangle changes.

#extension GL_EXT_control_flow_attributes : require

#include "shading/shade_pixel.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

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
    } else if (value.y == 0) {
        shaded = shaded_background(direction);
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
