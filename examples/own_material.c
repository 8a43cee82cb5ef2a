/* Gives a model's materials a shader of our own, shaders/tiles.glsl, and draws it into own_material.png. */
#include "example.h"

#include "tiles.shader.h" /* from scree_add_material_shader in CMakeLists.txt */

#include <scree/scree.h>

#include <stdio.h>

enum {
    WIDTH = 960,
    HEIGHT = 540
};

static void add_tiled_model(ScreeScene *scene, const char *path) {
    ScreeAsset *asset;
    ScreeModel model;
    ScreeModelInfo info;
    check(scree_asset_open(path, NULL, &asset));
    check(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, &model));
    scree_asset_destroy(asset);
    check(scree_model_info(scene, model, &info));
    for (uint32_t i = 0; i < info.materials; i++) {
        ScreeMaterial material;
        check(scree_model_material(scene, model, i, &material));
        check(scree_material_set_shader(scene, material, &tiles));
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: example_own_material FILE\n", stderr);
        return 2;
    }
    ScreeScene *scene;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    check(scree_scene_create(&scene));
    add_tiled_model(scene, argv[1]);
    check(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene}, &renderer));

    static uint8_t pixels[HEIGHT][WIDTH][4];
    ScreeFrameDesc frame = {.width = WIDTH, .height = HEIGHT};
    scree_scene_fit_camera(scene, (double)WIDTH / HEIGHT, &frame.camera);
    check(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = pixels[0][0]}));
    save_pixels("own_material.png", pixels, WIDTH, HEIGHT, sizeof *pixels);

    scree_renderer_destroy(renderer);
    scree_device_destroy(device);
    scree_scene_destroy(scene);
}
