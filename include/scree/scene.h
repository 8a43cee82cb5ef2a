/* A scene: models, meshes, materials, instances and lights, which may come, change and go between any two frames. It
 * holds no GPU objects; each renderer that draws it keeps its own copy up to date, and uploads only what changed.
 *
 * A scene and all its renderers are used by one thread at a time. The `out` of an add may be NULL. */
#ifndef SCREE_SCENE_H
#define SCREE_SCENE_H

#include <scree/asset.h>

#define SCREE_STORED_POSE 0xFFFFFFFFU
#define SCREE_MAX_MATERIAL_PARAMETERS 16U

typedef struct ScreeScene ScreeScene;

/* clang-format off */
typedef struct ScreeModel    { uint32_t slot, generation; } ScreeModel;
typedef struct ScreeMesh     { uint32_t slot, generation; } ScreeMesh;
typedef struct ScreeMaterial { uint32_t slot, generation; } ScreeMaterial;
typedef struct ScreeInstance { uint32_t slot, generation; } ScreeInstance; /* `slot` is its number in id images */
typedef struct ScreeLight    { uint32_t slot, generation; } ScreeLight;
/* clang-format on */

SCREE_API ScreeResult scree_scene_create(ScreeScene **out);
/* Destroy its renderers first. */
SCREE_API void scree_scene_destroy(ScreeScene *scene);

/* The bounding box of all instances, as its minimum and maximum corner. False if there is nothing to see. */
SCREE_API bool scree_scene_bounds(ScreeScene *scene, double bounds[2][3]);

/* Moves the camera so that it shows the whole scene, from above and to the side, in an image whose width over height
 * is `aspect`. Keeps its field of view and its up vector. */
SCREE_API void scree_scene_fit_camera(ScreeScene *scene, double aspect, ScreeCamera *camera);

/* ---- Models: an asset's meshes, materials, instances and lights, together ---- */

typedef struct ScreeModelDesc {
    const ScreeAsset *asset;         /* the scene keeps it alive, so the caller may destroy it at once */
    bool meshes_only;                /* leave out the asset's own instances and lights */
    const ScreeTransform *transform; /* default: none */
    uint64_t reserved[4];
} ScreeModelDesc;

/* In a new scene, instances are numbered in the asset's order. Models of one asset share its geometry and textures. */
SCREE_API ScreeResult scree_model_add(ScreeScene *scene, const ScreeModelDesc *desc, ScreeModel *out);
/* Sets the model's transform, which moves all its own instances, lights and cameras. */
SCREE_API ScreeResult scree_model_move(ScreeScene *scene, ScreeModel model, const ScreeTransform *transform);
/* Poses the model as one of its animations has it at that time, or as it was stored for SCREE_STORED_POSE. Times
 * outside the animation are clamped to its first and last keys. The call is cheap: the next frame works out all such
 * poses together, on its job system, unless another call needs one first. animation.h has more ways to pose. */
SCREE_API ScreeResult scree_model_pose(ScreeScene *scene, ScreeModel model, uint32_t animation, double seconds);
/* Also removes every instance of its meshes. Fails while any other mesh or instance uses one of its materials. */
SCREE_API ScreeResult scree_model_remove(ScreeScene *scene, ScreeModel model);

typedef struct ScreeModelInfo {
    uint32_t meshes, materials, instances, lights, cameras, animations;
    uint32_t joints; /* see animation.h */
    uint64_t reserved[3];
} ScreeModelInfo;

typedef struct ScreeAnimationInfo {
    const char *name; /* lives as long as the model */
    double seconds;   /* of its last key */
    uint64_t reserved[4];
} ScreeAnimationInfo;

SCREE_API ScreeResult scree_model_info(ScreeScene *scene, ScreeModel model, ScreeModelInfo *out);
/* These look up a model's objects, by their index in the asset. */
SCREE_API ScreeResult scree_model_mesh(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMesh *out);
SCREE_API ScreeResult scree_model_material(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMaterial *out);
SCREE_API ScreeResult scree_model_instance(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeInstance *out);
SCREE_API ScreeResult scree_model_light(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeLight *out);
/* The camera, as the model is placed and posed now. */
SCREE_API ScreeResult scree_model_camera(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeCamera *out);
SCREE_API ScreeResult scree_model_animation(ScreeScene *scene, ScreeModel model, uint32_t index,
                                            ScreeAnimationInfo *out);

/* ---- Meshes from the caller's arrays ---- They are copied, never cooked, and drawn in full by the draw list, so they
 * may change in every frame. Without normals, they are smooth wherever triangles share a vertex. Cook a large, static
 * mesh with scree_asset_from_mesh. */

/* A zero `material` stands for scree_material_default(). */
SCREE_API ScreeResult scree_mesh_add(ScreeScene *scene, const ScreeMeshDesc *desc, ScreeMaterial material,
                                     ScreeMesh *out);
/* Allocates only if the mesh is larger than it has ever been. */
SCREE_API ScreeResult scree_mesh_update(ScreeScene *scene, ScreeMesh mesh, const ScreeMeshDesc *desc);
/* Also removes its instances. A model's meshes are removed only with the model. */
SCREE_API ScreeResult scree_mesh_remove(ScreeScene *scene, ScreeMesh mesh);

