/* Draws a model, of any size and any format that Scree reads, into model.png. */
#include "example.h"

#include <scree/scree.h>

#include <stdio.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720
};

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: example_model FILE\n", stderr);
        return 2;
    }
    ScreeAsset *asset;
    ScreeScene *scene;
    check(scree_asset_open(argv[1], NULL, &asset));
    check(scree_scene_create(&scene));
    check(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, NULL));

    ScreeDevice *device;
    ScreeRenderer *renderer;
    check(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene}, &renderer));

    static uint8_t rgba[WIDTH * HEIGHT * 4];
    ScreeFrameDesc frame = {.width = WIDTH, .height = HEIGHT};
    scree_scene_fit_camera(scene, (double)WIDTH / HEIGHT, &frame.camera);
    check(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = rgba}));
    save_pixels("model.png", rgba, WIDTH, HEIGHT, WIDTH * 4);

    scree_renderer_destroy(renderer);
    scree_device_destroy(device);
    scree_scene_destroy(scene);
    scree_asset_destroy(asset);
}
