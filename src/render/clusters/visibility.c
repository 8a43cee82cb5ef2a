#include "render/clusters/visibility.h"

#include "render/clusters/raster.h"

#include "cull_clusters_comp.shader.h"
#include "cull_clusters_portable_comp.shader.h"
#include "cull_instances_comp.shader.h"
#include "cull_instances_portable_comp.shader.h"
#include "cull_nodes_comp.shader.h"
#include "cull_nodes_portable_comp.shader.h"
#include "hzb_comp.shader.h"
#include "hzb_portable_comp.shader.h"
#include "number_clusters_comp.shader.h"

static const Program CULL_INSTANCES[TIER_COUNT] = {{"cull instances", .compute = &cull_instances_comp},
                                                   {"cull instances", .compute = &cull_instances_portable_comp}};
static const Program CULL_NODES[TIER_COUNT] = {{"cull nodes", .compute = &cull_nodes_comp},
                                               {"cull nodes", .compute = &cull_nodes_portable_comp}};
static const Program CULL_CLUSTERS[TIER_COUNT] = {{"cull clusters", .compute = &cull_clusters_comp},
                                                  {"cull clusters", .compute = &cull_clusters_portable_comp}};
static const Program HZB[TIER_COUNT] = {{"build HZB", .compute = &hzb_comp},
                                        {"build HZB", .compute = &hzb_portable_comp}};
static const Program NUMBER_CLUSTERS = {"number clusters", .compute = &number_clusters_comp};

static PipelineKey hzb_pipeline(Tier tier, const VisibilitySettings *settings) {
    return (PipelineKey){.program = &HZB[tier],
                         .variant = settings->variant & (VARIANT_DEPTH_ONLY | VARIANT_MANY_VIEWS)};
}

static uint32_t cull_variant(const VisibilitySettings *settings, SceneFeatures scene) {
    return (settings->variant & (VARIANT_MANY_VIEWS | VARIANT_LENS)) | deformation_variant(scene);
}

void visibility_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene) {
    if (settings->stays_empty)
        return;
    uint32_t variant = cull_variant(settings, scene);
    raster_request_pipelines(requests, settings, scene);
    pipelines_request(requests, (PipelineKey){.program = &CULL_INSTANCES[requests->tier], .variant = variant});
    pipelines_request(requests, (PipelineKey){.program = &CULL_NODES[requests->tier], .variant = variant});
    pipelines_request(requests, (PipelineKey){.program = &CULL_CLUSTERS[requests->tier], .variant = variant});
    if (settings->variant & VARIANT_CANONICAL_SLOTS)
        pipelines_request(requests,
                          (PipelineKey){.program = &NUMBER_CLUSTERS, .variant = visibility_views_variant(settings)});
    if (settings->occlusion)
        pipelines_request(requests, hzb_pipeline(requests->tier, settings));
}

uint32_t visibility_pixel_bytes(const VisibilitySettings *settings) {
    if (settings->variant & VARIANT_DEPTH_ONLY)
        return 4;
    return settings->variant & VARIANT_OVERDRAW ? 16 : 8;
}

static uint64_t pixel_count(Extent extent) {
    return view_pixel_count(extent.width, extent.height) * extent.cameras;
}

/* The HZB persists for the next frame's early phase. Without occlusion culling it is a placeholder binding. */
static ScreeResource declare_hzb(PassBuilder *builder, Transfers *transfers, const Visibility *v) {
    uint64_t tiles =
        (uint64_t)DIVIDE_UP(v->extent.width, HZB_TILE) * DIVIDE_UP(v->extent.height, HZB_TILE) * v->extent.cameras;
    ScreeBufferDesc desc = {.name = pass_name(builder, "HZB"),
                            .size_bytes = (v->settings.occlusion ? tiles * HZB_TILE_TEXELS : 1) * sizeof(float),
                            .usage = SCREE_BUFFER_STORAGE};
    bool is_new = false;
    ScreeResource hzb = scree_graph_persistent_buffer(builder->graph, &desc, &is_new);
    if (is_new)
        transfers_clear(transfers, &hzb); /* to the far plane, so it hides nothing */
    return hzb;
}

