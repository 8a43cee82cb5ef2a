#include "render/shading/shading.h"

#include "render/shading/bins.h"

#include "shade_clusters_comp.shader.h"
#include "shade_clusters_lens_comp.shader.h"
#include "shade_clusters_lens_textured_comp.shader.h"
#include "shade_clusters_portable_comp.shader.h"
#include "shade_clusters_portable_lens_comp.shader.h"
#include "shade_clusters_portable_lens_textured_comp.shader.h"
#include "shade_clusters_portable_textured_comp.shader.h"
#include "shade_clusters_textured_comp.shader.h"

_Static_assert(SHOW_LOD == SCREE_SHOW_LOD && SHOW_OVERDRAW == SCREE_SHOW_OVERDRAW, "shaders take ScreeShow as it is");

/* The second program of each pair samples textures. */
static const Program SHADE[TIER_COUNT][2] = {
    {{"shade clusters", .compute = &shade_clusters_comp},
     {"shade textured clusters", .compute = &shade_clusters_textured_comp}},
    {{"shade clusters", .compute = &shade_clusters_portable_comp},
     {"shade textured clusters", .compute = &shade_clusters_portable_textured_comp}}};
static const Program SHADE_LENS[TIER_COUNT][2] = {
    {{"shade clusters", .compute = &shade_clusters_lens_comp},
     {"shade textured clusters", .compute = &shade_clusters_lens_textured_comp}},
    {{"shade clusters", .compute = &shade_clusters_portable_lens_comp},
     {"shade textured clusters", .compute = &shade_clusters_portable_lens_textured_comp}}};

static PipelineKey shade_pipeline(Tier tier, bool has_lenses, bool samples, uint32_t variant) {
    return (PipelineKey){.program = &(has_lenses ? SHADE_LENS : SHADE)[tier][samples], .variant = variant};
}

void shading_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                               uint32_t variant) {
    if (bins_are_needed(settings, scene, variant))
        bins_request_pipelines(requests, settings, scene, variant);
    else
        pipelines_request(requests,
                          shade_pipeline(requests->tier, visibility_has_lenses(settings), scene.has_textures, variant));
}

SceneImages shading_add_passes(PassBuilder *builder, Transfers *setup, Visibility *v, LightingResources *lighting,
                               uint32_t variant) {
    SceneResources *scene = v->scene;
    SceneImages images = {
        .extent = v->extent,
        .color = pass_layers(builder, "scene colour", v->extent, SCREE_FORMAT_RGBA16_FLOAT),
        .coverage = pass_layers(builder, "coverage", variant & LIT_COVERAGE ? v->extent : (Extent){1, 1, 1},
                                SCREE_FORMAT_RGBA16_FLOAT),
    };
    if (bins_are_needed(&v->settings, scene->features, variant)) {
        bins_add_passes(builder, setup, v, lighting, variant, &images);
        return images;
    }
    bool samples = scene->features.has_textures;
    ScreeAccess cascades = builder->tier == TIER_FULL ? SCREE_ACCESS_COMPUTE_READ : SCREE_ACCESS_UNIFORM;
    pass_add(builder,
             &(ShaderPass){
                 .name = v->settings.stays_empty ? "background" : "shade",
                 .pipeline = shade_pipeline(builder->tier, visibility_has_lenses(&v->settings), samples, variant),
                 .uses = {READS_VISIBILITY(v), USES_LIGHTING_WITH(lighting, cascades),
                          READS(BIND_INSTANCES, scene->instances), READS(BIND_MESHES, scene->meshes),
                          READS(BIND_MATERIALS, scene->materials), WRITES_LAYERS(BIND_OUTPUT, images.color),
                          WRITES_LAYERS(BIND_COVERAGE, images.coverage), USES_TEXTURES(samples, scene->textures),
                          USES_LENSES(v->lenses)},
                 .groups = SCREEN_GROUPS_BY(v->extent, variant & VARIANT_MANY_VIEWS ? SHADING_STRIP : 1),
             });
    return images;
}
