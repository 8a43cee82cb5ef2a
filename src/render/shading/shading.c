#include "render/shading/shading.h"

#include "pixel_materials_comp.shader.h"
#include "shade_clusters_comp.shader.h"
#include "shade_clusters_portable_comp.shader.h"
#include "shade_clusters_portable_textured_comp.shader.h"
#include "shade_clusters_textured_comp.shader.h"

_Static_assert(SHOW_LOD == SCREE_SHOW_LOD && SHOW_OVERDRAW == SCREE_SHOW_OVERDRAW, "shaders take ScreeShow as it is");

/* The second of each pair samples textures. */
static const Program SHADE[TIER_COUNT][2] = {
    {{"shade clusters", .compute = &shade_clusters_comp},
     {"shade textured clusters", .compute = &shade_clusters_textured_comp}},
    {{"shade clusters", .compute = &shade_clusters_portable_comp},
     {"shade textured clusters", .compute = &shade_clusters_portable_textured_comp}}};
static const Program PIXEL_MATERIALS = {"find materials", .compute = &pixel_materials_comp};

static ScreeResource add_image(PassBuilder *builder, const View *view, const char *name, ScreeFormat format) {
    ScreeTextureDesc desc = {.name = name, .width = view->width, .height = view->height, .format = format};
    return scree_graph_texture(builder->graph, &desc);
}

static void add_pixel_pass(PassBuilder *builder, const Visibility *v, uint32_t view, uint32_t bin, ShaderPass pass) {
    uint32_t push[] = {view, bin};
    pass.push = push;
    pass.push_bytes = sizeof push;
    pass.groups[0] = DIVIDE_UP(v->desc.views->views[view].width, SCREEN_GROUP_X);
    pass.groups[1] = DIVIDE_UP(v->desc.views->views[view].height, SCREEN_GROUP_Y);
    pass_add(builder, &pass);
}

static ScreeResource add_pixel_materials(PassBuilder *builder, Visibility *v, uint32_t view) {
    ScreeResource materials = add_image(builder, &v->desc.views->views[view], "pixel materials", SCREE_FORMAT_R32_UINT);
    add_pixel_pass(builder, v, view, 0,
                   (ShaderPass){
                       .name = "find materials",
                       .program = &PIXEL_MATERIALS,
                       .uses = {READS_VISIBILITY(v), READS(BIND_INSTANCES, v->scene->instances),
                                READS(BIND_MESHES, v->scene->meshes), WRITES_IMAGE(BIND_OUTPUT, materials)},
                   });
    return materials;
}

static SceneImages add_scene_images(PassBuilder *builder, const View *view, bool has_coverage) {
    const View *coverage_size = has_coverage ? view : &(View){.width = 1, .height = 1};
    ScreeResource color = add_image(builder, view, "scene colour", SCREE_FORMAT_RGBA16_FLOAT);
    return (SceneImages){color, add_image(builder, coverage_size, "coverage", SCREE_FORMAT_RGBA16_FLOAT), has_coverage};
}

SceneImages shading_add_passes(PassBuilder *builder, Visibility *v, uint32_t view, LightingResources *lighting,
                               const ScreeFrameDesc *frame) {
    SceneResources *scene = v->scene;
    bool has_coverage = frame->show == SCREE_SHOW_SHADED && (frame->background || scene->has_unlit);
    SceneImages images = add_scene_images(builder, &v->desc.views->views[view], has_coverage);
    bool is_full = builder->tier == TIER_FULL;
    ScreeResource materials = is_full ? (ScreeResource){0} : add_pixel_materials(builder, v, view);
    PassUse find_materials =
        is_full ? (PassUse)READS(BIND_MESHES, scene->meshes) : (PassUse)SAMPLES(BIND_INPUT, materials);
    uint32_t bin_count = v->desc.stays_empty ? 1 : MAX(scene->bins.count, 1);
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        if (bin && !scene->bins.items[bin].is_solid)
            continue;
        add_pixel_pass(
            builder, v, view, bin,
            (ShaderPass){
                .name = v->desc.stays_empty ? "background" : "shade",
                .program = &SHADE[builder->tier][is_full ? scene->has_textures : bin != 0],
                .variant = frame->show | lighting->variant | (has_coverage ? LIT_COVERAGE : 0),
                .uses = {READS_VISIBILITY(v), USES_LIGHTING(lighting), READS(BIND_INSTANCES, scene->instances),
                         find_materials, READS(BIND_MATERIALS, scene->materials),
                         WRITES_IMAGE(BIND_OUTPUT, images.color), WRITES_IMAGE(BIND_COVERAGE, images.coverage)},
                .maps = bin ? scene->bins.items[bin].maps : NULL,
            });
    }
    return images;
}
