/* Tracks which members of joined meshes are attached; see SceneJoin. */
#include "scene/edit.h"

#include <string.h>

void joins_add(ScreeScene *scene, SceneModel *model) {
    const ScreeAsset *asset = model->asset;
    for (uint32_t i = (uint32_t)asset->members.count; i-- > 0;) {
        Range *members = &model->joins[asset->members.items[i].joined - asset_source_mesh_count(asset)].members;
        *members = (Range){i, members->count + 1};
    }
    for (uint32_t i = 0; asset->members.count && i < asset->description.instances.count; i++)
        scene_mesh(scene, model->meshes.first + asset->description.instances.items[i].mesh)->home = i;
}

static ScreeInstance leader_of(const ScreeScene *scene, const SceneModel *model, const SceneJoin *join) {
    const AssetMember *member = &model->asset->members.items[join->members.first + join->leader];
    return scene_mesh(scene, model->meshes.first + member->mesh)->attached;
}

static void touch_leader(ScreeScene *scene, const SceneModel *model, const SceneJoin *join) {
    if (join->attached_count)
        slots_touch(&scene->instances, leader_of(scene, model, join).slot);
}

void joins_follow_instance(ScreeScene *scene, uint32_t slot, bool stays) {
    const SceneInstance *instance = scene_instance(scene, slot);
    uint32_t original = scene_mesh(scene, instance->mesh)->original;
    SceneMesh *mesh = scene_mesh(scene, original);
    const SceneModel *model = scene_model(scene, mesh->model);
    ScreeInstance home = model->instances && model->asset->description.instances.count ? model->instances[mesh->home]
                                                                                       : (ScreeInstance){0};
    if (home.slot != slot || !slots_contain(&scene->instances, slot, home.generation))
        return;
    ScreeTransform placed = models_instance_transform(model, mesh->home);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what counts */
    bool is_attached = stays && instance->mesh == original && memcmp(&placed, &instance->transform, sizeof placed) == 0;
    uint32_t node = model->asset->description.instances.items[mesh->home].node;
    is_attached = is_attached && !pose_has_displaced(model->pose, model->rig, node);
    if (is_attached == (mesh->attached.generation != 0))
        return;

    SceneJoin *join = scene_join(scene, mesh);
    mesh->attached = is_attached ? home : (ScreeInstance){0};
    slots_touch(&scene->meshes, original);
    join->attached_count = is_attached ? join->attached_count + 1 : join->attached_count - 1;
    while (join->attached_count && !leader_of(scene, model, join).generation)
        join->leader = (join->leader + 1) % join->members.count;
    touch_leader(scene, model, join);
}
