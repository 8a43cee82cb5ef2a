#include "render/drawlist/draw_list.h"

#include "render/drawlist/record.h"

/* Which of each camera's draws a pass takes. */
typedef enum DrawSelection {
    OPAQUE_DRAWS = 1,
    BLENDED_DRAWS = 2,
    ALL_DRAWS = OPAQUE_DRAWS | BLENDED_DRAWS
} DrawSelection;

ScreeResult draw_list_update(DrawList *list, ScreeDevice *device, Jobs *jobs, ScreePath path) {
    CandidateKind kind = list->geometry.scene->draw_list_count ? CANDIDATES_LISTED : CANDIDATES_NONE;
    draw_geometry_update(&list->geometry, device);
    TRY(candidates_update(&list->candidates, path == SCREE_PATH_CPU ? CANDIDATES_ALL : kind, &list->geometry));
    return draw_list_has_candidates(list) ? draw_geometry_place(&list->geometry, device, jobs) : SCREE_OK;
}

static DrawsRequest camera_request(const DrawList *list, const DrawSettings *settings) {
    return (DrawsRequest){.candidates = &list->candidates,
                          .geometry = &list->geometry,
                          .has_lens = settings->has_lenses,
                          .sides = settings->sides,
                          .all_solid = settings->show != SCREE_SHOW_SHADED && settings->show != SCREE_SHOW_ALBEDO};
}

void draw_list_request_pipelines(DrawList *list, PipelineRequests *requests, const DrawSettings *settings) {
    if (!draw_list_has_candidates(list) || requests->result != SCREE_OK)
        return;
    DrawsRequest request = camera_request(list, settings);
    draws_clear(&list->main);
    requests->result = draws_list_permutations(&list->main, &request);
    draw_request_compute_pipelines(requests, settings);
    for (size_t i = 0; i < list->main.permutations.count; i++) {
        const Permutation *permutation = &list->main.permutations.items[i];
        draw_request_camera_pipelines(requests, settings, permutation);
        if (settings->lighting & LIT_SHADOWS)
            pipelines_request(requests, draw_pipeline(settings, DRAW_PASS_CASTERS, permutation));
    }
}

/* True on an error, or if pipelines are still compiling and the frame may not wait. Adds those to pipelines_pending. */
static bool must_skip(DrawList *list, PassBuilder *builder, const PipelineRequests *requests) {
    uint32_t pending = list->settings.waits_for_pipelines ? 0 : requests->pending;
    list->pipelines_pending += pending;
    return !pass_check(builder, requests->result) || pending;
}

bool draw_list_check_pipelines(DrawList *list, PassBuilder *builder, Draws *draws) {
    bool casts = draws == &list->casters;
    for (size_t i = 0; i < draws->permutations.count; i++) {
        Permutation *permutation = &draws->permutations.items[i];
        if (!permutation->is_used && list->settings.waits_for_pipelines)
            continue; /* a frame that may not wait compiles it ahead, or meshes would vanish when they first merge */
        PipelineRequests requests = pipelines_begin_requests(builder->pipelines);
        if (casts)
            pipelines_request(&requests, draw_pipeline(&list->settings, DRAW_PASS_CASTERS, permutation));
        else
            draw_request_camera_pipelines(&requests, &list->settings, permutation);
        requests.pending = permutation->is_used ? requests.pending : 0;
        permutation->is_skipped = must_skip(list, builder, &requests);
    }
    PipelineRequests requests = pipelines_begin_requests(builder->pipelines);
    draw_request_compute_pipelines(&requests, &list->settings);
    return !must_skip(list, builder, &requests);
}

static DVec3 view_eye(const View *view) {
    return dvec3_add(vec4_load(view->now.eye_high), vec4_load(view->now.eye_low));
}

static ScreeResult gather_cameras(DrawList *list, const View *drawing, const View *culling, uint32_t count) {
    DrawsRequest request = camera_request(list, &list->settings);
    draws_clear(&list->main);
    TRY(ARRAY_RESERVE(list->cameras, count));
    for (uint32_t i = 0; i < count; i++) {
        request.frustum =
            draws_world_frustum(scree_frustum_from_matrix((const float *)culling[i].now.rows), view_eye(&culling[i]));
        request.eye = view_eye(&drawing[i]);
        request.forward = vec4_load(drawing[i].forward);
        request.is_orthographic = drawing[i].is_orthographic;
        TRY(draws_add_view(&list->main, &request, &list->cameras.items[i]));
    }
    return SCREE_OK;
}

