// A clear sky over dull ground, as a formula, so that it can be blurred without a texture.
#ifndef SHADING_SKY_GLSL
#define SHADING_SKY_GLSL

#include "render/layout.h"
#include "render/shading/layout.h"

layout(binding = BIND_LIGHTING) uniform LightingBlock {
    Lighting lighting;
};

const vec3 ZENITH = vec3(0.17, 0.31, 0.62), HORIZON = vec3(0.70, 0.76, 0.84), GROUND = vec3(0.20, 0.18, 0.16);

// What a white matte surface sends back of the sky and the ground.
vec3 sky_diffuse(vec3 normal) {
    const vec3 FACING_UP = vec3(0.36, 0.42, 0.54), FACING_SIDEWAYS = vec3(0.35, 0.38, 0.43);
    float height = dot(normal, lighting.sky_up.xyz);
    return FACING_SIDEWAYS + height * (FACING_UP - GROUND) / 2 +
           height * height * ((FACING_UP + GROUND) / 2 - FACING_SIDEWAYS);
}

// The light from `direction`, without the sun's disc. `blur` runs from 0, sharp, to 1, as a matte surface sees it.
vec3 sky_radiance(vec3 direction, float blur) {
    float height = dot(direction, lighting.sky_up.xyz), soft = 0.03 + blur;
    vec3 above = mix(ZENITH, HORIZON, exp2(-5 * max(height, 0)));
    vec3 below = mix(GROUND, HORIZON * 0.7, exp2(9 * min(height, 0)));
    return mix(mix(below, above, smoothstep(-soft, soft, height)), sky_diffuse(direction), blur);
}

vec3 background(vec3 direction) {
    if (lighting.background.w != 0)
        return lighting.background.rgb;
    float glow = exp2(12 * (dot(direction, lighting.to_sun.xyz) - 1));
    return sky_radiance(direction, 0) + lighting.sun_color.rgb * (0.12 * glow);
}

#endif
