// Where compute shaders leave what they have shaded; see SceneImages.
#ifndef SHADING_SCENE_IMAGES_GLSL
#define SHADING_SCENE_IMAGES_GLSL

#include "shading/show.glsl"
#include "variant.glsl"

layout(binding = BIND_OUTPUT, rgba16f) uniform restrict writeonly image2D scene_color;
layout(binding = BIND_COVERAGE, rgba16f) uniform restrict writeonly image2D scene_coverage;

struct Shaded {
    vec3 color;
    vec2 coverage;
};

void store_shaded(uvec2 pixel, Shaded shaded) {
    imageStore(scene_color, ivec2(pixel), vec4(min(shaded.color, HALF_MAX), 1));
    if ((VARIANT & LIT_COVERAGE) != 0)
        imageStore(scene_coverage, ivec2(pixel), vec4(shaded.coverage, 0, 1));
}

#endif
