/* A program that leaves anything in a struct's reserved words would change its meaning in a later release. */
#include "support/test.h"

#include <scree/scree.h>

#define assert_refused(call) assert_fails((call), SCREE_ERROR_ARGUMENT, "reserved words")
#define DIRTY(Type) (&(Type){.reserved[sizeof(((Type *)0)->reserved) / sizeof(((Type *)0)->reserved[0]) - 1] = 1})

static ScreeDevice *device;
static ScreeScene *scene;

static int open_all(void **state) {
    assert_ok(scree_device_create(&(ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL}, &device));
    assert_ok(scree_scene_create(&scene));
    return 0;
}

static int close_all(void **state) {
    scree_scene_destroy(scene);
    scree_device_destroy(device);
    return 0;
}

static void the_rhi_refuses_dirty_descriptors(void **state) {
    assert_refused(scree_device_create(DIRTY(ScreeDeviceDesc), &(ScreeDevice *){0}));
    assert_refused(scree_heap_create(device, DIRTY(ScreeHeapDesc), &(ScreeHeap){0}));
    assert_refused(scree_buffer_create(device, DIRTY(ScreeBufferDesc), &(ScreeBuffer){0}));
    assert_refused(scree_texture_create(device, DIRTY(ScreeTextureDesc), &(ScreeTexture){0}));
    assert_refused(scree_texture_view(device, DIRTY(ScreeTextureViewDesc), &(ScreeTextureView){0}));
    assert_refused(scree_sampler_create(device, DIRTY(ScreeSamplerDesc), &(ScreeSampler){0}));
    assert_refused(scree_set_create(device, DIRTY(ScreeSetDesc), &(ScreeSet){0}));
    assert_refused(scree_table_insert(device, DIRTY(ScreeTableEntry), &(ScreeSlot){0}));

    ScreePipeline pipeline;
    assert_refused(scree_graphics_pipeline_create(device, DIRTY(ScreeGraphicsPipelineDesc), &pipeline));
    assert_refused(scree_compute_pipeline_create(device, DIRTY(ScreeComputePipelineDesc), &pipeline));
    ScreeComputePipelineDesc compute = {.shader = *DIRTY(ScreeShader)};
    assert_refused(scree_compute_pipeline_create(device, &compute, &pipeline));

    ScreeCommands *commands;
    assert_ok(scree_frame_begin(device));
    assert_ok(scree_commands_begin(device, &commands));
    scree_cmd_begin_render_pass(commands, DIRTY(ScreeRenderPassDesc));
    assert_refused(scree_commands_submit(device, &commands, 1, NULL));
    assert_ok(scree_frame_end(device));
}

static void the_graph_refuses_dirty_descriptors(void **state) {
    ScreeGraph *graph;
    assert_ok(scree_graph_create(device, &graph));
#define assert_graph_refuses(call) (scree_graph_begin(graph), call, assert_refused(scree_graph_compile(graph, NULL)))
    assert_graph_refuses(scree_graph_buffer(graph, DIRTY(ScreeBufferDesc)));
    assert_graph_refuses(scree_graph_texture(graph, DIRTY(ScreeTextureDesc)));
    assert_graph_refuses(scree_graph_persistent_buffer(graph, DIRTY(ScreeBufferDesc), NULL));
    assert_graph_refuses(scree_graph_persistent_texture(graph, DIRTY(ScreeTextureDesc), NULL));
    assert_graph_refuses(scree_graph_import(graph, DIRTY(ScreeGraphImportDesc)));
    assert_graph_refuses(scree_graph_add_pass(graph, DIRTY(ScreePassDesc)));
    scree_graph_destroy(graph);
}

