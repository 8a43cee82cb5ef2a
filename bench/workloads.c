/* Times the frames of a square grid of copies of a model, seen from above one corner.
 *
 *   bench_workloads crowd FILE SIDE     animated models, each in its own phase
 *   bench_workloads forest FILE SIDE    instances of the file's first mesh */
#include "base/maths.h"
#include "base/memory.h"
#include "frame_times.h"

#include <stdio.h>
#include <string.h>

typedef struct Grid {
    ScreeAsset *asset;
    ScreeScene *scene;
    FrameBench frames;
    int side;
    double size; /* the model's largest extent */
    Array(ScreeModel) walkers;
    double clip_seconds;
} Grid;

static ScreeTransform place_of(const Grid *grid, int index) {
    div_t cell = div(index, grid->side);
    double half_turn = index * 0.618034 * PI, spacing = 0.8 * grid->size;
    return scree_transform_compose((double[]){cell.rem * spacing, 0, cell.quot * spacing},
                                   (double[]){0, sin(half_turn), 0, cos(half_turn)}, NULL);
}

static ScreeResult walk(void *user, double seconds) {
    const Grid *grid = user;
    for (size_t i = 0; i < grid->walkers.count; i++)
        TRY(scree_model_pose(grid->scene, grid->walkers.items[i], 0,
                             fmod(seconds + (double)i * 0.37, grid->clip_seconds)));
    return SCREE_OK;
}

static ScreeResult add_crowd(Grid *grid) {
    ScreeModel model = {0};
    for (int i = 0; i < grid->side * grid->side; i++) {
        ScreeTransform place = place_of(grid, i);
        TRY(scree_model_add(grid->scene, &(ScreeModelDesc){.asset = grid->asset, .transform = &place}, &model));
        TRY(ARRAY_PUSH(grid->walkers, model));
    }
    ScreeAnimationInfo animation;
    TRY(scree_model_animation(grid->scene, model, 0, &animation));
    grid->clip_seconds = fmax(animation.seconds, 1e-3);
    grid->frames.animate = walk;
    grid->frames.user = grid;
    return SCREE_OK;
}

static ScreeResult add_forest(const Grid *grid) {
    ScreeModel model;
    ScreeMesh mesh;
    TRY(scree_model_add(grid->scene, &(ScreeModelDesc){.asset = grid->asset, .meshes_only = true}, &model));
    TRY(scree_model_mesh(grid->scene, model, 0, &mesh));
    for (int i = 0; i < grid->side * grid->side; i++) {
        ScreeTransform place = place_of(grid, i);
        TRY(scree_instance_add(grid->scene, &(ScreeInstanceDesc){.mesh = mesh, .transform = &place}, NULL));
    }
    return SCREE_OK;
}

static ScreeResult run(Grid *grid, const char *kind, const char *path) {
    TRY(scree_asset_open(path, NULL, &grid->asset));
    TRY(scree_scene_create(&grid->scene));
    ScreeAssetInfo info = scree_asset_info(grid->asset);
    for (int axis = 0; axis < 3; axis++)
        grid->size = fmax(grid->size, info.bounds[1][axis] - info.bounds[0][axis]);
    TRY(strcmp(kind, "crowd") == 0 ? add_crowd(grid) : add_forest(grid));
    FrameBench *frames = &grid->frames;
    frames->camera = (ScreeCamera){.eye = {0, 2.5 * grid->size, 0}, .target = {4 * grid->size, 0, 4 * grid->size}};
    frames->creep = grid->size * 1e-3;
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, &frames->device));
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = frames->device, .scene = grid->scene}, &frames->renderer));
    return frame_times_print(frames, kind);
}

int main(int argc, char **argv) {
    long side = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (side < 1 || side > 8192 || (strcmp(argv[1], "crowd") != 0 && strcmp(argv[1], "forest") != 0)) {
        fputs("usage: bench_workloads crowd|forest FILE SIDE\n", stderr);
        return 2;
    }
    Grid grid = {.side = (int)side};
    ScreeResult result = run(&grid, argv[1], argv[2]);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(grid.frames.renderer);
    scree_device_destroy(grid.frames.device);
    scree_scene_destroy(grid.scene);
    scree_asset_destroy(grid.asset);
    free(grid.walkers.items);
    return result != SCREE_OK;
}
