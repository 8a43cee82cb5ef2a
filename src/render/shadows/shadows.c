#include "render/shadows/shadows.h"

#include "render/core/capacity.h"

#include "find_receivers_comp.shader.h"
#include "find_receivers_lens_comp.shader.h"
#include "fit_cascades_comp.shader.h"

_Static_assert(MAX_CASCADES <= 1U << MIN_VIEW_BITS, "one camera's cascades need no VARIANT_MANY_VIEWS");

/* The second is for lenses. */
static const Program FIND_RECEIVERS[2] = {{"find receivers", .compute = &find_receivers_comp},
                                          {"find receivers", .compute = &find_receivers_lens_comp}};
static const Program FIT_CASCADES = {"fit cascades", .compute = &fit_cascades_comp};

VisibilitySettings shadows_caster_settings(const VisibilitySettings *main) {
    return (VisibilitySettings){.raster_paths = COMPUTE_RASTER_ONLY,
                                .sides = main->sides,
                                .variant = VARIANT_DEPTH_ONLY | visibility_views_variant(main),
                                .stays_empty = main->stays_empty};
}

void shadows_request_pipelines(PipelineRequests *requests, const VisibilitySettings *main, SceneFeatures scene) {
    VisibilitySettings casters = shadows_caster_settings(main);
    visibility_request_pipelines(requests, &casters, scene);
    pipelines_request(requests, (PipelineKey){.program = &FIND_RECEIVERS[visibility_has_lenses(main)]});
    pipelines_request(requests, (PipelineKey){.program = &FIT_CASCADES});
}

/* Reserves buffer space for each camera's largest possible maps, and returns the total in texels. */
static uint64_t plan_cameras(const ShadowsDesc *desc, uint32_t count, ShadowCamera *cameras) {
    uint64_t texels = 0;
    for (uint32_t i = 0; i < count; i++) {
        const CameraDraws *drawn = draw_list_camera(desc->draw_list, i);
        cameras[i] = cascades_camera(&desc->cascades, &desc->lenses[i]);
        if (drawn && drawn->blended.count)
            cascades_add_blended(&desc->cascades, &desc->lenses[i], drawn->blended_bounds, drawn->blended_near,
                                 drawn->blended_far, &cameras[i]);
        cameras[i].first_texel = (uint32_t)texels;
        texels += (uint64_t)cascades_max_count(&cameras[i]) * cameras[i].max_texels;
    }
    return texels;
}

/* Grows the capacity by at least 1.5 times, so that a moving camera soon stops resizing the buffer. */
static uint64_t reserve_texels(const PassBuilder *builder, uint64_t needed, uint64_t *capacity) {
    const ScreeLimits *limits = &scree_device_info(builder->device)->limits;
    uint64_t max_texels = max_storage_bytes_32(limits) / sizeof(float);
    if (needed > *capacity)
        *capacity = MAX(needed, MIN(*capacity * 3 / 2, max_texels) / 4 * 4);
    return MAX(*capacity, 4);
}

static void add_draw_list_casters(PassBuilder *builder, const ShadowsDesc *desc, const ShadowCamera *cameras,
                                  uint32_t count, Visibility *maps) {
    if (!draw_list_has_candidates(desc->draw_list))
        return;
    CasterView *views = scree_graph_allocate(builder->graph, (size_t)count * MAX_CASCADES * sizeof *views),
               *view = views;
    for (uint32_t i = 0; views && i < count; i++) {
        for (uint32_t cascade = 0; cascade < cascades_max_count(&cameras[i]); cascade++) {
            *view = (CasterView){.view = i * MAX_CASCADES + cascade,
                                 .max_width = cascades_max_size(&desc->cascades, &desc->lenses[i], &cameras[i], 0),
                                 .max_height = cascades_max_size(&desc->cascades, &desc->lenses[i], &cameras[i], 1),
                                 .eye = desc->lenses[i].eye,
                                 .forward = dvec3_scale(desc->cascades.sun_axes[2], -1)};
            view += cascades_caster_frustum(&desc->cascades, &desc->lenses[i], &cameras[i], cascade, &view->frustum);
        }
    }
    if (view != views)
        draw_list_add_casters(desc->draw_list, builder, maps, views, (uint32_t)(view - views));
}

