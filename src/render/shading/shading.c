#include "render/shading/shading.h"

#include "shade_clusters_comp.shader.h"
#include "shade_clusters_textured_comp.shader.h"

_Static_assert(SHOW_LOD == SCREE_SHOW_LOD && SHOW_OVERDRAW == SCREE_SHOW_OVERDRAW, "shaders take ScreeShow as it is");

static const Program SHADE_CLUSTERS = {"shade clusters", .compute = &shade_clusters_comp};
static const Program SHADE_TEXTURED = {"shade textured clusters", .compute = &shade_clusters_textured_comp};

ScreeResource shading_add_passes(PassBuilder *builder, Visibility *v, uint32_t view, LightingResources *lighting,
                                 ScreeShow show) {
    SceneResources *scene = v->scene;
    uint32_t width = v->desc.views->views[view].width, height = v->desc.views->views[view].height;
    ScreeTextureDesc desc = {
        .name = "scene colour", .width = width, .height = height, .format = SCREE_FORMAT_RGBA16_FLOAT};
    ScreeResource color = scree_graph_texture(builder->graph, &desc);
    pass_add(builder, &(ShaderPass){
                          .name = v->desc.stays_empty ? "background" : "shade",
                          .program = scene->has_textures ? &SHADE_TEXTURED : &SHADE_CLUSTERS,
                          .variant = show,
                          .uses = {READS_VISIBILITY(v), USES_LIGHTING(lighting),
                                   READS(BIND_INSTANCES, scene->instances), READS(BIND_MESHES, scene->meshes),
                                   READS(BIND_MATERIALS, scene->materials), WRITES_IMAGE(BIND_OUTPUT, color)},
                          .push = &view,
                          .push_bytes = sizeof view,
                          .groups = {DIVIDE_UP(width, SCREEN_GROUP_X), DIVIDE_UP(height, SCREEN_GROUP_Y)},
                      });
    return color;
}
