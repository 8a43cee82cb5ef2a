/* A scene: models, and the instances that place their meshes. It holds no GPU objects; each renderer that draws it
 * keeps its own copy up to date, and uploads only what changed. */
#ifndef SCREE_SCENE_H
#define SCREE_SCENE_H

#include <scree/asset.h>

typedef struct ScreeScene ScreeScene;

/* clang-format off */
typedef struct ScreeModel    { uint32_t slot, generation; } ScreeModel;
typedef struct ScreeMesh     { uint32_t slot, generation; } ScreeMesh;
typedef struct ScreeInstance { uint32_t slot, generation; } ScreeInstance; /* `slot` is its number in id pictures */
/* clang-format on */

SCREE_API ScreeResult scree_scene_create(ScreeScene **out);
/* Destroy its renderers first. */
SCREE_API void scree_scene_destroy(ScreeScene *scene);

/* The box around every instance, as its lowest and highest corner. False if there is nothing to see. */
SCREE_API bool scree_scene_bounds(ScreeScene *scene, double bounds[2][3]);

/* Moves the camera so that it shows the whole scene, from above and to the side, in a picture whose width over height
 * is `aspect`. Keeps its lens and its up. */
SCREE_API void scree_scene_frame(ScreeScene *scene, double aspect, ScreeCamera *camera);

typedef struct ScreeModelDesc {
    const ScreeAsset *asset; /* must outlive the scene */
    bool meshes_only;        /* leave out the asset's own instances and lights */
} ScreeModelDesc;

/* Adds an asset's meshes, materials, instances and lights. In a new scene, instances are numbered in the asset's order.
 * `out` may be NULL. */
SCREE_API ScreeResult scree_model_add(ScreeScene *scene, const ScreeModelDesc *desc, ScreeModel *out);
SCREE_API ScreeResult scree_model_mesh(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMesh *out);

typedef struct ScreeInstanceDesc {
    ScreeMesh mesh;
    const ScreeTransform *transform; /* default: none */
} ScreeInstanceDesc;

/* `out` may be NULL. */
SCREE_API ScreeResult scree_instance_add(ScreeScene *scene, const ScreeInstanceDesc *desc, ScreeInstance *out);
SCREE_API ScreeResult scree_instance_move(ScreeScene *scene, ScreeInstance instance, const ScreeTransform *transform);
SCREE_API ScreeResult scree_instance_remove(ScreeScene *scene, ScreeInstance instance);

#endif