void draw_list_begin(DrawList *list, PassBuilder *builder, const DrawSettings *settings, const View *drawing,
                     const View *culling, uint32_t camera_count) {
    list->settings = *settings;
    list->cameras.count = list->pipelines_pending = 0;
    list->has_opaque = list->has_blended = false;
    list->depth = (ScreeResource){0};
    list->record_seconds = 0;
    pass_sets_clear(&list->pass_sets, builder->device);
    if (!draw_list_has_candidates(list))
        return;
    draw_geometry_sync(&list->geometry, builder);
    if (!pass_check(builder, gather_cameras(list, drawing, culling, camera_count)) || !list->main.merged_draws.count)
        return;
    if (!draw_list_check_pipelines(list, builder, &list->main))
        return;
    for (; list->cameras.count < camera_count; list->cameras.count++) {
        list->has_opaque |= list->cameras.items[list->cameras.count].opaque.count > 0;
        list->has_blended |= list->cameras.items[list->cameras.count].blended.count > 0;
    }
    draws_upload(&list->main, builder);
}

/* Fills in and adds a pass that draws each camera into its layer of the targets. */
static void add_camera_pass(DrawList *list, PassBuilder *builder, Extent extent, DrawSelection selection,
                            DrawPass *pass) {
    DrawSegment *segments = scree_graph_allocate(builder->graph, extent.cameras * sizeof *segments);
    if (!segments)
        return;
    for (uint32_t i = 0; i < extent.cameras; i++) {
        const CameraDraws *camera = &list->cameras.items[i];
        Range draws = {selection & OPAQUE_DRAWS ? camera->opaque.first : camera->blended.first,
                       (selection & OPAQUE_DRAWS ? camera->opaque.count : 0) +
                           (selection & BLENDED_DRAWS ? camera->blended.count : 0)};
        segments[i] = (DrawSegment){.draws = draws, .view = i};
    }
    pass->draws = &list->main;
    pass->segments = segments;
    pass->segment_count = extent.cameras;
    pass->width = extent.width;
    pass->height = extent.height;
    draw_pass_add(list, builder, pass);
}

static void merge_depth(PassBuilder *builder, Visibility *v, ScreeResource depth) {
    pass_add(builder, &(ShaderPass){
                          .pipeline = draw_merge_depth_pipeline(),
                          .uses = {UNIFORM_VIEWS(v->views), SAMPLES_LAYERS(BIND_DRAW_DEPTH, depth),
                                   WRITES(BIND_PIXELS, v->pixels)},
                          .groups = SCREEN_GROUPS(v->extent),
                      });
}

void draw_list_add_depth(DrawList *list, PassBuilder *builder, Visibility *v) {
    if (!list->has_opaque || !list->settings.shades)
        return;
    list->depth = pass_layers(builder, "draw list depth", v->extent, SCREE_FORMAT_D32);
    add_camera_pass(list, builder, v->extent, OPAQUE_DRAWS,
                    &(DrawPass){DRAW_PASS_DEPTH, .uses = {USES_DRAWS(&list->main, v), USES_LENSES(v->lenses)},
                                .depth = &list->depth});
    merge_depth(builder, v, list->depth);
}

static void add_opaque(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                       SceneImages *images) {
    ScreeResource emissive = pass_layers(builder, "G-buffer emissive", v->extent, SCREE_FORMAT_RGBA16_FLOAT);
    ScreeResource base = {0}, normal = {0}, mesh_normal = {0};
    if (list->settings.show == SCREE_SHOW_OVERDRAW) {
        add_camera_pass(list, builder, v->extent, OPAQUE_DRAWS,
                        &(DrawPass){DRAW_PASS_GBUFFER, .uses = {USES_DRAWS(&list->main, v), USES_LENSES(v->lenses)},
                                    .colors = {&emissive}});
        base = normal = mesh_normal = emissive;
    } else {
        base = pass_layers(builder, "G-buffer colour", v->extent, SCREE_FORMAT_RGBA8_SRGB);
        normal = pass_layers(builder, "G-buffer normal", v->extent, SCREE_FORMAT_RGBA16_FLOAT);
        mesh_normal = pass_layers(builder, "G-buffer mesh normal", v->extent, SCREE_FORMAT_RGB10A2);
        add_camera_pass(list, builder, v->extent, OPAQUE_DRAWS,
                        &(DrawPass){DRAW_PASS_GBUFFER, .uses = {USES_DRAWS(&list->main, v), USES_LENSES(v->lenses)},
                                    .colors = {&base, &normal, &emissive, &mesh_normal},
                                    .color_load = SCREE_LOAD_DISCARD, .depth = &list->depth});
    }
    uint32_t first_count = (uint32_t)view_pixel_count(v->extent.width, v->extent.height) * v->extent.cameras;
    pass_add(builder,
             &(ShaderPass){
                 .pipeline = draw_light_gbuffer_pipeline(&list->settings),
                 .uses = {UNIFORM_VIEWS(v->views), READS(BIND_PIXELS, v->pixels), USES_LIGHTING(lighting),
                          SAMPLES_LAYERS(BIND_GBUFFER_COLOR, base), SAMPLES_LAYERS(BIND_GBUFFER_NORMAL, normal),
                          SAMPLES_LAYERS(BIND_GBUFFER_EMISSIVE, emissive),
                          SAMPLES_LAYERS(BIND_SECOND_INPUT, mesh_normal), WRITES_LAYERS(BIND_OUTPUT, images->color),
                          WRITES_LAYERS(BIND_COVERAGE, images->coverage), USES_LENSES(v->lenses)},
                 .push = &first_count,
                 .push_bytes = sizeof first_count,
                 .groups = SCREEN_GROUPS(v->extent),
             });
}

