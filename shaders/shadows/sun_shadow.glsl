// How much of the sun a point sees, from cascaded shadow maps; shadows/cascades.h explains how they are laid out.
#ifndef SHADOWS_SUN_SHADOW_GLSL
#define SHADOWS_SUN_SHADOW_GLSL

#include "shading/sky.glsl"
#include "shading/surface.glsl"
#include "view.glsl"

layout(binding = BIND_SHADOW_MAPS) restrict readonly buffer ShadowMaps {
    float shadow_depths[];
};

#ifdef UNIFORM_CASCADES
struct UniformCascades { // a CameraCascades, as std140 would spread out an array of floats
    vec4 far_distances[MAX_CASCADES / 4];
    Cascade cascades[MAX_CASCADES];
};
layout(binding = BIND_CASCADES) uniform Cascades {
    UniformCascades camera_cascades[MAX_UNIFORM_VIEWS / MAX_CASCADES];
};
#define FAR_DISTANCE(camera, i) camera_cascades[camera].far_distances[(i) / 4][(i) % 4]
#else
layout(binding = BIND_CASCADES) restrict readonly buffer Cascades {
    CameraCascades camera_cascades[];
};
#define FAR_DISTANCE(camera, i) camera_cascades[camera].far_distances[i]
#endif

vec3 to_light_space(vec3 v) {
    return v * mat3(lighting.sun_axes[0].xyz, lighting.sun_axes[1].xyz, lighting.sun_axes[2].xyz);
}

// Four weights that slide smoothly from one texel to the next, and add up to 1. A `narrowing` of 1 leaves two.
vec4 filter_weights(float fraction, float narrowing) {
    vec4 wide = vec4(1 - fraction, 2 - fraction, 1 + fraction, fraction) / 4;
    return narrowing > 0 ? mix(wide, vec4(0, 1 - fraction, fraction, 0), narrowing) : wide;
}

// Leaves that are finer than a texel shadow each other within the biases and the filter of a surface. The map holds
// a fair sample of them, so a plain comparison with the nearest texels gives the right mean. This is the share of that
// comparison. It falls to 0 as the map resolves the leaves or, at large errors, the flakes, which would then show acne.
float unresolved_share(Cascade cascade, float leaf_width) {
    vec2 texels = vec2(leaf_width, cascade.low_and_bias.w) * cascade.texels_per_unit;
    return (1 - smoothstep(0.5, 2.0, texels.x)) * (1 - smoothstep(1.4, 2.8, texels.y));
}

// The depth bias for that comparison, towards the sun. `parting` is the distance between the unit vectors to the eye
// and to the sun. The gap through which a leaf is seen also lets the sun in, until the two rays part: the hot spot of
// canopies. And a flake lies in the middle of its leaves, so as the rays part, the sun meets some of them before it.
float flake_bias(Cascade cascade, float leaf_width, float parting) {
    const float GAP_LEAVES = 0.3, DEPTH_TEXELS = 0.3, MIN_PARTING = 0.02;
    return GAP_LEAVES * leaf_width / max(parting, MIN_PARTING) -
           DEPTH_TEXELS * max(1 / cascade.texels_per_unit - leaf_width, 0) * parting;
}

// Percentage-closer filtering over 4x4 texels (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth
// Maps", 1987), with a normal-offset bias. It adds a receiver-plane depth bias: where the receiver's plane rises
// towards the sun, a texel casts only if it is above that plane.
float cascade_light(Cascade cascade, vec3 position, vec3 normal, float leaf_width, float parting) {
    const float MIN_NoL = 0.1;
    if (cascade.width == 0)
        return 1;
    float unresolved = 0;
    if (leaf_width > 0) {
        unresolved = unresolved_share(cascade, leaf_width);
        position.z += unresolved * flake_bias(cascade, leaf_width, parting);
        normal = vec3(normal.xy * (1 - unresolved), normal.z);
        position.z -= unresolved * normal.z * cascade.low_and_bias.w; // cancels the rest of the normal offset
    }
    vec3 from_corner = position + normal * cascade.low_and_bias.w - cascade.low_and_bias.xyz;
    vec2 at = from_corner.xy * cascade.texels_per_unit;
    float depth = max(from_corner.z * cascade.depth_per_unit, 0);
    vec2 corner = clamp(at - 1.5, vec2(0), vec2(cascade.width, cascade.height) - 4), fraction = fract(corner);
    vec2 slope = normal.xy * (-cascade.depth_per_unit / (cascade.texels_per_unit * max(normal.z, MIN_NoL)));
    vec4 rise_x = slope.x * (vec4(-1, 0, 1, 2) - fraction.x), rise_y = slope.y * (vec4(-1, 0, 1, 2) - fraction.y);
    uint first = cascade.first_texel + uint(corner.y) * cascade.width + uint(corner.x);
    vec4 rows;
    for (uint y = 0; y < 4; y++, first += cascade.width) {
        vec4 casters =
            vec4(shadow_depths[first], shadow_depths[first + 1], shadow_depths[first + 2], shadow_depths[first + 3]);
        rows[y] = dot(step(casters, depth + max(rise_x + rise_y[y], 0)), filter_weights(fraction.x, unresolved));
    }
    return dot(rows, filter_weights(fraction.y, unresolved));
}

// From 0, in full shadow, to 1.
float sun_visibility(uint camera, Surface surface, vec3 to_eye) {
    if ((VARIANT & LIT_SHADOWS) == 0)
        return 1;
    float distance = max(view_distance_to(camera, surface.position), 0);
    uint index = 0; // of the nearest cascade that reaches this far
    for (uint i = 1; i < MAX_CASCADES; i++)
        index += distance < FAR_DISTANCE(camera, i) ? 1 : 0;

    vec3 position = to_light_space(surface.position), normal = to_light_space(surface.mesh_normal);
    float parting = length(to_eye - lighting.to_sun.xyz);
    Cascade cascade = camera_cascades[camera].cascades[index];
    float light = cascade_light(cascade, position, normal, surface.leaf_width, parting);
    float blend = index > 0 ? smoothstep(CASCADE_BLEND_FROM, 1.0, distance / cascade.far_distance) : 0;
    if (blend > 0) {
        cascade = camera_cascades[camera].cascades[index - 1];
        light = mix(light, cascade_light(cascade, position, normal, surface.leaf_width, parting), blend);
    }
    return light;
}

#endif