static void declare_resources(PassBuilder *builder, Transfers *transfers, Visibility *v) {
    ClusterSetup setup = {
        .instance_count = v->scene->instance_count,
        .sides = v->settings.sides,
        .occlusion = v->settings.occlusion,
        .hardware_from_px = v->settings.raster_paths.hardware_from_px,
        .pixel_count = (uint32_t)pixel_count(v->extent),
        .view_count = v->view_count,
        .view_bits = MAX(bit_width(v->view_count - 1), MIN_VIEW_BITS),
    };
    uint64_t list_bytes = cluster_lists_place(v->list_sizes, &setup), canonical_bytes = 0;
    if (v->settings.variant & VARIANT_CANONICAL_SLOTS) {
        canonical_bytes = cluster_lists_place_canonical(v->list_sizes, v->scene->number_count, &setup);
        v->settings.variant ^= canonical_bytes ? 0 : VARIANT_CANONICAL_SLOTS | VARIANT_EXACT_TIES;
    }
    v->lists = pass_buffer(builder, "cluster lists", MAX(list_bytes, canonical_bytes));
    v->counters = pass_buffer(builder, "cluster counters", visibility_counter_bytes(v->view_count));
    v->hzb = declare_hzb(builder, transfers, v);
    v->setup = transfers_constants(transfers, "cluster setup", &setup, sizeof setup);
    transfers_clear(transfers, &v->counters);
}

static void add_cull_pass(PassBuilder *builder, Visibility *v, const char *name, const Program programs[TIER_COUNT],
                          ClusterPassConstants constants, uint64_t threads) {
    SceneResources *scene = v->scene;
    ScreeResource nodes = constants.traversal_step ? scene->geometry.pool : scene->nodes;
    pass_add(
        builder,
        &(ShaderPass){
            .name = name,
            .pipeline = {&programs[builder->tier], cull_variant(&v->settings, scene->features)},
            .uses = {READS_VIEWS(v->views), UNIFORM(BIND_CLUSTER_SETUP, v->setup),
                     READS(BIND_INSTANCES, scene->instances), READS(BIND_MESHES, scene->meshes),
                     READS(BIND_LEVELS, scene->levels), READS(BIND_NODES, nodes),
                     READS(BIND_POOL, scene->geometry.pool), READS(BIND_PAGE_TABLE, scene->geometry.page_table),
                     READS(BIND_HZB, v->hzb), WRITES(BIND_PAGE_REQUESTS, scene->geometry.page_requests),
                     WRITES(BIND_LISTS, v->lists), WRITES(BIND_COUNTERS, v->counters), WRITES(BIND_PIXELS, v->pixels)},
            .push = &constants,
            .push_bytes = sizeof constants,
            .groups = {cluster_lists_groups(v->list_sizes, threads, CULL_GROUP)},
        });
}

static void add_instance_culling(PassBuilder *builder, Visibility *v, uint32_t phase, uint64_t bytes_to_clear) {
    const uint32_t QUADS_PER_THREAD = 16;
    ClusterPassConstants constants = {.phase = phase};
    uint64_t threads = cluster_lists_predict(v->list_sizes, LIST(LIST_DEFERRED_INSTANCES, PHASE_LATE));
    if (phase == PHASE_EARLY) {
        constants.quads_to_clear = (uint32_t)(bytes_to_clear / sizeof(uvec4));
        threads = MAX((uint64_t)ALIGN_UP(v->scene->instance_count, CULL_GROUP) * v->view_count,
                      constants.quads_to_clear / QUADS_PER_THREAD);
    }
    add_cull_pass(builder, v, phase == PHASE_EARLY ? "cull instances" : "late cull instances", CULL_INSTANCES,
                  constants, threads);
}

static void add_traversal(PassBuilder *builder, Visibility *v, uint32_t phase) {
    static const char *const NAMES[MAX_TRAVERSAL_STEPS][PHASE_COUNT] = {
        {"cull nodes", "late cull nodes"},
        {"cull nodes 2", "late cull nodes 2"},
        {"cull nodes 3", "late cull nodes 3"},
        {"cull nodes 4", "late cull nodes 4"},
    };
    const ClusterLists *lists = v->list_sizes;
    ClusterPassConstants constants = {.phase = phase};
    for (; constants.traversal_step < v->scene->traversal_steps; constants.traversal_step++)
        add_cull_pass(builder, v, NAMES[constants.traversal_step][phase], CULL_NODES, constants,
                      cluster_lists_predict(lists, LIST(LIST_NODES + constants.traversal_step, phase)) * RUN_LENGTH);
    uint64_t threads = cluster_lists_predict(lists, LIST(LIST_CLUSTERS, phase)) * RUN_LENGTH +
                       cluster_lists_predict(lists, LIST(LIST_DEFERRED_CLUSTERS, phase));
    add_cull_pass(builder, v, phase == PHASE_EARLY ? "cull clusters" : "late cull clusters", CULL_CLUSTERS, constants,
                  threads);
}