static void assets_and_scenes_refuse_dirty_descriptors(void **state) {
    ScreeMeshDesc triangle = {.vertex_count = 3, .triangle_count = 1, .positions = (float[9]){[3] = 1, [7] = 1}};
    ScreeAsset *asset;
    assert_refused(scree_asset_open("model.obj", DIRTY(ScreeCookDesc), &asset));
    assert_refused(scree_asset_from_mesh(DIRTY(ScreeMeshDesc), NULL, NULL, &asset));
    assert_refused(scree_asset_from_mesh(&triangle, DIRTY(ScreeMaterialDesc), NULL, &asset));
    assert_refused(scree_asset_from_mesh(&triangle, NULL, DIRTY(ScreeCookDesc), &asset));
    assert_ok(scree_asset_from_mesh(&triangle, NULL, NULL, &asset));
    assert_refused(scree_asset_save(asset, scratch_path("triangle.scree").text, DIRTY(ScreeCookDesc)));
    scree_asset_destroy(asset);

    assert_refused(scree_model_add(scene, DIRTY(ScreeModelDesc), NULL));
    assert_refused(scree_mesh_add(scene, DIRTY(ScreeMeshDesc), (ScreeMaterial){0}, NULL));
    assert_refused(scree_material_add(scene, DIRTY(ScreeMaterialDesc), NULL));
    assert_refused(scree_instance_add(scene, DIRTY(ScreeInstanceDesc), NULL));
    assert_refused(scree_light_add(scene, DIRTY(ScreeLightDesc), NULL));
}

static void the_renderer_refuses_dirty_descriptors(void **state) {
    ScreeRenderer *renderer;
    assert_refused(scree_renderer_create(DIRTY(ScreeRendererDesc), &renderer));
    assert_ok(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene}, &renderer));
    assert_refused(scree_capture_create(renderer, DIRTY(ScreeCaptureDesc), &(ScreeCapture *){0}));
    assert_refused(scree_renderer_draw(renderer, DIRTY(ScreeFrameDesc), NULL));
    assert_refused(scree_renderer_draw(renderer, &(ScreeFrameDesc){.camera = *DIRTY(ScreeCamera)}, NULL));
    assert_refused(scree_renderer_capture(renderer, &(ScreeFrameDesc){.camera = {.eye = {1}}}, DIRTY(ScreePicture)));
    assert_refused(scree_view_draw(scree_renderer_view(renderer), &(ScreeFrameDesc){0}, DIRTY(ScreeViewTarget), NULL));
    assert_refused(scree_jobs_create(DIRTY(ScreeJobsDesc), &(ScreeJobs *){0}));

    ScreeBatch *batch;
    assert_refused(scree_batch_create(renderer, DIRTY(ScreeBatchDesc), &batch));
    assert_ok(scree_batch_create(renderer, &(ScreeBatchDesc){.depth = true}, &batch));
    assert_refused(scree_batch_prepare(batch, DIRTY(ScreeFrameDesc)));
    assert_refused(scree_batch_begin(batch, DIRTY(ScreeFrameDesc), NULL, 0));
    assert_refused(scree_batch_begin(batch, &(ScreeFrameDesc){0}, DIRTY(ScreeCamera), 1));
    scree_batch_destroy(batch);
    scree_renderer_destroy(renderer);
}

static void a_material_shader_of_another_version_is_refused(void **state) {
    ScreeMaterialDesc desc = scree_material_default();
    ScreeMaterial material;
    assert_ok(scree_material_add(scene, &desc, &material));
    assert_fails(scree_material_set_shader(scene, material, &(ScreeMaterialShader){.version = "0.0.9"}),
                 SCREE_ERROR_UNSUPPORTED, "built with Scree 0.0.9");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rhi_refuses_dirty_descriptors),
        cmocka_unit_test(the_graph_refuses_dirty_descriptors),
        cmocka_unit_test(assets_and_scenes_refuse_dirty_descriptors),
        cmocka_unit_test(the_renderer_refuses_dirty_descriptors),
        cmocka_unit_test(a_material_shader_of_another_version_is_refused),
    };
    return RUN_TESTS(argc, argv, tests, open_all, close_all);
}
