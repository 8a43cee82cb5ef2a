#include "world.h"

#include "base/error.h"

#include <math.h>

enum {
    PLACINGS_A_FRAME = 6,
    FRAMES_A_PROP = 3,
    FRAMES_A_TERRAIN = 700,
    MAX_ARRAY_CELLS = 16
};

/* Knuth's linear congruential generator, of MMIX. */
uint32_t world_random_below(World *world, uint32_t limit) {
    world->random = world->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((world->random >> 32) * limit >> 32);
}

static bool one_in(World *world, uint32_t count) {
    return world_random_below(world, count) == 0;
}

static double between(World *world, double low, double high) {
    return low + (high - low) * world_random_below(world, 1 << 20) / (1 << 20);
}

static void choose_point(World *world, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = axis == 1 ? between(world, 1, 4) : between(world, -TERRAIN_REACH, TERRAIN_REACH);
}

static ScreeTransform choose_transform(World *world) {
    double at[3], half_turn = between(world, 0, 3), size = between(world, 0.2, 2);
    choose_point(world, at);
    return scree_transform_compose(at, (double[]){0, sin(half_turn), 0, cos(half_turn)}, (double[]){size, size, size});
}

static ScreeMaterialDesc choose_material(World *world) {
    ScreeMaterialDesc material = scree_material_default();
    for (int i = 0; i < 4; i++)
        material.base_color[i] = (float)between(world, 0.4, 1);
    material.alpha_mode = one_in(world, 4) ? SCREE_ALPHA_BLEND : SCREE_ALPHA_OPAQUE;
    return material;
}

static const ScreeMeshDesc *choose_mesh(World *world) {
    uint32_t cells = 1 + world_random_below(world, MAX_ARRAY_CELLS);
    hills_make(&world->hills, cells, between(world, 0, 6));
    return &world->hills.mesh;
}

/* The file is opened anew each time, so that assets come and go too. */
static ScreeResult add_model(World *world, uint32_t file, ScreeTransform transform, ScreeModel *out) {
    ScreeAsset *asset = NULL;
    TRY(scree_asset_open(world->files.cooked[file].text, NULL, &asset));
    ScreeResult result = scree_model_add(world->scene, &(ScreeModelDesc){.asset = asset, .transform = &transform}, out);
    scree_asset_destroy(asset);
    world->arrivals.models++;
    return result;
}

static ScreeResult replace_terrain(World *world) {
    TRY(scree_model_remove(world->scene, world->terrain));
    ScreeTransform wide = scree_transform_compose(NULL, NULL, (double[]){TERRAIN_REACH, TERRAIN_REACH, TERRAIN_REACH});
    return add_model(world, TERRAIN_FILE, wide, &world->terrain);
}

static ScreeResult add_prop(World *world, Prop *prop) {
    ScreeMaterialDesc material = choose_material(world);
    TRY(scree_material_add(world->scene, &material, &prop->material));
    world->arrivals.materials++;
    if (one_in(world, 2)) {
        world->arrivals.meshes++;
        return scree_mesh_add(world->scene, choose_mesh(world), prop->material, &prop->mesh);
    }
    uint32_t file = 1 + world_random_below(world, FILE_COUNT - 1);
    TRY(add_model(world, file, choose_transform(world), &prop->model));
    return scree_model_mesh(world->scene, prop->model, 0, &prop->mesh);
}

static ScreeResult remove_prop(World *world, Prop *prop) {
    for (Placing *placing = world->placings; placing < world->placings + PLACING_COUNT; placing++) {
        if (placing->shape == prop) {
            *placing = (Placing){0}; /* it goes with its mesh */
        } else if (placing->dress == prop) {
            TRY(scree_instance_set_material(world->scene, placing->instance, (ScreeMaterial){0}));
            placing->dress = NULL;
        }
    }
    TRY(prop->model.generation ? scree_model_remove(world->scene, prop->model)
                               : scree_mesh_remove(world->scene, prop->mesh));
    TRY(scree_material_remove(world->scene, prop->material));
    *prop = (Prop){0};
    return SCREE_OK;
}

static Prop *choose_prop(World *world) {
    return &world->props[world_random_below(world, PROP_COUNT)];
}

static ScreeResult stir_prop(World *world, Prop *prop) {
    if (!prop->mesh.generation)
        return add_prop(world, prop);
    if (one_in(world, 2))
        return remove_prop(world, prop);
    ScreeMaterialDesc material = choose_material(world);
    TRY(scree_material_update(world->scene, prop->material, &material));
    return prop->model.generation ? SCREE_OK : scree_mesh_update(world->scene, prop->mesh, choose_mesh(world));
}

static ScreeResult stir_placing(World *world, Placing *placing) {
    ScreeTransform transform = choose_transform(world);
    if (placing->shape && one_in(world, 2))
        return scree_instance_move(world->scene, placing->instance, &transform);
    TRY(scree_instance_remove(world->scene, placing->instance));
    *placing = (Placing){0};
    const Prop *shape = choose_prop(world), *dress = one_in(world, 4) ? choose_prop(world) : NULL;
    if (!shape->mesh.generation || (dress && !dress->material.generation))
        return SCREE_OK;
    *placing = (Placing){.shape = shape, .dress = dress};
    world->arrivals.instances++;
    ScreeInstanceDesc desc = {shape->mesh, &transform, dress ? dress->material : (ScreeMaterial){0}};
    return scree_instance_add(world->scene, &desc, &placing->instance);
}

static ScreeResult stir_light(World *world, ScreeLight *light) {
    ScreeLightDesc desc = {.color = {1, 0.8F, 0.6F}, .intensity = 5, .range = (float)between(world, 2, 8)};
    choose_point(world, desc.position);
    if (!light->generation) {
        world->arrivals.lights++;
        return scree_light_add(world->scene, &desc, light);
    }
    if (one_in(world, 2))
        return scree_light_update(world->scene, *light, &desc);
    TRY(scree_light_remove(world->scene, *light));
    *light = (ScreeLight){0};
    return SCREE_OK;
}

ScreeResult world_stir(World *world) {
    if (one_in(world, FRAMES_A_TERRAIN))
        TRY(replace_terrain(world));
    if (one_in(world, FRAMES_A_PROP))
        TRY(stir_prop(world, choose_prop(world)));
    for (int i = 0; i < PLACINGS_A_FRAME; i++)
        TRY(stir_placing(world, &world->placings[world_random_below(world, PLACING_COUNT)]));
    return stir_light(world, &world->lights[world_random_below(world, LIGHT_COUNT)]);
}

ScreeResult world_open(World *world) {
    TRY(files_make(&world->files, &world->hills));
    TRY(scree_scene_create(&world->scene));
    for (Prop *prop = world->props; prop < world->props + PROP_COUNT; prop++)
        TRY(add_prop(world, prop));
    return replace_terrain(world);
}

void world_close(World *world) {
    scree_scene_destroy(world->scene);
    files_remove(&world->files);
}