ScreeResource shadows_add_passes(PassBuilder *builder, Transfers *transfers, Visibility *main, const ShadowsDesc *desc,
                                 LightingResources *lighting) {
    const uint32_t TILE_PX = RECEIVER_GROUP * RECEIVER_BLOCK, TEXELS_PER_THREAD = 256, MAX_FIT_GROUPS = 256;
    Extent extent = main->extent;
    ShadowCamera *planned = scree_graph_allocate(builder->graph, extent.cameras * sizeof *planned);
    if (!planned)
        return (ScreeResource){0};
    uint64_t texels = plan_cameras(desc, extent.cameras, planned);
    ScreeResource cameras = pass_buffer(builder, "shadow cameras", extent.cameras * sizeof *planned);
    ScreeResource receivers =
        pass_buffer(builder, "shadow receivers", sizeof(uint32_t) * RECEIVER_WORDS * MAX_SLICES * extent.cameras);
    transfers_upload(transfers, &cameras, 0, planned, extent.cameras * sizeof *planned);
    transfers_clear(transfers, &receivers);

    ShadowPassConstants constants = {extent.width, extent.height, view_pitch(extent.width),
                                     desc->blended_ranges.id != 0};
    ScreeResource ranges = desc->blended_ranges.id ? desc->blended_ranges : main->pixels; /* or a placeholder */
    pass_add(builder,
             &(ShaderPass){
                 .pipeline.program = &FIND_RECEIVERS[visibility_has_lenses(&main->settings)],
                 .uses = {READS(BIND_SHADOW_CAMERAS, cameras), READS(BIND_PIXELS, main->pixels),
                          READS(BIND_INPUT, ranges), WRITES(BIND_OUTPUT, receivers),
                          UNIFORM(BIND_LIGHTING, lighting->constants), USES_LENSES(main->lenses)},
                 .push = &constants,
                 .push_bytes = sizeof constants,
                 .groups = {DIVIDE_UP(extent.width, TILE_PX), DIVIDE_UP(extent.height, TILE_PX), extent.cameras},
             });

    VisibilityDesc casters = {
        .settings = shadows_caster_settings(&main->settings),
        .lists = desc->lists,
        .views = view_set_buffer(builder, "shadow views", extent.cameras * MAX_CASCADES),
        .view_count = extent.cameras * MAX_CASCADES,
        .pixels =
            pass_buffer(builder, "shadow maps", reserve_texels(builder, texels, desc->texel_capacity) * sizeof(float)),
    };
    lighting->cascades = pass_buffer(builder, "cascades", lighting_cascade_bytes(builder->tier, extent.cameras));
    pass_add(builder,
             &(ShaderPass){
                 .pipeline.program = &FIT_CASCADES,
                 .uses = {UNIFORM(BIND_LIGHTING, lighting->constants), READS(BIND_SHADOW_CAMERAS, cameras),
                          READS(BIND_INPUT, receivers), WRITES(BIND_VIEWS, casters.views),
                          WRITES(BIND_CASCADES, lighting->cascades), WRITES(BIND_SHADOW_MAPS, casters.pixels)},
                 .push = &constants,
                 .push_bytes = sizeof constants,
                 .groups = {(uint32_t)MIN(texels / extent.cameras / FIT_GROUP / TEXELS_PER_THREAD, MAX_FIT_GROUPS), 1,
                            extent.cameras},
             });

    builder->prefix = "shadow ";
    Visibility maps = visibility_add_passes(builder, transfers, main->scene, &casters);
    add_draw_list_casters(builder, desc, planned, extent.cameras, &maps);
    builder->prefix = NULL;
    lighting->shadow_maps = maps.pixels;
    return maps.counters;
}
