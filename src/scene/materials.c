#include "asset/texture.h"
#include "scene/edit.h"

#include <string.h>

static ScreeResult check_material(const ScreeMaterialDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    double sum = (double)desc->metallic + desc->roughness + desc->normal_scale + desc->occlusion_strength +
                 desc->alpha_cutoff + desc->base_color[3];
    for (int i = 0; i < 3; i++)
        sum += (double)desc->base_color[i] + desc->emissive[i];
    if (!isfinite(sum))
        return FAIL(SCREE_ERROR_ARGUMENT, "the material has a number that is not finite");
    if ((unsigned)desc->alpha_mode > SCREE_ALPHA_BLEND)
        return FAIL(SCREE_ERROR_ARGUMENT, "the material's alpha mode is none of ScreeAlphaMode's values");
    return SCREE_OK;
}

static MeshPath path_of(const ScreeMaterialDesc *factors, const ScreeMaterialShader *shader) {
    return (MeshPath){
        .cluster_flags =
            (factors->two_sided ? CLUSTER_ANY_TWO_SIDED : CLUSTER_ANY_ONE_SIDED) |
            (shaded_alpha_mode(factors->alpha_mode, shader) != SCREE_ALPHA_OPAQUE ? CLUSTER_ANY_MASKED : 0),
        .needs_leaves = shader_has(shader, SHADER_NEEDS_DRAW_LIST),
        .blends = factors->alpha_mode == SCREE_ALPHA_BLEND};
}

static MeshPath material_path(const SceneMaterial *material) {
    return path_of(&material->description.factors, material->shader);
}

static bool has_map(const SceneMaterial *material, MapKind kind) {
    return material->description.maps[kind].image != NO_INDEX;
}

/* For more than its model's maps. */
static bool needs_uvs(const SceneMaterial *material) {
    return material->user_maps || shader_has(material->shader, SHADER_READS_UVS);
}

/* Clusters with baked colours have no UVs for another material's maps. */
MeshPath override_path(const ScreeScene *scene, uint32_t model, const SceneMaterial *material) {
    MeshPath path = material_path(material);
    for (MapKind kind = 0; kind < MAP_KIND_COUNT && model != NO_INDEX; kind++)
        path.skips_baked_levels |=
            (has_map(material, kind) || needs_uvs(material)) && scene_model(scene, model)->asset->has_baked_colors;
    return path;
}

static bool paths_differ(MeshPath a, MeshPath b) {
    return a.cluster_flags != b.cluster_flags || a.needs_leaves != b.needs_leaves || a.blends != b.blends ||
           a.skips_baked_levels != b.skips_baked_levels;
}

/* Whether a material that was cooked opaque now shows its texture's transparency, which baked colours lack. */
static bool needs_map_alpha(const ScreeAsset *asset, uint32_t number, const SceneMaterial *material) {
    uint32_t texture = asset_map_texture(asset, number, MAP_BASE_COLOR);
    return asset->description.materials.items[number].factors.alpha_mode == SCREE_ALPHA_OPAQUE &&
           material->description.factors.alpha_mode != SCREE_ALPHA_OPAQUE && texture != NO_INDEX &&
           !asset_texture_is_opaque(asset, texture);
}

/* Only a mesh's pages record which materials its clusters use, so this assumes every material of the model. */
static MeshPath path_of_model(const ScreeScene *scene, const SceneModel *model) {
    MeshPath all = {0};
    bool flags_hold = true;
    for (uint32_t i = 0; i < model->materials.count; i++) {
        MeshPath cooked = path_of(&model->asset->description.materials.items[i].factors, NULL);
        const SceneMaterial *material = scene_material(scene, model->materials.first + i);
        MeshPath now = material_path(material);
        now.skips_baked_levels =
            model->asset->has_baked_colors && (needs_uvs(material) || needs_map_alpha(model->asset, i, material));
        flags_hold = flags_hold && now.cluster_flags == cooked.cluster_flags;
        all = (MeshPath){all.cluster_flags | now.cluster_flags, all.needs_leaves || now.needs_leaves,
                         all.blends || now.blends, all.skips_baked_levels || now.skips_baked_levels};
    }
    all.cluster_flags = flags_hold ? 0 : all.cluster_flags;
    return all;
}

