/* A scene's contents, as renderers read them. */
#ifndef SCREE_SCENE_SCENE_H
#define SCREE_SCENE_SCENE_H

#include <scree/scene.h>

#include "asset/asset.h"

enum {
    SCENE_MAX_INSTANCES = 1 << 26
};

typedef struct SceneModel {
    const ScreeAsset *asset;
    uint32_t first_mesh;
} SceneModel;

typedef struct SceneMesh {
    const AssetMesh *cooked;
    uint32_t model;
} SceneMesh;

typedef struct SceneInstance {
    ScreeTransform transform;
    uint32_t mesh;       /* in a free slot, the next free one or NO_INDEX */
    uint32_t generation; /* odd while it lives */
} SceneInstance;

/* The slots of the latest changes to instances. A reader remembers `end`; if it falls behind `begin`, it must read
 * every instance again, which the ring's length makes no dearer than catching up would be. */
typedef struct ChangeLog {
    uint32_t *slots; /* change n is at n % capacity */
    size_t capacity;
    uint64_t begin, end;
} ChangeLog;

struct ScreeScene {
    Array(SceneModel) models; /* these two only grow */
    Array(SceneMesh) meshes;
    Array(SceneInstance) instances;
    uint32_t first_free_instance; /* or NO_INDEX */
    ChangeLog changes;
    DBox bounds;           /* always encloses every instance */
    bool bounds_are_loose; /* one has moved or gone since they were tight */
};

static inline bool instance_is_live(const SceneInstance *instance) {
    return instance->generation % 2;
}

/* Makes room so that the next `count` calls of instances_add cannot fail. */
ScreeResult instances_reserve(ScreeScene *scene, size_t count);
ScreeInstance instances_add(ScreeScene *scene, uint32_t mesh, const ScreeTransform *transform);

#endif
