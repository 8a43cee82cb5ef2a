/* What the scene's files use of each other. Whatever takes a slot expects it to have been reserved. */
#ifndef SCREE_SCENE_EDIT_H
#define SCREE_SCENE_EDIT_H

#include "scene/scene.h"

#define CHECK_HANDLE(slots, handle) slots_check(&(slots), (handle).slot, (handle).generation)

/* Replaces NULL with the transform that does nothing. */
ScreeResult instances_check_transform(const ScreeTransform **transform);
ScreeInstance instances_add(ScreeScene *scene, uint32_t mesh, const ScreeTransform *transform,
                            const Deformation *deformation);
void instances_move(ScreeScene *scene, uint32_t slot, const ScreeTransform *transform);
/* Tells the instances that use a mesh, or an alias of it, that its shape or its route has changed. */
void instances_follow_mesh(ScreeScene *scene, uint32_t mesh);
void instances_remove_of(ScreeScene *scene, uint32_t mesh);

/* The slot of a new alias. */
uint32_t meshes_add_alias(ScreeScene *scene, uint32_t original, uint32_t material);
/* A mesh from the caller's arrays, or an alias, that no instance uses. */
void meshes_remove(ScreeScene *scene, uint32_t slot);
void meshes_free_storage(SceneMesh *mesh);

/* `model->joins` has its room, and the model its meshes. */
void joins_add(ScreeScene *scene, SceneModel *model);
/* Attaches or detaches an instance of a member, which has changed or is about to go. */
void joins_follow_instance(ScreeScene *scene, uint32_t slot, bool stays);

/* The route of a mesh whose triangles all have this material. */
MeshRoute materials_route(const SceneMaterial *material);

ScreeLight lights_add(ScreeScene *scene, const ScreeLightDesc *light);

/* Where a light or a camera is, and how it is turned. */
typedef struct Aim {
    DVec3 position, forward, up;
} Aim;

/* Where the model has the instance that its asset numbers `index`. */
ScreeTransform models_instance_transform(const SceneModel *model, uint32_t index);
/* In the world: that of a node as it is posed or, for NO_INDEX, the one stored in the asset. */
Aim models_aim(const SceneModel *model, uint32_t node, Aim stored);
ScreeResult models_check_index(const char *noun, uint32_t index, size_t count);
void models_free(SceneModel *model);

#endif
