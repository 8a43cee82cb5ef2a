#include "render/lenses/lens_rays.h"

#include "render/core/view_set.h"

#include "bound_rays_comp.shader.h"
#include "find_rays_comp.shader.h"

#include <float.h>
#include <string.h>

_Static_assert(LENS_FOV == SCREE_LENS_FOV && LENS_DIVISION == SCREE_LENS_DIVISION &&
                   LENS_FIRST_WIDE == SCREE_LENS_FISHEYE && LENS_EUCM == SCREE_LENS_EUCM &&
                   LENS_RAD_TAN_THIN_PRISM_FISHEYE == SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE &&
                   LENS_EQUIRECTANGULAR == SCREE_LENS_EQUIRECTANGULAR,
               "shaders take ScreeLens as it is");

static const Program FIND_RAYS = {"find lens rays", .compute = &find_rays_comp};
static const Program BOUND_RAYS = {"bound lens rays", .compute = &bound_rays_comp};

void lens_rays_request_pipelines(PipelineRequests *requests) {
    pipelines_request(requests, (PipelineKey){.program = &FIND_RAYS});
    pipelines_request(requests, (PipelineKey){.program = &BOUND_RAYS});
}

static LensView lens_view(const Lens *lens) {
    const Distortion *d = &lens->distortion;
    LensView view = {
        .optics = {.radial = {d->radial[0], d->radial[1], d->radial[2], d->radial[3]},
                   .divisor = {d->divisor[0], d->divisor[1], d->divisor[2]},
                   .prism = {d->prism[0], d->prism[1], d->prism[2], d->prism[3]},
                   .radial_4 = d->radial[4],
                   .radial_5 = d->radial[5],
                   .tangential_0 = d->tangential[0],
                   .tangential_1 = d->tangential[1],
                   .focal_x = (float)lens->focal_x,
                   .focal_y = (float)lens->focal_y,
                   .center_x = (float)lens->center_x,
                   .center_y = (float)lens->center_y,
                   .width = lens->width,
                   .height = lens->height,
                   .model = d->model,
                   .max_radius = (float)d->max_radius},
        .near_distance = (float)lens->near_distance,
        .far_distance = (float)fmin(lens->far_distance, FLT_MAX),
    };
    vec4_store(view.right, lens->right, 0);
    vec4_store(view.down, dvec3_scale(lens->up, -1), 0);
    vec4_store(view.forward, lens->forward, 0);
    return view;
}

static bool has_same_optics(const LensView *a, const LensView *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and equal bits are what counts */
    return memcmp(&a->optics, &b->optics, sizeof(Optics)) == 0;
}

/* Returns the number of layers. */
static uint32_t assign_layers(LensView *views, uint32_t count) {
    uint32_t layers = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (views[i].layer < layers && !has_same_optics(&views[i], &views[views[views[i].layer].layer_owner]))
            views[i].layer++;
        if (views[i].layer == layers)
            views[layers++].layer_owner = i;
    }
    return layers;
}

LensRays lens_rays_add_passes(PassBuilder *builder, Transfers *transfers, const Lens *lenses, Extent extent) {
    LensView *views = scree_graph_allocate(builder->graph, extent.cameras * sizeof *views);
    if (!views)
        return (LensRays){0};
    for (uint32_t i = 0; i < extent.cameras; i++)
        views[i] = lens_view(&lenses[i]);
    Extent layers = {extent.width, extent.height, assign_layers(views, extent.cameras)};
    uint32_t blocks_x = DIVIDE_UP(extent.width, LENS_BLOCK), blocks_y = DIVIDE_UP(extent.height, LENS_BLOCK);
    Extent bounds = {blocks_x * LENS_TILE, blocks_y * (LENS_TILE + 1), layers.cameras};
    LensRays rays = {.views = pass_buffer(builder, "lens views", MAX_LENS_VIEWS * sizeof *views),
                     .rays = pass_layers(builder, "lens rays", layers, SCREE_FORMAT_RGBA32_FLOAT),
                     .bounds = pass_layers(builder, "lens ray bounds", bounds, SCREE_FORMAT_RGBA32_FLOAT)};
    transfers_upload(transfers, &rays.views, 0, views, extent.cameras * sizeof *views);
    pass_add(builder, &(ShaderPass){
                          .pipeline.program = &FIND_RAYS,
                          .uses = {UNIFORM(BIND_LENS_VIEWS, rays.views), WRITES_LAYERS(BIND_OUTPUT, rays.rays)},
                          .groups = SCREEN_GROUPS(layers),
                      });
    pass_add(builder, &(ShaderPass){
                          .pipeline.program = &BOUND_RAYS,
                          .uses = {SAMPLES_LAYERS(BIND_LENS_RAYS, rays.rays), WRITES_LAYERS(BIND_OUTPUT, rays.bounds)},
                          .groups = {blocks_x, blocks_y, layers.cameras},
                      });
    return rays;
}
