/* A scene's contents, as renderers read them. */
#ifndef SCREE_SCENE_SCENE_H
#define SCREE_SCENE_SCENE_H

#include <scree/scene.h>

#include "base/jobs.h"
#include "scene/material_shader.h"
#include "scene/pose.h"
#include "scene/slots.h"

/* A joined mesh is several source meshes, its members, that were cooked as one. A member is attached while its instance
 * keeps the transform and material that the model gave it. One attached instance, the leader, draws all attached
 * members. Any other instance of a member draws that member's triangles alone. */
typedef struct SceneJoin {
    Range members; /* a range of the asset's `members` */
    uint32_t attached_count;
    uint32_t leader; /* counted from the first member; it is attached if any is */
} SceneJoin;

/* What all models of one asset share. Renderers keep one copy of each, whatever the number of its models. */
typedef struct SceneAsset {
    ScreeAsset *asset; /* a reference of its own */
    Rig *rig;
    Range shapes; /* per mesh */
    uint32_t model_count;
    uint32_t next; /* in its hash bucket, or NO_INDEX */
} SceneAsset;

/* The triangles of a mesh of an asset, or of one from the caller's arrays. Any number of SceneMeshes may show them. */
typedef struct SceneShape {
    const AssetMesh *mesh;
    const ScreeAsset *asset; /* or NULL */
    uint32_t revision;       /* counts updates */
} SceneShape;

typedef struct SceneModel {
    const ScreeAsset *asset;
    const Rig *rig;
    ModelPose *pose;          /* out of date while the model has a PoseRequest */
    ScreeInstance *instances; /* per instance of the asset, and stale if that was removed; NULL if it has none */
    ScreeLight *lights;       /* likewise */
    SceneJoin *joins;         /* per joined mesh */
    Range meshes, materials;
    uint32_t asset_slot;
    uint32_t loan_count; /* meshes outside the model whose `material` is one of its own */
    ScreeTransform transform;
} SceneModel;

typedef struct PoseRequest {
    uint32_t model, animation;
    double seconds;
    const ScreeModelPose *desc;          /* replaces those two; NULL except during scree_scene_pose_models */
    uint32_t first_change, change_count; /* its share of the instances' change log */
} PoseRequest;

typedef struct PoseMark {
    uint32_t place; /* of the model's request, if the request there names the model */
    uint64_t call;  /* the last call of scree_scene_pose_models that listed it */
} PoseMark;

/* scree_model_pose only records a request, so that a loop over a crowd can still be posed in parallel. */
typedef struct PendingPoses {
    Array(PoseRequest) requests; /* at most one per model, with capacity for all */
    Array(PoseMark) marks;       /* by model slot */
    uint64_t call_count;
    uint64_t work;         /* an estimate for all requests, in nodes and instances */
    bool has_side_effects; /* the rig of some request has */
} PendingPoses;

/* How the GPU-driven path treats a mesh's clusters, given its materials as they are now. */
typedef struct MeshPath {
    uint32_t cluster_flags;  /* CLUSTER_ANY_ bits that override its clusters' cooked flags; 0 while those are valid */
    bool needs_leaves;       /* clusters cannot draw it, so the draw list draws its leaf clusters */
    bool blends;             /* some of its materials may be blended */
    bool skips_baked_levels; /* its materials need what levels with baked colours lack: UVs, or alpha */
} MeshPath;

/* An instance that overrides its material gets an alias of its mesh, which names that material, and which other such
 * instances may share. This keeps instances small, and lets shaders find every material through a mesh. */
typedef struct SceneMesh {
    const AssetMesh *shape;
    struct CallerMesh *storage; /* owns `shape`, for a mesh from the caller's arrays; NULL in an alias */
    uint32_t shape_slot;
    uint32_t model;          /* or NO_INDEX */
    uint32_t original;       /* its own slot, unless it is an alias */
    uint32_t material;       /* for all its triangles; NO_INDEX: they index the model's materials */
    uint32_t first_instance; /* or NO_INDEX; an alias's are in its original's list, and it names one only if it has
                                never had more */
    uint32_t alias_users;    /* of an alias: its instances */
    MeshPath path;
    uint32_t home;          /* for a member: the index of its instance in the asset */
    ScreeInstance attached; /* of a member: that instance, while it is attached; else zero */
} SceneMesh;

