/* Adds a pass to the renderer's graph that inks outlines where the depth jumps, and draws a model into own_pass.png. */
#include "example.h"

#include "ink_comp.shader.h"

#include <scree/scree.h>

#include <stdio.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    GROUP_SIDE = 8
};

typedef struct Ink {
    ScreePipeline pipeline;
    ScreeFrameImages images; /* of the frame that is being drawn */
} Ink;

static ScreeResult record_ink(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const Ink *ink = user;
    ScreeBinding bindings[] = {{.binding = 0, .view = scree_pass_view(graph, ink->images.color, 0, 1)},
                               {.binding = 1, .view = scree_pass_view(graph, ink->images.depth, 0, 1)}};
    scree_cmd_set_pipeline(commands, ink->pipeline);
    scree_cmd_bind(commands, 0, bindings, 2);
    scree_cmd_dispatch(commands, (ink->images.width + GROUP_SIDE - 1) / GROUP_SIDE,
                       (ink->images.height + GROUP_SIDE - 1) / GROUP_SIDE, 1);
    return SCREE_OK;
}

/* The renderer calls this after shading. Its later passes take the colour that is left in `images`. */
static ScreeResult add_ink(ScreeGraph *graph, ScreeFrameImages *images, void *user) {
    Ink *ink = user;
    ScreePass pass = scree_graph_add_pass(graph, &(ScreePassDesc){.name = "ink", .record = record_ink, .user = ink});
    scree_pass_read(graph, pass, images->depth, SCREE_ACCESS_COMPUTE_READ);
    images->color = scree_pass_write(graph, pass, images->color, SCREE_ACCESS_COMPUTE_WRITE);
    ink->images = *images;
    return SCREE_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: example_own_pass FILE\n", stderr);
        return 2;
    }
    ScreeAsset *asset;
    ScreeScene *scene;
    check(scree_asset_open(argv[1], NULL, &asset));
    check(scree_scene_create(&scene));
    check(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, NULL));
    scree_asset_destroy(asset); /* the scene keeps it alive */

    Ink ink;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    check(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene}, &renderer));
    check(scree_compute_pipeline_create(device, &(ScreeComputePipelineDesc){.shader = ink_comp}, &ink.pipeline));

    static uint8_t rgba[WIDTH * HEIGHT * 4];
    ScreeFrameDesc frame = {.width = WIDTH, .height = HEIGHT, .samples = 4, .passes = {add_ink, &ink}};
    scree_scene_fit_camera(scene, (double)WIDTH / HEIGHT, &frame.camera);
    check(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = rgba}));
    save_pixels("own_pass.png", rgba, WIDTH, HEIGHT, WIDTH * 4);

    scree_renderer_destroy(renderer);
    scree_device_destroy(device);
    scree_scene_destroy(scene);
}
