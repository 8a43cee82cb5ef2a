// Lights a surface with glTF's metallic-roughness model.
#ifndef SHADING_LIGHTING_GLSL
#define SHADING_LIGHTING_GLSL

#include "shading/lights.glsl"
#include "shading/sky.glsl"
#include "shading/surface.glsl"
#include "shadows/sun_shadow.glsl"

const float PI = 3.14159265;
const float LEAST_ROUGHNESS = 0.06; // lights have no size, so a perfect mirror would never show them

struct Reflector {
    vec3 normal, to_eye;
    vec3 diffuse, specular; // specular: at normal incidence
    float roughness, facing;
};

Reflector reflector(Surface surface, vec3 to_eye) {
    vec3 color = surface.base_color.rgb;
    return Reflector(surface.normal, to_eye, color * (1 - surface.metallic), mix(vec3(0.04), color, surface.metallic),
                     max(surface.roughness, LEAST_ROUGHNESS), clamp(dot(surface.normal, to_eye), 0.02, 1));
}

// Radiance towards the eye per unit of irradiance: Lambert, and GGX with height-correlated Smith masking.
vec3 reflect_light(Reflector r, vec3 to_light) {
    float lit = max(dot(r.normal, to_light), 0);
    vec3 halfway = (r.to_eye + to_light) * inversesqrt(max(2 + 2 * dot(r.to_eye, to_light), 1e-6));
    float alpha = r.roughness * r.roughness, alpha_2 = alpha * alpha, peak = clamp(dot(r.normal, halfway), 0, 1);
    float spread = peak * peak * (alpha_2 - 1) + 1;
    float masking = lit * sqrt(mix(r.facing * r.facing, 1, alpha_2)) + r.facing * sqrt(mix(lit * lit, 1, alpha_2));
    float grazing = pow(1 - clamp(dot(r.to_eye, halfway), 0, 0.9999), 5);
    vec3 specular = mix(r.specular, vec3(1), grazing) * (alpha_2 / (2 * spread * spread * masking));
    return (r.diffuse * (0.96 * (1 - grazing)) + specular) * (lit / PI);
}

// The split sum, with the fit of Karis, "Physically Based Shading on Mobile" (2014), in place of its table.
vec3 reflect_sky(Reflector r) {
    vec4 fit = r.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * r.facing)) * fit.x + fit.y;
    vec2 scale_and_bias = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 specular = r.specular * scale_and_bias.x + scale_and_bias.y;
    specular *= 1 + r.specular * (1 / (scale_and_bias.x + scale_and_bias.y) - 1); // light that bounces more than once
    float blur = r.roughness * r.roughness;
    vec3 mirrored = normalize(mix(reflect(-r.to_eye, r.normal), r.normal, blur));
    return r.diffuse * (1 - specular) * sky_diffuse(r.normal) + specular * sky_radiance(mirrored, blur);
}

vec3 reflect_sun(Reflector r, Surface surface) {
    if (!(dot(r.normal, lighting.to_sun.xyz) > 0))
        return vec3(0);
    float visibility = sun_visibility(surface.position, surface.mesh_normal);
    return reflect_light(r, lighting.to_sun.xyz) * lighting.sun_color.rgb * visibility;
}

vec3 reflect_scene_lights(Reflector r, vec3 position) {
    vec3 sum = vec3(0);
    uvec3 masks = light_masks_at(position);
    for (uint i = 0; i < lighting.grid.mask_length; i++) {
        uvec4 near = light_masks[masks.x + i] & light_masks[masks.y + i] & light_masks[masks.z + i];
        for (uint first = i * LIGHTS_PER_MASK; near != uvec4(0); first += 32, near = uvec4(near.yzw, 0)) {
            for (uint bits = near.x; bits != 0; bits &= bits - 1) {
                vec3 to_light, irradiance = light_irradiance(light_numbered(first + findLSB(bits)), position, to_light);
                if (irradiance != vec3(0))
                    sum += reflect_light(r, to_light) * irradiance;
            }
        }
    }
    return sum;
}

// The light that reaches the eye, fog included.
vec3 light_surface(Surface surface, vec3 to_eye) {
    vec3 color = surface.base_color.rgb;
    if (!surface.unlit) {
        Reflector r = reflector(surface, to_eye);
        color = reflect_sky(r) * surface.occlusion + surface.emissive;
        color += reflect_sun(r, surface) + reflect_scene_lights(r, surface.position);
    }
    return through_fog(color, -to_eye, -dot(surface.position, to_eye));
}

// SceneImages.coverage. Fog counts as what is behind it, so that surfaces fade into a flat background exactly.
vec2 surface_coverage(Surface surface, vec3 to_eye) {
    return mix(background_coverage(), vec2(1, surface.unlit), fog_transmittance(-dot(surface.position, to_eye)));
}

#endif
