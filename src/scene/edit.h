/* Functions that the scene's files share. Any that allocates a slot expects slots_reserve to have been called. */
#ifndef SCREE_SCENE_EDIT_H
#define SCREE_SCENE_EDIT_H

#include "scene/scene.h"

#define CHECK_HANDLE(slots, handle) slots_check(&(slots), (handle).slot, (handle).generation)

/* Counts one more model of the asset, which the scene takes up if it is the first; and one less. */
ScreeResult assets_acquire(ScreeScene *scene, const ScreeAsset *asset, uint32_t *slot);
void assets_release(ScreeScene *scene, uint32_t slot);

/* Replaces NULL with the identity. Fails if the transform is not finite. */
ScreeResult instances_check_transform(const ScreeTransform **transform);
ScreeInstance instances_add(ScreeScene *scene, uint32_t mesh, const ScreeTransform *transform,
                            const Deformation *deformation);
void instances_move(ScreeScene *scene, uint32_t slot, const ScreeTransform *transform);
/* Updates the instances of a mesh, or of an alias of it, after its geometry or its MeshPath has changed. */
void instances_follow_mesh(ScreeScene *scene, uint32_t mesh);
void instances_remove_of(ScreeScene *scene, uint32_t mesh);

/* The slot of an alias for the instance, which is new unless other instances have recently asked for the same. */
uint32_t meshes_use_alias(ScreeScene *scene, uint32_t original, uint32_t material, uint32_t instance);
/* Removes an alias, or a mesh from the caller's arrays. No instance may be using it. */
void meshes_remove(ScreeScene *scene, uint32_t slot);
void meshes_free_storage(SceneMesh *mesh);

/* `model->joins` must be allocated, and the model's meshes added. */
void joins_add(ScreeScene *scene, SceneModel *model);
/* Attaches or detaches the instance of a member mesh after a change. `stays` is false if it is about to be removed. */
void joins_follow_instance(ScreeScene *scene, uint32_t slot, bool stays);

/* The path of a mesh whose triangles all have this material. `model` is the mesh's, or NO_INDEX. */
MeshPath override_path(const ScreeScene *scene, uint32_t model, const SceneMaterial *material);

/* Logs a change to a material's maps, and updates the paths of the meshes that use it. */
void materials_follow_maps(ScreeScene *scene, uint32_t slot);
void maps_free(SceneMaterial *material);
/* Sets the paths of the meshes that use the model's own materials. */
void materials_update_model_paths(ScreeScene *scene, const SceneModel *model);

ScreeLight lights_add(ScreeScene *scene, const ScreeLightDesc *light);

/* The position and orientation of a light or a camera. */
typedef struct Placement {
    DVec3 position, forward, up;
} Placement;

/* The world transform of the asset's instance `index`, as the model is placed and posed. */
ScreeTransform models_instance_transform(const SceneModel *model, uint32_t index);
/* The world-space frame of a posed node or, for NO_INDEX, of the frame `stored` in the asset. */
Placement models_placement(const SceneModel *model, uint32_t node, Placement stored);
/* Updates the model's instances and lights after a move, or only those that a pose affects. */
void models_place(ScreeScene *scene, const SceneModel *model, bool only_posed);
/* Poses and places a model that has no pending request. */
void models_change_pose(ScreeScene *scene, uint32_t slot, const PoseChange *change);
ScreeResult models_check_index(const char *noun, uint32_t index, size_t count);
void models_free(ScreeScene *scene, SceneModel *model);

/* After this, poses_request cannot fail for a slot below `model_count`. */
ScreeResult poses_reserve(ScreeScene *scene, size_t model_count);
/* Replaces any pending request of the model. With a `desc`, call poses_settle while that is valid. */
void poses_request(ScreeScene *scene, uint32_t model, uint32_t animation, double seconds, const ScreeModelPose *desc);
/* Drops the model's pending request, and gives what it asked for. False if it has none. */
bool poses_withdraw(ScreeScene *scene, uint32_t model, ScreeClip *clip);
/* Works out the model's pending pose, if it has one. `model` may be NO_INDEX. */
void poses_settle_model(ScreeScene *scene, uint32_t model);

static inline PoseChange pose_change_from(const ScreeModelPose *desc) {
    return (PoseChange){false, desc->clips, desc->edits, desc->clip_count, desc->edit_count};
}

/* Fails unless the caller's array suits the joint's morph targets. */
ScreeResult joints_check_morphs(const Rig *rig, uint32_t joint, const float *weights, uint32_t count);

#endif
