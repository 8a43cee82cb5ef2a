#include "render/lighting/lighting.h"

#include "render/core/view_set.h"

static const DVec3 DEFAULT_SUN_COLOR = {3.1, 2.8, 2.35};
static const double BRIGHTEST_IRRADIANCE = 3; /* lights white to about 1 */
static const float SUNLESS_SKY = 0.2F;        /* so that a scene's own lamps stand out */

static bool is_amount(double value) {
    return isfinite(value) && value >= 0;
}

static ScreeResult check_lighting(const ScreeFrameDesc *frame) {
    if (!isfinite(dvec3_length(dvec3_load(frame->sky_up)) + dvec3_length(dvec3_load(frame->to_sun))))
        return FAIL(SCREE_ERROR_ARGUMENT, "the direction of the sky or of the sun has a number that is not finite");
    for (int i = 0; frame->sun_color && i < 3; i++)
        if (!is_amount(frame->sun_color[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the sun's colour has %g, which is not 0 or more", frame->sun_color[i]);
    for (int i = 0; frame->background && i < 3; i++)
        if (isnan(frame->background[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the background's colour is not a number");
    if (!is_amount(frame->fog_density))
        return FAIL(SCREE_ERROR_ARGUMENT, "the fog's density is %g, which is not 0 or more", frame->fog_density);
    if (!is_amount(frame->exposure))
        return FAIL(SCREE_ERROR_ARGUMENT, "the exposure is %g, which is not 0 or more", frame->exposure);
    return SCREE_OK;
}

static DVec3 direction_or(const double xyz[3], DVec3 fallback) {
    DVec3 direction = dvec3_normalize(dvec3_load(xyz));
    return dvec3_length(direction) > 0 ? direction : fallback;
}

/* High, and to the left of what a model faces: +z when y is up, and -y when z is. */
static DVec3 default_to_sun(DVec3 up) {
    DVec3 front = dvec3_normalize(dvec3_cross(fabs(up.x) < 0.9 ? (DVec3){1, 0, 0} : (DVec3){0, 0, 1}, up));
    DVec3 level = dvec3_add(dvec3_scale(dvec3_cross(up, front), -0.42), dvec3_scale(front, 0.55));
    return dvec3_normalize(dvec3_add(level, dvec3_scale(up, 0.72)));
}

/* The light's irradiance at a distance that is typical of the scene. */
static double typical_irradiance(const ScreeLightDesc *light, DBox bounds) {
    if (light->kind == SCREE_LIGHT_DIRECTIONAL)
        return light_peak(light);
    if (bounds.min.x > bounds.max.x)
        return 0;
    DVec3 center = dvec3_scale(dvec3_add(bounds.min, bounds.max), 0.5);
    double distance = fmax(dvec3_length(dvec3_sub(dvec3_load(light->position), center)),
                           dvec3_length(dvec3_sub(bounds.max, bounds.min)) / 6);
    if (light->range > 0)
        distance = fmin(distance, light->range / 2);
    return distance > 0 ? light_peak(light) / (distance * distance) : 0;
}

typedef struct SceneLights {
    bool any;
    double brightest;          /* typical irradiance */
    const ScreeLightDesc *sun; /* the brightest directional one */
} SceneLights;

static SceneLights survey_lights(const ScreeScene *scene) {
    SceneLights found = {0};
    for (uint32_t slot = 0; slot < scene->lights.count; slot++) {
        const ScreeLightDesc *light = scene_light(scene, slot);
        if (!slots_is_live(&scene->lights, slot))
            continue;
        found.any = true;
        found.brightest = fmax(found.brightest, typical_irradiance(light, scene->bounds));
        if (light->kind == SCREE_LIGHT_DIRECTIONAL && (!found.sun || light_peak(light) > light_peak(found.sun)))
            found.sun = light;
    }
    return found;
}

/* Rounds a linear value to the nearest sRGB byte, and returns it as linear. The byte survives storage as a half
 * float. */
static float round_to_srgb_byte(double linear) {
    linear = CLAMP(linear, 0, 1);
    double srgb = round(255 * (linear > 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear)) / 255;
    return (float)(srgb > 0.04045 ? pow((srgb + 0.055) / 1.055, 2.4) : srgb / 12.92);
}

static void plan_background(const ScreeFrameDesc *frame, vec4 background) {
    for (int i = 0; frame->background && !frame->transparent && i < 3; i++)
        background[i] = round_to_srgb_byte(frame->background[i]);
    background[3] = frame->background || frame->transparent || frame->show != SCREE_SHOW_SHADED ? 1 : 0;
}

static void choose_sun_axes(DVec3 to_sun, LightingPlan *plan) {
    DVec3 right = dvec3_normalize(dvec3_cross(fabs(to_sun.y) < 0.99 ? (DVec3){0, 1, 0} : (DVec3){0, 0, 1}, to_sun));
    const DVec3 axes[3] = {right, dvec3_cross(right, to_sun), to_sun};
    for (int i = 0; i < 3; i++) {
        plan->sun_axes[i] = axes[i];
        vec4_store(plan->constants.sun_axes[i], axes[i], 0);
    }
}

ScreeResult lighting_plan(const ScreeFrameDesc *frame, const ScreeScene *scene, bool has_lit, bool has_unlit,
                          LightingPlan *out) {
    TRY(check_lighting(frame));
    bool is_lit = frame->show == SCREE_SHOW_SHADED && frame->lighting == SCREE_LIGHTING_LIT;
    SceneLights own = survey_lights(scene);
    double exposure =
        frame->exposure > 0 ? frame->exposure : BRIGHTEST_IRRADIANCE / fmax(own.brightest, BRIGHTEST_IRRADIANCE);
    *out = (LightingPlan){.lights = {.scene = scene, .excluded = own.sun, .exposure = exposure}};

    DVec3 up = direction_or(frame->sky_up, (DVec3){0, 1, 0});
    DVec3 to_sun =
        direction_or(frame->to_sun, own.sun ? dvec3_scale(dvec3_load(own.sun->direction), -1) : default_to_sun(up));
    bool is_aimed = dvec3_length(dvec3_load(frame->to_sun)) > 0;
    DVec3 color = !own.any || is_aimed ? DEFAULT_SUN_COLOR : (DVec3){0};
    if (frame->sun_color)
        color = (DVec3){frame->sun_color[0], frame->sun_color[1], frame->sun_color[2]};
    else if (own.sun)
        color = light_color(own.sun, exposure);
    if (!is_lit)
        color = (DVec3){0};
    bool has_sun = dvec3_length(color) > 0;

    Lighting *lighting = &out->constants;
    vec4_store(lighting->to_sun, to_sun, 0);
    vec4_store(lighting->sun_color, color, 0);
    vec4_store(lighting->sky_up, up, 0);
    choose_sun_axes(to_sun, out);
    lighting->light_stride = is_lit ? (uint32_t)(light_grid_bytes(&out->lights) / sizeof(uvec4)) : 0;
    plan_background(frame, lighting->background);
    lighting->sky_brightness = is_lit && own.any && !has_sun ? SUNLESS_SKY : 1;
    lighting->fog_density = is_lit ? frame->fog_density : 0;
    bool has_coverage = frame->transparent || (is_lit && (frame->background || has_unlit));
    out->variant = (lighting->fog_density > 0 ? LIT_FOG : 0) | (has_coverage ? LIT_COVERAGE : 0) |
                   (has_sun && has_lit && !frame->no_shadows ? LIT_SHADOWS : 0);
    return SCREE_OK;
}

LightingResources lighting_upload(PassBuilder *builder, Transfers *transfers, const LightingPlan *plan,
                                  const Lens *lenses, uint32_t camera_count) {
    /* One upload holds the constants and doubles as the placeholder for unused bindings. */
    union {
        Lighting constants;
        uint8_t bytes[sizeof(CameraCascades) * MAX_UNIFORM_CASCADE_CAMERAS];
    } padded = {.bytes = {0}};
    padded.constants = plan->constants;
    ScreeResource constants =
        transfers_constants(transfers, "lighting", &padded, lighting_cascade_bytes(builder->tier, 1));
    ScreeResource lights = plan->constants.light_stride
                               ? light_grid_upload(builder, transfers, &plan->lights, lenses, camera_count)
                               : constants;
    return (LightingResources){
        .constants = constants, .lights = lights, .cascades = constants, .shadow_maps = constants};
}