/* The maps that scree_material_set_map has given a material. Their `image` is a texture of their asset. */
typedef struct UserMaps {
    uint32_t replaced;                   /* a bit for each ScreeMap */
    ScreeAsset *assets[SCREE_MAP_COUNT]; /* a reference each, or NULL */
    AssetMap maps[SCREE_MAP_COUNT];
} UserMaps;

typedef struct SceneMaterial {
    AssetMaterial description; /* has the maps in use; the model's asset has the textures of those not replaced */
    UserMaps *user_maps;       /* a heap block, or NULL */
    const ScreeMaterialShader *shader;
    float parameters[SCREE_MAX_MATERIAL_PARAMETERS];
    uint32_t model;      /* or NO_INDEX */
    uint32_t user_count; /* meshes whose `material` it is */
} SceneMaterial;

typedef struct SceneInstance {
    ScreeTransform transform;
    const Deformation *deformation; /* or NULL */
    uint32_t mesh;
    uint32_t previous, next; /* among the instances of its original mesh; NO_INDEX at the ends */
    bool is_in_draw_list;    /* the GPU-driven path leaves some of it to the draw list */
    bool has_blended_clusters;
} SceneInstance;

typedef struct InstanceData {
    float values[4];
} InstanceData;

struct ScreeScene {
    Slots models, meshes, materials, instances, lights;
    Slots assets, shapes;
    PendingPoses pending_poses;
    Array(uint32_t) asset_buckets;     /* a hash table from an asset's address to its slot */
    Array(InstanceData) instance_data; /* by slot, up to the last instance that has been given any */
    uint32_t recent_aliases[4096];     /* a set-associative cache of mesh slots, by original and material */
    ScreeMaterial default_material;    /* added when first needed */
    uint32_t blended_count;            /* of instances that have blended clusters */
    uint32_t draw_list_count;          /* of instances */
    DBox bounds;                       /* always encloses every instance */
    bool bounds_are_loose;             /* an instance has moved or been removed since they were computed */
};

/* Works out all pending poses. Call it before reading instances, deformations or bounds. `jobs` may be NULL. */
void poses_settle(ScreeScene *scene, Jobs *jobs);

static inline SceneAsset *scene_asset(const ScreeScene *scene, uint32_t slot) {
    return (SceneAsset *)scene->assets.items + slot;
}
static inline SceneShape *scene_shape(const ScreeScene *scene, uint32_t slot) {
    return (SceneShape *)scene->shapes.items + slot;
}
static inline SceneModel *scene_model(const ScreeScene *scene, uint32_t slot) {
    return (SceneModel *)scene->models.items + slot;
}
static inline SceneMesh *scene_mesh(const ScreeScene *scene, uint32_t slot) {
    return (SceneMesh *)scene->meshes.items + slot;
}
static inline SceneMaterial *scene_material(const ScreeScene *scene, uint32_t slot) {
    return (SceneMaterial *)scene->materials.items + slot;
}
static inline SceneInstance *scene_instance(const ScreeScene *scene, uint32_t slot) {
    return (SceneInstance *)scene->instances.items + slot;
}
/* Its direction is of unit length, unless it is a point light. */
static inline ScreeLightDesc *scene_light(const ScreeScene *scene, uint32_t slot) {
    return (ScreeLightDesc *)scene->lights.items + slot;
}

static inline bool scene_map_is_replaced(const SceneMaterial *material, uint32_t map) {
    return material->user_maps && material->user_maps->replaced >> map & 1;
}

static inline SceneJoin *scene_join(const ScreeScene *scene, const SceneMesh *member) {
    const SceneModel *model = scene_model(scene, member->model);
    return &model->joins[member->shape->member->joined - asset_source_mesh_count(model->asset)];
}

/* Maps the material index that a mesh's triangles store to a slot of the scene. */
static inline uint32_t scene_mesh_material(const ScreeScene *scene, const SceneMesh *mesh, uint32_t number) {
    return mesh->material != NO_INDEX ? mesh->material : scene_model(scene, mesh->model)->materials.first + number;
}

/* The world-space bounding box; empty if it has no triangles. */
static inline DBox scene_instance_bounds(const ScreeScene *scene, const SceneInstance *instance) {
    DBox box = instance->deformation ? instance->deformation->bounds : scene_mesh(scene, instance->mesh)->shape->bounds;
    return box.min.x <= box.max.x ? transform_box(&instance->transform, box) : box;
}

#endif
