/* What lights a frame, for any pass that includes shaders/shading/lighting.glsl. */
#ifndef SCREE_RENDER_SHADING_LIGHTING_H
#define SCREE_RENDER_SHADING_LIGHTING_H

#include <scree/renderer.h>

#include "render/shading/layout.h"
#include "render/transfers.h"
#include "scene/camera.h"

typedef struct LightingPlan {
    Lighting lighting; /* but for its grid and its shadows */
    DVec3 to_sun;
    bool has_sun;
    const ScreeLightDesc *sun_light; /* the scene's light that is the sun, or NULL */
    double exposure;                 /* multiplies the scene's lights */
} LightingPlan;

/* Checks the frame's sun, sky, fog and exposure, and fills in their defaults. */
ScreeResult lighting_plan(const ScreeFrameDesc *frame, const ScreeScene *scene, const Lens *lens, LightingPlan *out);

typedef struct LightingResources {
    ScreeResource constants, lights, shadow_maps, shadow_wants;
} LightingResources;

#define USES_LIGHTING(l)                                                                                               \
    UNIFORM(BIND_LIGHTING, (l)->constants), READS(BIND_LIGHTS, (l)->lights),                                           \
        READS(BIND_SHADOW_MAPS, (l)->shadow_maps), WRITES(BIND_SHADOW_WANTS, (l)->shadow_wants)

/* All but the shadow maps, which the caller fills in. */
LightingResources lighting_upload(PassBuilder *builder, Transfers *transfers, const LightingPlan *plan,
                                  const SunShadows *shadows, const ScreeScene *scene, const Lens *lens);

#endif