/* ---- Materials ----
 * A cooked mesh keeps its levels of detail with any material, blended ones too. But the coarse levels of
 * scans and of textured foliage have baked colours: with another texture, alpha from their own or a shader that reads
 * UVs, only the finer levels are used. */

/* Only scree_add_material_shader in CMake makes one, from a GLSL function of yours. It holds Scree's own shaders around
 * that function, so it works only with the version of the library that it was built with. */
typedef struct ScreeMaterialShader {
    const char *version;
    const void *stages;
} ScreeMaterialShader;

SCREE_API ScreeResult scree_material_add(ScreeScene *scene, const ScreeMaterialDesc *desc, ScreeMaterial *out);
SCREE_API ScreeResult scree_material_describe(ScreeScene *scene, ScreeMaterial material, ScreeMaterialDesc *out);
/* A model's material keeps its textures. */
SCREE_API ScreeResult scree_material_update(ScreeScene *scene, ScreeMaterial material, const ScreeMaterialDesc *desc);
/* `shader` must outlive the scene; NULL removes it. */
SCREE_API ScreeResult scree_material_set_shader(ScreeScene *scene, ScreeMaterial material,
                                                const ScreeMaterialShader *shader);
/* Sets the floats that its shader reads with scree_parameters(). Those after the first `count` become 0, as all begin.
 */
SCREE_API ScreeResult scree_material_set_parameters(ScreeScene *scene, ScreeMaterial material, const float *values,
                                                    uint32_t count);
/* Fails while a mesh or an instance uses it. A model's materials are removed only with the model. */
SCREE_API ScreeResult scree_material_remove(ScreeScene *scene, ScreeMaterial material);

/* ---- Maps: the textures of a material ---- Each is multiplied by the material's factor, as in glTF. */

typedef enum ScreeMap {
    SCREE_MAP_BASE_COLOR,         /* this and the emissive map take colours or a mask; the other three take data */
    SCREE_MAP_METALLIC_ROUGHNESS, /* metallic in blue, roughness in green */
    SCREE_MAP_NORMAL,
    SCREE_MAP_OCCLUSION, /* in red */
    SCREE_MAP_EMISSIVE,
    SCREE_MAP_CUSTOM_0, /* these four take any texture, and only the material's shader reads them */
    SCREE_MAP_CUSTOM_1,
    SCREE_MAP_CUSTOM_2,
    SCREE_MAP_CUSTOM_3,
    SCREE_MAP_COUNT,
} ScreeMap;

typedef struct ScreeMapDesc {
    const ScreeAsset *asset; /* from scree_asset_from_image, or a model's; the scene keeps it alive. NULL: no map */
    uint32_t texture;        /* its number in the asset */
    uint32_t uv_set;         /* 0 or 1 */
    float transform[2][3];   /* rows, applied to (u, v, 1); default: none */
    ScreeWrap wrap_u, wrap_v;
    bool nearest_mag, nearest_min, nearest_mip, first_mip_only;
    uint64_t reserved[4];
} ScreeMapDesc;

/* Works on any material. A NULL `desc` restores what the material had at first: its model's map, or none. */
SCREE_API ScreeResult scree_material_set_map(ScreeScene *scene, ScreeMaterial material, ScreeMap map,
                                             const ScreeMapDesc *desc);
/* `out->asset` is valid while the material has that map. */
SCREE_API ScreeResult scree_material_describe_map(ScreeScene *scene, ScreeMaterial material, ScreeMap map,
                                                  ScreeMapDesc *out);

/* ---- Instances ---- */

/* Skins and morph targets deform only a model's own instances: for a second character, add the model again. */
typedef struct ScreeInstanceDesc {
    ScreeMesh mesh;
    const ScreeTransform *transform; /* default: none */
    ScreeMaterial material;          /* for all its triangles; default: the mesh's own */
    uint64_t reserved[4];
} ScreeInstanceDesc;

SCREE_API ScreeResult scree_instance_add(ScreeScene *scene, const ScreeInstanceDesc *desc, ScreeInstance *out);
SCREE_API ScreeResult scree_instance_move(ScreeScene *scene, ScreeInstance instance, const ScreeTransform *transform);
SCREE_API ScreeResult scree_instance_transform(ScreeScene *scene, ScreeInstance instance, ScreeTransform *out);
/* A zero `material` restores the mesh's own. */
SCREE_API ScreeResult scree_instance_set_material(ScreeScene *scene, ScreeInstance instance, ScreeMaterial material);
/* Sets the floats that material shaders read with scree_instance_data(). They begin as 0, and NULL restores that. */
SCREE_API ScreeResult scree_instance_set_data(ScreeScene *scene, ScreeInstance instance, const float data[4]);
SCREE_API ScreeResult scree_instance_remove(ScreeScene *scene, ScreeInstance instance);

/* ---- Lights ---- */

SCREE_API ScreeResult scree_light_add(ScreeScene *scene, const ScreeLightDesc *desc, ScreeLight *out);
SCREE_API ScreeResult scree_light_describe(ScreeScene *scene, ScreeLight light, ScreeLightDesc *out);
SCREE_API ScreeResult scree_light_update(ScreeScene *scene, ScreeLight light, const ScreeLightDesc *desc);
SCREE_API ScreeResult scree_light_remove(ScreeScene *scene, ScreeLight light);

#endif