static void add_numbering(PassBuilder *builder, Visibility *v, uint32_t phase) {
    SceneResources *scene = v->scene;
    uint64_t threads = 0;
    for (uint32_t kind = LIST_COMPUTE; kind <= LIST_HARDWARE; kind++)
        threads = MAX(threads, cluster_lists_predict(v->list_sizes, LIST(kind, phase)));
    pass_add(builder, &(ShaderPass){
                          .pipeline = {&NUMBER_CLUSTERS, visibility_views_variant(&v->settings)},
                          .uses = {UNIFORM(BIND_CLUSTER_SETUP, v->setup), READS(BIND_INSTANCES, scene->instances),
                                   READS(BIND_MESHES, scene->meshes), READS(BIND_LEVELS, scene->levels),
                                   READS(BIND_POOL, scene->geometry.pool), READS(BIND_INPUT, scene->first_numbers),
                                   WRITES(BIND_LISTS, v->lists), WRITES(BIND_COUNTERS, v->counters)},
                          .push = &(ClusterPassConstants){.phase = phase},
                          .push_bytes = sizeof(ClusterPassConstants),
                          .groups = {cluster_lists_groups(v->list_sizes, threads, LINEAR_GROUP)},
                      });
}

static void add_hzb(PassBuilder *builder, Visibility *v) {
    pass_add(builder,
             &(ShaderPass){
                 .pipeline = hzb_pipeline(builder->tier, &v->settings),
                 .uses = {READS_VIEWS(v->views), READS(BIND_PIXELS, v->pixels), WRITES(BIND_HZB, v->hzb)},
                 .groups = {DIVIDE_UP(v->extent.width, HZB_TILE), DIVIDE_UP(v->extent.height, HZB_TILE), v->view_count},
             });
}

/* Clears the visibility buffer and rasterizes again, from `views`, the clusters that the culling views selected. */
static void add_redraw(PassBuilder *builder, Visibility *v, ScreeResource views, uint32_t phases) {
    const uint64_t COUNTER_BYTES = sizeof(uint32_t) * COUNTER_STRIDE;
    Transfers *clears = transfers_begin(builder, "clear to draw again");
    transfers_clear(clears, &v->pixels);
    transfers_clear_range(clears, &v->counters, COUNTER_BYTES * LIST(LIST_LARGE, 0), COUNTER_BYTES * PHASE_COUNT);
    v->views = views;
    for (uint32_t phase = 0; phase < phases; phase++)
        raster_add_passes(builder, v, (ClusterPassConstants){.phase = phase});
}

Visibility visibility_add_passes(PassBuilder *builder, Transfers *transfers, SceneResources *scene,
                                 const VisibilityDesc *desc) {
    const VisibilitySettings *settings = &desc->settings;
    Visibility v = {.settings = *settings,
                    .list_sizes = desc->lists,
                    .scene = scene,
                    .extent = desc->extent,
                    .view_count = desc->view_count,
                    .views = desc->culling_views.id && !settings->stays_empty ? desc->culling_views : desc->views,
                    .pixels = desc->pixels,
                    .lenses = desc->lenses};
    declare_resources(builder, transfers, &v);
    uint64_t bytes_to_clear = pixel_count(v.extent) * visibility_pixel_bytes(settings);
    if (bytes_to_clear)
        v.pixels = pass_buffer(builder, "visibility buffer", bytes_to_clear);
    if (bytes_to_clear && (settings->stays_empty || builder->tier == TIER_PORTABLE)) {
        transfers_clear(transfers, &v.pixels); /* otherwise instance culling does it */
        bytes_to_clear = 0;
    }
    if (settings->stays_empty) {
        transfers_clear_range(transfers, &v.lists, 0, 16); /* a buffer that is bound must have been written */
        return v;
    }

    uint32_t phases = settings->occlusion ? PHASE_COUNT : 1;
    for (uint32_t phase = 0; phase < phases; phase++) {
        add_instance_culling(builder, &v, phase, bytes_to_clear);
        if (scene->traversal_steps || builder->tier == TIER_PORTABLE) /* which culls even single clusters there */
            add_traversal(builder, &v, phase);
        if (v.settings.variant & VARIANT_CANONICAL_SLOTS)
            add_numbering(builder, &v, phase);
        raster_add_passes(builder, &v, (ClusterPassConstants){.phase = phase});
        /* The next frame's early phase reuses this HZB. It lacks the late phase's depths, which is conservative. */
        if (settings->occlusion && phase == PHASE_EARLY)
            add_hzb(builder, &v);
    }
    if (desc->culling_views.id)
        add_redraw(builder, &v, desc->views, phases);
    if (builder->tier == TIER_PORTABLE && !(settings->variant & VARIANT_DEPTH_ONLY))
        for (uint32_t phase = 0; phase < phases; phase++)
            raster_add_passes(builder, &v, (ClusterPassConstants){.phase = phase, .draws_ids = true});
    return v;
}
