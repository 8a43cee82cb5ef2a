// The images that the shading passes write; see SceneImages.
#ifndef SHADING_SCENE_IMAGES_GLSL
#define SHADING_SCENE_IMAGES_GLSL

#include "shading/show.glsl"
#include "shading/sky.glsl"
#include "variant.glsl"

layout(binding = BIND_OUTPUT, rgba16f) uniform restrict writeonly image2DArray scene_color;
layout(binding = BIND_COVERAGE, rgba16f) uniform restrict writeonly image2DArray scene_coverage;

struct Shaded {
    vec3 color;
    vec2 coverage;
};

const vec2 OPAQUE_COVERAGE = vec2(1, 0);

Shaded shaded_overdraw(uint count, vec3 background) {
    return Shaded(color_of_count(count, background), count != 0 ? OPAQUE_COVERAGE : vec2(0));
}

// For a pixel whose ray hits nothing.
Shaded shaded_background(vec3 direction) {
#ifdef LENS
    if (direction == vec3(0)) // outside the lens's image circle
        return Shaded(lighting.background.rgb * lighting.background.w, background_coverage());
#endif
    return Shaded(background(normalize(direction)), background_coverage());
}

void store_shaded(uint camera, uvec2 pixel, Shaded shaded) {
    imageStore(scene_color, ivec3(pixel, camera), vec4(min(shaded.color, HALF_MAX), 1));
    if ((VARIANT & LIT_COVERAGE) != 0)
        imageStore(scene_coverage, ivec3(pixel, camera), vec4(shaded.coverage, 0, 1));
}

#endif
