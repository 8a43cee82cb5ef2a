/* Draws three copies of a model with a shader of our own, shaders/tiles.glsl, into own_material.png. */
#include "example.h"

#include "tiles.shader.h" /* from scree_add_material_shader in CMakeLists.txt */

#include <scree/scree.h>

#include <math.h>
#include <stdio.h>

enum {
    WIDTH = 960,
    HEIGHT = 540
};

static void add_tiled_model(ScreeScene *scene, const ScreeAsset *asset, double x, double tile_size,
                            const float glaze[3]) {
    ScreeModel model;
    ScreeModelInfo info;
    ScreeTransform place = scree_transform_compose((double[]){x, 0, 0}, NULL, NULL);
    check(scree_model_add(scene, &(ScreeModelDesc){.asset = asset, .transform = &place}, &model));
    check(scree_model_info(scene, model, &info));
    for (uint32_t i = 0; i < info.materials; i++) {
        ScreeMaterial material;
        check(scree_model_material(scene, model, i, &material));
        check(scree_material_set_shader(scene, material, &tiles));
        check(scree_material_set_parameters(scene, material, (float[]){0.04F, 0.2F}, 2));
    }
    for (uint32_t i = 0; i < info.instances; i++) {
        ScreeInstance instance;
        check(scree_model_instance(scene, model, i, &instance));
        check(scree_instance_transform(scene, instance, &place));
        double scale = hypot(hypot(place.rows[0][0], place.rows[1][0]), place.rows[2][0]);
        check(scree_instance_set_data(scene, instance,
                                      (float[]){glaze[0], glaze[1], glaze[2], (float)(scale / tile_size)}));
    }
}

static void add_row(ScreeScene *scene, const char *path) {
    const float GLAZES[3][3] = {{0.02F, 0.12F, 0.4F}, {0.4F, 0.03F, 0.02F}, {0.02F, 0.25F, 0.08F}};
    ScreeAsset *asset;
    check(scree_asset_open(path, NULL, &asset));
    ScreeAssetInfo info = scree_asset_info(asset);
    double width = info.bounds[1][0] - info.bounds[0][0];
    for (int i = 0; i < 3; i++)
        add_tiled_model(scene, asset, 1.1 * width * i, width / 12, GLAZES[i]);
    scree_asset_destroy(asset);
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
    add_row(scene, argv[1]);
    check(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene}, &renderer));

    static uint8_t pixels[HEIGHT][WIDTH][4];
    ScreeFrameDesc frame = {.width = WIDTH, .height = HEIGHT, .time_seconds = 1.5};
    scree_scene_fit_camera(scene, (double)WIDTH / HEIGHT, &frame.camera);
    check(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = pixels[0][0]}));
    save_pixels("own_material.png", pixels, WIDTH, HEIGHT, sizeof *pixels);

    scree_renderer_destroy(renderer);
    scree_device_destroy(device);
    scree_scene_destroy(scene);
}
