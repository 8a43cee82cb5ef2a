// Lights a surface with glTF's metallic-roughness model.
#ifndef SHADING_LIGHTING_GLSL
#define SHADING_LIGHTING_GLSL

#include "shading/lights.glsl"
#include "shading/sky.glsl"
#include "shading/surface.glsl"
#include "shadows/sun_shadow.glsl"

const float PI = 3.14159265;
const float MIN_ROUGHNESS = 0.06; // lights have no size, so a perfect mirror would never show them

struct BrdfInputs {
    vec3 normal, to_eye;
    vec3 diffuse, specular; // specular is F0, the reflectance at normal incidence
    float roughness, NoV;
};

BrdfInputs brdf_inputs(Surface surface, vec3 to_eye) {
    vec3 color = surface.base_color.rgb;
    return BrdfInputs(surface.normal, to_eye, color * (1 - surface.metallic), mix(vec3(0.04), color, surface.metallic),
                      max(surface.roughness, MIN_ROUGHNESS), clamp(dot(surface.normal, to_eye), 0.02, 1));
}

// Radiance towards the eye per unit of irradiance: Lambert diffuse plus microfacet specular. D is GGX (Walter and
// others, "Microfacet Models for Refraction through Rough Surfaces", 2007). G is height-correlated Smith (Heitz,
// "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", 2014). F is Schlick's Fresnel term ("An
// Inexpensive BRDF Model for Physically-based Rendering", 1994).
vec3 brdf_times_cosine(BrdfInputs brdf, vec3 to_light) {
    float NoL = max(dot(brdf.normal, to_light), 0);
    vec3 halfway = (brdf.to_eye + to_light) * inversesqrt(max(2 + 2 * dot(brdf.to_eye, to_light), 1e-6));
    float alpha = brdf.roughness * brdf.roughness, alpha_2 = alpha * alpha,
          NoH = clamp(dot(brdf.normal, halfway), 0, 1);
    float ggx_root = NoH * NoH * (alpha_2 - 1) + 1;
    float masking = NoL * sqrt(mix(brdf.NoV * brdf.NoV, 1, alpha_2)) + brdf.NoV * sqrt(mix(NoL * NoL, 1, alpha_2));
    float fresnel = pow(1 - clamp(dot(brdf.to_eye, halfway), 0, 0.9999), 5);
    vec3 specular = mix(brdf.specular, vec3(1), fresnel) * (alpha_2 / (2 * ggx_root * ggx_root * masking));
    return (brdf.diffuse * (0.96 * (1 - fresnel)) + specular) * (NoL / PI);
}

// Image-based lighting from the sky, with the split-sum approximation (Karis, "Real Shading in Unreal Engine 4", 2013).
// The analytic fit from Karis, "Physically Based Shading on Mobile" (2014), replaces the lookup table. Energy lost to
// multiple scattering is restored as in Turquin, "Practical Multiple Scattering Compensation for Microfacet Models"
// (2019).
vec3 sky_lighting(BrdfInputs brdf) {
    vec4 fit = brdf.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * brdf.NoV)) * fit.x + fit.y;
    vec2 scale_and_bias = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 specular = brdf.specular * scale_and_bias.x + scale_and_bias.y;
    specular *= 1 + brdf.specular * (1 / (scale_and_bias.x + scale_and_bias.y) - 1); // multiple scattering
    float blur = brdf.roughness * brdf.roughness;
    vec3 mirrored = normalize(mix(reflect(-brdf.to_eye, brdf.normal), brdf.normal, blur));
    return brdf.diffuse * (1 - specular) * sky_diffuse(brdf.normal) + specular * sky_radiance(mirrored, blur);
}

vec3 sun_lighting(uint camera, BrdfInputs brdf, Surface surface) {
    if (!(dot(brdf.normal, lighting.to_sun.xyz) > 0))
        return vec3(0);
    float visibility = sun_visibility(camera, surface, brdf.to_eye);
    return brdf_times_cosine(brdf, lighting.to_sun.xyz) * lighting.sun_color.rgb * visibility;
}

vec3 punctual_lighting(uint camera, BrdfInputs brdf, vec3 position) {
    vec3 sum = vec3(0);
    if (lighting.light_stride == 0)
        return sum;
    LightMasks masks = light_masks_at(camera, position);
    for (uint i = 0; i < masks.quad_count; i++) {
        uvec4 near = near_lights(masks, i);
        for (uint first = i * LIGHTS_PER_MASK; near != uvec4(0); first += 32, near = uvec4(near.yzw, 0)) {
            for (uint bits = near.x; bits != 0; bits &= bits - 1) {
                vec3 to_light,
                    irradiance = light_irradiance(light_numbered(masks, first + findLSB(bits)), position, to_light);
                if (irradiance != vec3(0))
                    sum += brdf_times_cosine(brdf, to_light) * irradiance;
            }
        }
    }
    return sum;
}

// The light that reaches the eye, fog included.
vec3 light_surface(uint camera, Surface surface, vec3 to_eye) {
    vec3 color = surface.base_color.rgb;
    if (!surface.unlit) {
        BrdfInputs brdf = brdf_inputs(surface, to_eye);
        color = sky_lighting(brdf) * surface.occlusion + surface.emissive;
        color += sun_lighting(camera, brdf, surface) + punctual_lighting(camera, brdf, surface.position);
    }
    return through_fog(color, -to_eye, -dot(surface.position, to_eye));
}

// The value for SceneImages.coverage. Fog takes the background's coverage, so that surfaces fade exactly into a flat
// one.
vec2 surface_coverage(Surface surface, vec3 to_eye) {
    return mix(background_coverage(), vec2(1, surface.unlit), fog_transmittance(-dot(surface.position, to_eye)));
}

#endif
