#include "render/shading/shading.h"

#include "shade_clusters_comp.shader.h"

_Static_assert(SHOW_LOD == SCREE_SHOW_LOD && SHOW_OVERDRAW == SCREE_SHOW_OVERDRAW, "shaders take ScreeShow as it is");

static const Program SHADE_CLUSTERS = {"shade clusters", .compute = &shade_clusters_comp};

Lighting lighting_for_frame(const ScreeFrameDesc *frame) {
    DVec3 up = dvec3_normalize(dvec3_load(frame->sky_up));
    if (!(dvec3_length(up) > 0))
        up = (DVec3){0, 1, 0};
    /* High, and to the right of what a model faces: +z when y is up, and -y when z is. */
    DVec3 front = dvec3_normalize(dvec3_cross(fabs(up.x) < 0.9 ? (DVec3){1, 0, 0} : (DVec3){0, 0, 1}, up));
    DVec3 level = dvec3_add(dvec3_scale(dvec3_cross(up, front), 0.62), dvec3_scale(front, 0.25));
    DVec3 sun = dvec3_normalize(dvec3_add(level, dvec3_scale(up, 0.66)));
    Lighting lighting = {
        .to_sun = {(float)sun.x, (float)sun.y, (float)sun.z},
        .sun_color = {2.9F, 2.65F, 2.25F},
        .sky_up = {(float)up.x, (float)up.y, (float)up.z},
    };
    for (int i = 0; frame->background && i < 4; i++)
        lighting.background[i] = i < 3 ? frame->background[i] : 1;
    return lighting;
}

ScreeResource shading_add_passes(PassBuilder *builder, Visibility *v, uint32_t view, ScreeResource lighting,
                                 ScreeShow show) {
    SceneResources *scene = v->scene;
    uint32_t width = v->desc.views->views[view].width, height = v->desc.views->views[view].height;
    ScreeTextureDesc desc = {
        .name = "scene colour", .width = width, .height = height, .format = SCREE_FORMAT_RGBA16_FLOAT};
    ScreeResource color = scree_graph_texture(builder->graph, &desc);
    pass_add(builder, &(ShaderPass){
                          .name = "shade",
                          .program = &SHADE_CLUSTERS,
                          .variant = show,
                          .uses = {READS_VISIBILITY(v), UNIFORM(BIND_LIGHTING, lighting),
                                   READS(BIND_INSTANCES, scene->instances), READS(BIND_MESHES, scene->meshes),
                                   READS(BIND_MATERIALS, scene->materials), WRITES_IMAGE(BIND_OUTPUT, color)},
                          .push = &view,
                          .push_bytes = sizeof view,
                          .groups = {DIVIDE_UP(width, SCREEN_GROUP_X), DIVIDE_UP(height, SCREEN_GROUP_Y)},
                      });
    return color;
}