static void set_path(ScreeScene *scene, uint32_t mesh, MeshPath path) {
    if (!paths_differ(scene_mesh(scene, mesh)->path, path))
        return;
    scene_mesh(scene, mesh)->path = path;
    instances_follow_mesh(scene, mesh);
}

void materials_update_model_paths(ScreeScene *scene, const SceneModel *model) {
    MeshPath path = path_of_model(scene, model);
    for (uint32_t i = 0; i < model->meshes.count; i++)
        set_path(scene, model->meshes.first + i, path);
}

static void update_paths(ScreeScene *scene, uint32_t slot) {
    const SceneMaterial *material = scene_material(scene, slot);
    for (uint32_t mesh = 0; material->user_count && mesh < scene->meshes.count; mesh++)
        if (slots_is_live(&scene->meshes, mesh) && scene_mesh(scene, mesh)->material == slot)
            set_path(scene, mesh, override_path(scene, scene_mesh(scene, mesh)->model, material));
    if (material->model != NO_INDEX)
        materials_update_model_paths(scene, scene_model(scene, material->model));
}

static void note_change(ScreeScene *scene, uint32_t slot, const SceneMaterial *before) {
    const SceneMaterial *now = scene_material(scene, slot);
    slots_touch(&scene->materials, slot);
    if (paths_differ(material_path(before), material_path(now)) || needs_uvs(before) != needs_uvs(now) ||
        before->description.factors.alpha_mode != now->description.factors.alpha_mode)
        update_paths(scene, slot);
}

void materials_follow_maps(ScreeScene *scene, uint32_t slot) {
    slots_touch(&scene->materials, slot);
    update_paths(scene, slot);
}

ScreeResult scree_material_add(ScreeScene *scene, const ScreeMaterialDesc *desc, ScreeMaterial *out) {
    if (out)
        *out = (ScreeMaterial){0};
    TRY(check_material(desc));
    TRY(slots_reserve(&scene->materials, 1));
    uint32_t slot = slots_allocate(&scene->materials, 1).first;
    *scene_material(scene, slot) = (SceneMaterial){.description = asset_material_default(), .model = NO_INDEX};
    scene_material(scene, slot)->description.factors = *desc;
    if (out)
        *out = (ScreeMaterial){slot, slots_generation(&scene->materials, slot)};
    return SCREE_OK;
}

ScreeResult scree_material_describe(ScreeScene *scene, ScreeMaterial material, ScreeMaterialDesc *out) {
    *out = (ScreeMaterialDesc){0};
    TRY(CHECK_HANDLE(scene->materials, material));
    *out = scene_material(scene, material.slot)->description.factors;
    return SCREE_OK;
}

ScreeResult scree_material_update(ScreeScene *scene, ScreeMaterial material, const ScreeMaterialDesc *desc) {
    TRY(CHECK_HANDLE(scene->materials, material));
    TRY(check_material(desc));
    SceneMaterial before = *scene_material(scene, material.slot);
    scene_material(scene, material.slot)->description.factors = *desc;
    note_change(scene, material.slot, &before);
    return SCREE_OK;
}

ScreeResult scree_material_set_shader(ScreeScene *scene, ScreeMaterial material, const ScreeMaterialShader *shader) {
    TRY(CHECK_HANDLE(scene->materials, material));
    if (shader && strcmp(shader->version, SCREE_VERSION) != 0)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the material shader was built with Scree %s; build it again with %s",
                    shader->version, SCREE_VERSION);
    SceneMaterial before = *scene_material(scene, material.slot);
    scene_material(scene, material.slot)->shader = shader;
    note_change(scene, material.slot, &before);
    return SCREE_OK;
}

ScreeResult scree_material_remove(ScreeScene *scene, ScreeMaterial material) {
    if (!material.generation)
        return SCREE_OK;
    TRY(CHECK_HANDLE(scene->materials, material));
    const SceneMaterial *found = scene_material(scene, material.slot);
    if (found->model != NO_INDEX)
        return FAIL(SCREE_ERROR_ARGUMENT, "material %u belongs to a model, so it cannot go alone", material.slot);
    if (found->user_count)
        return FAIL(SCREE_ERROR_ARGUMENT, "material %u is still used by %u meshes or instances", material.slot,
                    found->user_count);
    maps_free(scene_material(scene, material.slot));
    slots_release(&scene->materials, (Range){material.slot, 1});
    return SCREE_OK;
}