static void add_blended(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                        DrawPassKind kind, ScreeResource *target) {
    add_camera_pass(list, builder, v->extent, BLENDED_DRAWS,
                    &(DrawPass){kind,
                                .uses = {USES_DRAWS(&list->main, v), READS(BIND_PIXELS, v->pixels),
                                         USES_LIGHTING(lighting), USES_LENSES(v->lenses)},
                                .colors = {target}, .color_load = SCREE_LOAD_KEEP});
}

void draw_list_add_shading(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                           SceneImages *images) {
    if (list->has_opaque)
        add_opaque(list, builder, v, lighting, images);
    if (!list->has_blended || draw_list_appends_fragments(list))
        return;
    add_blended(list, builder, v, lighting, DRAW_PASS_BLENDED, &images->color);
    if (list->settings.lighting & LIT_COVERAGE) { /* a second colour target would slow other frames */
        builder->prefix = "coverage of ";
        add_blended(list, builder, v, lighting, DRAW_PASS_BLENDED_COVERAGE, &images->coverage);
        builder->prefix = NULL;
    }
}

void draw_list_add_fragments(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                             const PassUse a_buffer[2]) {
    if (draw_list_appends_fragments(list))
        add_camera_pass(
            list, builder, v->extent, BLENDED_DRAWS,
            &(DrawPass){DRAW_PASS_FRAGMENTS,
                        .uses = {USES_DRAWS(&list->main, v), READS(BIND_PIXELS, v->pixels), USES_LIGHTING(lighting),
                                 USES_LENSES(v->lenses), a_buffer[0], a_buffer[1]}});
}

void draw_list_add_attributes(DrawList *list, PassBuilder *builder, Visibility *v,
                              ScreeResource textures[DRAW_ATTRIBUTE_COUNT]) {
    bool is_merged = list->depth.id && !list->has_blended;
    for (DrawAttribute attribute = 0; list->cameras.count && attribute < DRAW_ATTRIBUTE_COUNT; attribute++) {
        bool is_done = attribute == DRAW_ATTRIBUTE_DEPTH && is_merged && list->settings.has_lenses;
        if (!draw_attribute_has_pass(&list->settings, attribute) || is_done)
            continue;
        ScreeResource depth = pass_layers(builder, "draw list attribute depth", v->extent, SCREE_FORMAT_D32);
        ScreeResource drawn = pass_layers(builder, "draw list attribute", v->extent, SCREE_FORMAT_RGBA32_UINT);
        add_camera_pass(list, builder, v->extent, ALL_DRAWS,
                        &(DrawPass){DRAW_PASS_ATTRIBUTE + attribute,
                                    .uses = {USES_DRAWS(&list->main, v), USES_LENSES(v->lenses)}, .colors = {&drawn},
                                    .color_load = SCREE_LOAD_DISCARD, .depth = &depth});
        if (!is_merged)
            merge_depth(builder, v, depth);
        is_merged = true;
        textures[attribute] = drawn;
        textures[DRAW_ATTRIBUTE_DEPTH] = list->settings.has_lenses ? (ScreeResource){0} : drawn;
    }
}

void draw_list_free(DrawList *list, ScreeDevice *device) {
    pass_sets_clear(&list->pass_sets, device);
    free(list->pass_sets.items);
    draw_sets_free(&list->block_sets, device);
    draw_sets_free(&list->vertex_sets, device);
    draw_geometry_free(&list->geometry, device);
    candidates_free(&list->candidates);
    draws_free(&list->main, device);
    draws_free(&list->casters, device);
    gpu_buffer_free(&list->caster_boxes, device);
    gpu_buffer_free(&list->caster_arguments, device);
    free(list->cameras.items);
}
