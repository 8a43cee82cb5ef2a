/* Everything in a model but its geometry. Readers fill it in, the cooker passes it on, and the file stores it. */
#ifndef SCREE_ASSET_STAGE_H
#define SCREE_ASSET_STAGE_H

#include <scree/asset.h>

#include "asset/mesh.h"
#include "asset/part_tree.h"
#include "base/maths.h"
#include "base/memory.h"

#define NO_INDEX UINT32_MAX

/* A PNG, JPEG, TIFF or WebP file, kept as it came. */
typedef struct StageImage {
    const char *name;
    const uint8_t *bytes;
    size_t size;
} StageImage;

typedef enum MapKind {
    MAP_BASE_COLOR,         /* sRGB, with linear alpha */
    MAP_METALLIC_ROUGHNESS, /* metallic in blue, roughness in green */
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE, /* sRGB */
    MAP_KIND_COUNT,
} MapKind;

typedef enum MapWrap {
    MAP_WRAP_REPEAT,
    MAP_WRAP_CLAMP,
    MAP_WRAP_MIRROR,
} MapWrap;

typedef struct StageMap {
    uint32_t image;        /* or NO_INDEX */
    uint32_t uv_set;       /* 0 or 1 */
    float transform[2][3]; /* rows, applied to (u, v, 1) */
    MapWrap wrap_u, wrap_v;
    bool nearest_mag, nearest_min, nearest_mip, first_mip_only;
} StageMap;

typedef struct StageMaterial {
    ScreeMaterialDesc factors;
    StageMap maps[MAP_KIND_COUNT];
} StageMaterial;

/* A joint of the node hierarchy, which animations move. Parents come before their children. */
typedef struct StageNode {
    uint32_t parent; /* or NO_INDEX */
    bool has_matrix; /* `matrix` stands in for the three parts below, and cannot be animated */
    ScreeTransform matrix;
    double translation[3], rotation[4], scale[3];
    uint32_t weight_count; /* one per morph target of its mesh */
    const float *weights;
} StageNode;

typedef struct StageInstance {
    ScreeTransform transform; /* from the mesh's source coordinates to its node's, or to the world's if it has none */
    uint32_t mesh;
    uint32_t node; /* or NO_INDEX */
    uint32_t skin; /* or NO_INDEX */
} StageInstance;

typedef struct StageSkin {
    uint32_t joint_count;
    const uint32_t *joints; /* nodes */
    const ScreeTransform *inverse_binds;
} StageSkin;

typedef enum ChannelPath {
    CHANNEL_TRANSLATION,
    CHANNEL_ROTATION,
    CHANNEL_SCALE,
    CHANNEL_WEIGHTS,
} ChannelPath;

typedef enum Interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC,
} Interpolation;

typedef struct StageChannel {
    uint32_t node;
    ChannelPath path;
    Interpolation interpolation;
    uint32_t key_count;  /* at least 1 */
    uint32_t width;      /* floats in a value: 3, 4, or the node's weight count */
    const float *times;  /* seconds, never decreasing */
    const float *values; /* a value per key; if cubic, in-tangent, value and out-tangent */
} StageChannel;

typedef struct StageAnimation {
    const char *name;
    uint32_t channel_count;
    const StageChannel *channels;
} StageAnimation;

/* Cameras and lights are in world space, in the stored pose. They look and shine down their node's -z. */
typedef struct StageCamera {
    ScreeCamera camera;
    uint32_t node; /* or NO_INDEX */
} StageCamera;

typedef struct StageLight {
    ScreeLightDesc light;
    uint32_t node; /* or NO_INDEX */
} StageLight;

typedef struct Stage {
    Arena arena;              /* holds all that the items below point to */
    Array(StageImage) images; /* in an asset, only after asset_load */
    Array(StageMaterial) materials;
    Array(StageNode) nodes;
    Array(StageInstance) instances;
    Array(StageSkin) skins;
    Array(StageAnimation) animations;
    Array(StageCamera) cameras;
    Array(StageLight) lights;
    PartTree names;           /* in an asset, only after asset_load */
    bool has_captured_colors; /* vertex colours or textures from OBJ or PLY, where they mostly have the light in them */
} Stage;

/* scree_material_default() with no maps, and identity transforms in them. */
StageMaterial stage_material_default(void);

/* Fills in each node's transform to the world. `nodes` is a stage's, or a posed copy of them. */
void stage_world_transforms(const StageNode *nodes, size_t count, ScreeTransform *worlds);

/* From the instance's mesh to the world, given the nodes' world transforms. */
ScreeTransform stage_instance_world(const StageInstance *instance, const ScreeTransform *worlds);

/* The same for the vertices that one joint of a skin pulls. */
ScreeTransform stage_joint_world(const StageSkin *skin, uint32_t joint, const ScreeTransform *worlds);

typedef struct MeshSummary {
    DBox bounds; /* in source coordinates; empty if it has no triangles */
    uint32_t source_triangle_count;
    const PlainMesh *plain; /* for its joints and morph targets */
} MeshSummary;

/* Fills in the part of an asset's description that needs no cooking, and zeroes the rest. */
ScreeResult stage_describe(const Stage *stage, const MeshSummary *meshes, size_t mesh_count, ScreeAssetInfo *out);

/* The public view of one of `names`. */
ScreePart stage_part(const Stage *stage, uint32_t index);

void stage_free(Stage *stage);

#endif
