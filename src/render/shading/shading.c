#include "render/shading/shading.h"

#include "pixel_materials_comp.shader.h"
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
static const Program PIXEL_MATERIALS = {"find materials", .compute = &pixel_materials_comp};

static PipelineKey shade_pipeline(Tier tier, bool has_lenses, bool samples, uint32_t variant) {
    return (PipelineKey){.program = &(has_lenses ? SHADE_LENS : SHADE)[tier][samples], .variant = variant};
}

/* The full tier has one material pass. The portable tier has one for each bin of textures, and one without any. */
void shading_request_pipelines(PipelineRequests *requests, uint32_t variant, bool has_textures, bool has_lenses) {
    bool is_full = requests->tier == TIER_FULL;
    for (int samples = is_full && has_textures; samples <= has_textures; samples++)
        pipelines_request(requests, shade_pipeline(requests->tier, has_lenses, samples, variant));
    if (!is_full)
        pipelines_request(requests, (PipelineKey){.program = &PIXEL_MATERIALS});
}

static ScreeResource add_pixel_materials(PassBuilder *builder, Visibility *v) {
    ScreeResource materials = pass_layers(builder, "pixel materials", v->extent, SCREE_FORMAT_R32_UINT);
    pass_add(builder, &(ShaderPass){
                          .pipeline.program = &PIXEL_MATERIALS,
                          .uses = {READS_VISIBILITY(v), READS(BIND_INSTANCES, v->scene->instances),
                                   READS(BIND_MESHES, v->scene->meshes), WRITES_LAYERS(BIND_OUTPUT, materials)},
                          .groups = SCREEN_GROUPS(v->extent),
                      });
    return materials;
}

SceneImages shading_add_passes(PassBuilder *builder, Visibility *v, LightingResources *lighting, uint32_t variant) {
    SceneResources *scene = v->scene;
    SceneImages images = {
        .extent = v->extent,
        .color = pass_layers(builder, "scene colour", v->extent, SCREE_FORMAT_RGBA16_FLOAT),
        .coverage = pass_layers(builder, "coverage", variant & LIT_COVERAGE ? v->extent : (Extent){1, 1, 1},
                                SCREE_FORMAT_RGBA16_FLOAT),
    };
    bool is_full = builder->tier == TIER_FULL;
    ScreeResource materials = is_full ? (ScreeResource){0} : add_pixel_materials(builder, v);
    PassUse find_materials =
        is_full ? (PassUse)READS(BIND_MESHES, scene->meshes) : (PassUse)SAMPLES_LAYERS(BIND_INPUT, materials);
    uint32_t bin_count = v->settings.stays_empty ? 1 : MAX(scene->bins.count, 1);
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        if (bin && !scene->bins.items[bin].is_solid)
            continue;
        pass_add(builder,
                 &(ShaderPass){
                     .name = v->settings.stays_empty ? "background" : "shade",
                     .pipeline = shade_pipeline(builder->tier, visibility_has_lenses(&v->settings),
                                                is_full ? scene->features.has_textures : bin != 0, variant),
                     .uses = {READS_VISIBILITY(v), USES_LIGHTING(lighting), READS(BIND_INSTANCES, scene->instances),
                              find_materials, READS(BIND_MATERIALS, scene->materials),
                              WRITES_LAYERS(BIND_OUTPUT, images.color), WRITES_LAYERS(BIND_COVERAGE, images.coverage),
                              USES_LENSES(v->lenses)},
                     .maps = bin ? scene->bins.items[bin].maps : NULL,
                     .push = &bin,
                     .push_bytes = sizeof bin,
                     .groups = SCREEN_GROUPS_BY(v->extent, variant & VARIANT_MANY_VIEWS ? SHADING_STRIP : 1),
                 });
    }
    return images;
}
