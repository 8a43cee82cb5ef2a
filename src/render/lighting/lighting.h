/* A frame's lighting inputs, for any pass that includes shaders/shading/lighting.glsl. */
#ifndef SCREE_RENDER_LIGHTING_LIGHTING_H
#define SCREE_RENDER_LIGHTING_LIGHTING_H

#include <scree/renderer.h>

#include "render/lighting/light_grid.h"

typedef struct LightingPlan {
    Lighting constants;
    LightGridDesc lights;
    DVec3 sun_axes[3];
    uint32_t variant; /* LIT_ bits */
} LightingPlan;

/* Checks the frame's sun, sky, background, fog and exposure, and fills in their defaults. The two flags tell whether
 * any of the scene's materials is lit, and whether any is unlit. */
ScreeResult lighting_plan(const ScreeFrameDesc *frame, const ScreeScene *scene, bool has_lit, bool has_unlit,
                          LightingPlan *out);

typedef struct LightingResources {
    ScreeResource constants, lights, cascades, shadow_maps;
} LightingResources;

/* `cascades_access` is UNIFORM for a shader with UNIFORM_CASCADES. */
#define USES_LIGHTING_WITH(l, cascades_access)                                                                         \
    UNIFORM(BIND_LIGHTING, (l)->constants), READS(BIND_LIGHTS, (l)->lights),                                           \
        {&(l)->cascades, BIND_CASCADES, cascades_access, USE_BUFFER}, READS(BIND_SHADOW_MAPS, (l)->shadow_maps)
#define USES_LIGHTING(l) USES_LIGHTING_WITH(l, SCREE_ACCESS_COMPUTE_READ)

enum {
    MAX_UNIFORM_CASCADE_CAMERAS = MAX_UNIFORM_VIEWS / MAX_CASCADES
};

/* The size of the buffer of cascades. The portable tier binds it as a uniform array, which has a fixed length. */
static inline size_t lighting_cascade_bytes(Tier tier, uint32_t camera_count) {
    return sizeof(CameraCascades) * (tier == TIER_FULL ? camera_count : MAX_UNIFORM_CASCADE_CAMERAS);
}

/* The returned cascades and shadow maps are placeholders until the shadow passes replace them. */
LightingResources lighting_upload(PassBuilder *builder, Transfers *transfers, const LightingPlan *plan,
                                  const Lens *lenses, uint32_t camera_count);

#endif
