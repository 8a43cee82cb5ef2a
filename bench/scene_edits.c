/* Times the CPU's part of a GPU-driven frame over a million instances, while some move and while one is in the draw
 * list. It uses the null back end, so it leaves out the driver. */
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

#include <scree/renderer.h>

#include <stdio.h>

enum {
    SIDE = 1000,
    MOVED = 10000,
    FRAMES = 100
};

typedef struct Field {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeAsset *asset;
    ScreeInstance instances[SIDE * SIDE];
    ScreeTransform transforms[MOVED];
} Field;

static const ScreeMeshDesc TRIANGLE = {
    .vertex_count = 3, .triangle_count = 1, .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}};

static ScreeTransform place(int index, double z) {
    div_t cell = div(index, SIDE);
    return (ScreeTransform){{{1, 0, 0, cell.rem}, {0, 1, 0, cell.quot}, {0, 0, 1, z}}};
}

/* Prints the best frame's times. */
static ScreeResult time_frames(Field *field, int moved, const char *name) {
    double edit_ms = HUGE_VAL, draw_ms = HUGE_VAL;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < moved; i++)
            field->transforms[i] = place(i, frame);
        double start = clock_seconds();
        for (int i = 0; i < moved; i++)
            TRY(scree_instance_move(field->scene, field->instances[i], &field->transforms[i]));
        double edited = clock_seconds();
        TRY(scree_frame_begin(field->device));
        TRY(scree_renderer_draw(field->renderer, &(ScreeFrameDesc){.camera.eye = {0, 0, SIDE}}, NULL));
        TRY(scree_frame_end(field->device));
        edit_ms = fmin(edit_ms, (edited - start) * 1e3);
        draw_ms = fmin(draw_ms, (clock_seconds() - edited) * 1e3);
    }
    printf("%-32s editing %.3f ms, drawing %.3f ms\n", name, edit_ms, draw_ms);
    return SCREE_OK;
}

static ScreeResult run(Field *field) {
    ScreeModel model;
    ScreeInstanceDesc instance = {0};
    TRY(scree_device_create(&(ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL}, &field->device));
    TRY(scree_scene_create(&field->scene));
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = field->device, .scene = field->scene}, &field->renderer));
    TRY(scree_asset_from_mesh(&TRIANGLE, NULL, NULL, &field->asset));
    TRY(scree_model_add(field->scene, &(ScreeModelDesc){.asset = field->asset, .meshes_only = true}, &model));
    TRY(scree_model_mesh(field->scene, model, 0, &instance.mesh));
    for (int i = 0; i < SIDE * SIDE; i++) {
        ScreeTransform transform = place(i, 0);
        TRY(scree_instance_add(field->scene, &(ScreeInstanceDesc){.mesh = instance.mesh, .transform = &transform},
                               &field->instances[i]));
    }
    TRY(time_frames(field, 0, "a million at rest"));
    TRY(time_frames(field, MOVED, "10,000 of them moving"));
    TRY(scree_mesh_add(field->scene, &TRIANGLE, (ScreeMaterial){0}, &instance.mesh));
    TRY(scree_instance_add(field->scene, &instance, NULL));
    TRY(time_frames(field, 0, "at rest, one in the draw list"));
    return time_frames(field, MOVED, "moving, one in the draw list");
}

int main(void) {
    static Field field;
    ScreeResult result = run(&field);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(field.renderer);
    scree_scene_destroy(field.scene);
    scree_asset_destroy(field.asset);
    scree_device_destroy(field.device);
    return result != SCREE_OK;
}
