/* A renderer's copy of its scene in GPU memory. Instances, meshes and materials are indexed by their scene slots. */
#ifndef SCREE_RENDER_GPU_SCENE_GPU_SCENE_H
#define SCREE_RENDER_GPU_SCENE_GPU_SCENE_H

#include "render/gpu_scene/cluster_numbers.h"
#include "render/gpu_scene/gpu_instances.h"
#include "render/gpu_scene/layout.h"
#include "render/gpu_scene/shader_inputs.h"
#include "render/gpu_scene/user_textures.h"
#include "render/streaming/pool.h"
#include "render/textures/gpu_textures.h"

/* What all models of one asset share. */
typedef struct GpuAsset {
    ScreeAsset *asset; /* a reference of its own; NULL while the slot is empty */
    uint32_t generation;
    Range levels, nodes;
    PagedAsset *paged; /* NULL if it has no pages */
    TextureSet *textures;
    uint32_t traversal_steps; /* max over its meshes */
} GpuAsset;

/* The features that the scene uses. Passes pick cheaper shader variants for those that it lacks. */
typedef struct SceneFeatures {
    bool has_textures, has_masks, has_normal_offsets, has_lit, has_unlit;
    bool has_shaders; /* some material has a user's shader that clusters can use */
    bool has_blended_clusters;
    bool has_shader_masks; /* some material is MATERIAL_SHADER_MASK */
    bool has_other_maps;   /* than base colours on the first UV set */
    bool has_deformation;  /* clusters of skinned or morphed meshes */
} SceneFeatures;

/* The variant bit that every shader which decodes clusters must have. */
static inline uint32_t deformation_variant(SceneFeatures scene) {
    return scene.has_deformation ? VARIANT_DEFORMATION : 0;
}

/* What a material can add to the SceneFeatures. */
typedef enum MaterialTrait {
    TRAIT_MASK,
    TRAIT_LIT,
    TRAIT_UNLIT,
    TRAIT_OTHER_MAPS,
    TRAIT_COUNT
} MaterialTrait;

/* The variant bit for a shader that is built with OPTIONAL_MAPS. */
static inline uint32_t optional_maps_variant(SceneFeatures scene) {
    return scene.has_textures ? 0 : VARIANT_NO_MAPS;
}

typedef struct GpuScene {
    const ScreeScene *scene;
    uint64_t assets_seen, meshes_seen, materials_seen; /* positions in the scene's change logs */
    Array(GpuAsset) assets;                            /* by their scene slots */
    uint32_t assets_by_steps[MAX_TRAVERSAL_STEPS + 1], assets_with_normal_offsets, deformed_assets; /* how many */
    uint32_t traversal_steps;        /* max over the assets */
    Array(uint32_t) material_traits; /* by slot: a bit for each */
    uint32_t materials_by_trait[TRAIT_COUNT];
    GpuTable meshes, levels, nodes, materials;
    Ranges level_ranges, node_ranges;
    GpuInstances instances;
    ClusterNumbers cluster_numbers;
    bool is_uploading_numbers, is_uploading_tiles;
    GeometryPool pool;
    GpuTextures textures;
    UserTextures user_textures;
    MaterialShaders shaders;
    ShaderInputs shader_inputs;
    SceneFeatures features;
} GpuScene;

/* The GpuScene's buffers, as resources of this frame's graph. */
typedef struct SceneResources {
    ScreeResource instances, meshes, levels, nodes, materials;
    ScreeResource first_numbers; /* of ClusterNumbers, if they were asked for */
    uint32_t number_count;
    PoolResources geometry;
    TextureResources textures;   /* placeholders, if the scene has shaders and no textures */
    ScreeResource shader_inputs; /* if it has any shaders */
    const MaterialShaders *shaders;
    uint32_t instance_count, traversal_steps;
    SceneFeatures features;
} SceneResources;

/* For a program that is built around a user's shader. */
#define USES_SHADER_INPUTS(scene)                                                                                      \
    OPTIONAL_USE((scene)->shader_inputs.id, BIND_SHADER_INPUTS, (scene)->shader_inputs, SCREE_ACCESS_COMPUTE_SAMPLE,   \
                 .kind = USE_TEXTURE)

GpuScene gpu_scene_init(const ScreeScene *scene, GeometryPool pool, GpuTextures textures);
void gpu_scene_free(GpuScene *gpu, ScreeDevice *device);

/* Applies the scene's changes on the CPU. */
ScreeResult gpu_scene_update(GpuScene *gpu);
void gpu_scene_request_pipelines(PipelineRequests *requests);

/* Adds the passes that upload what has changed. Until gpu_scene_submitted, the next frame would upload it again.
 * `sampling_cameras` is the frame's number of cameras if it samples textures, and otherwise 0. */
SceneResources gpu_scene_sync(GpuScene *gpu, PassBuilder *builder, bool with_numbers, uint32_t sampling_cameras);
/* Adds what users' shaders read to `resources`, and its uploads to `transfers`. */
void gpu_scene_sync_shaders(GpuScene *gpu, PassBuilder *builder, Transfers *transfers, float time_seconds,
                            SceneResources *resources);
void gpu_scene_submitted(GpuScene *gpu, ScreeDevice *device);

#endif
