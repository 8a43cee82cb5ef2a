/* The scene description: everything in a model but its geometry. Importers fill it in, the cooker passes it on, and the
 * file stores it. */
#ifndef SCREE_ASSET_DESCRIPTION_H
#define SCREE_ASSET_DESCRIPTION_H

#include <scree/asset.h>

#include "asset/mesh.h"
#include "asset/part_tree.h"
#include "base/maths.h"
#include "base/memory.h"

#define NO_INDEX UINT32_MAX

/* A PNG, JPEG, TIFF or WebP file, in memory or still unread; or channels of several; or plain pixels. It has one of
 * `bytes`, `file` and `channels`. */
typedef struct AssetImage {
    const char *name;
    const uint8_t *bytes;
    size_t size;             /* with channels, the sum of theirs */
    struct FileReader *file; /* holds it from `offset` on; a scene description has a reference */
    uint64_t offset;
    const struct ImageChannel *channels; /* red, green, blue and alpha */
    uint32_t pixels_in_row;              /* if not 0, `bytes` are rows of RGBA pixels */
} AssetImage;

typedef struct ImageChannel {
    AssetImage image; /* a whole file, or all zero for full intensity */
    uint32_t channel;
} ImageChannel;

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

typedef struct AssetMap {
    uint32_t image;        /* of the source, or NO_INDEX; in an asset, see asset_map_texture */
    uint32_t uv_set;       /* 0 or 1 */
    float transform[2][3]; /* rows, applied to (u, v, 1) */
    MapWrap wrap_u, wrap_v;
    bool nearest_mag, nearest_min, nearest_mip, first_mip_only;
} AssetMap;

typedef struct AssetMaterial {
    ScreeMaterialDesc factors;
    AssetMap maps[MAP_KIND_COUNT];
    bool is_foliage; /* set by the cooker, if it is mostly on leaves and twigs */
} AssetMaterial;

/* A node of the scene graph, which animations can move. Parents come before their children. */
typedef struct AssetSceneNode {
    uint32_t parent; /* or NO_INDEX */
    bool has_matrix; /* `matrix` stands in for the three parts below, and cannot be animated */
    ScreeTransform matrix;
    double translation[3], rotation[4], scale[3];
    uint32_t weight_count; /* one per morph target of its mesh */
    const float *weights;
    const char *name; /* or NULL */
} AssetSceneNode;

typedef struct AssetInstance {
    ScreeTransform transform; /* from the mesh's source coordinates to its node's, or to the world's if it has none */
    uint32_t mesh;
    uint32_t node; /* or NO_INDEX */
    uint32_t skin; /* or NO_INDEX */
} AssetInstance;

typedef struct AssetSkin {
    uint32_t joint_count;
    const uint32_t *joints; /* nodes */
    const ScreeTransform *inverse_binds;
} AssetSkin;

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

typedef struct AssetChannel {
    uint32_t node;
    ChannelPath path;
    Interpolation interpolation;
    uint32_t key_count;  /* at least 1 */
    uint32_t width;      /* floats in a value: 3, 4, or the node's weight count */
    const float *times;  /* seconds, never decreasing */
    const float *values; /* a value per key; if cubic, in-tangent, value and out-tangent */
} AssetChannel;

typedef struct AssetAnimation {
    const char *name;
    uint32_t channel_count;
    const AssetChannel *channels;
} AssetAnimation;

/* Cameras and lights are in world space, in the stored pose. They look and shine down their node's -z. */
typedef struct AssetCamera {
    ScreeCamera camera;
    uint32_t node; /* or NO_INDEX */
} AssetCamera;

typedef struct AssetLight {
    ScreeLightDesc light;
    uint32_t node; /* or NO_INDEX */
} AssetLight;

typedef struct SceneDescription {
    Arena arena;              /* holds all that the items below point to */
    Array(AssetImage) images; /* none in an asset, which has textures instead */
    Array(AssetMaterial) materials;
    Array(AssetSceneNode) nodes;
    Array(AssetInstance) instances;
    Array(AssetSkin) skins;
    Array(AssetAnimation) animations;
    Array(AssetCamera) cameras;
    Array(AssetLight) lights;
    PartTree names;           /* in an asset, only after asset_load */
    bool has_captured_colors; /* vertex colours or textures from OBJ or PLY, which mostly have lighting baked in */
} SceneDescription;

/* scree_material_default() with no maps, and identity transforms in them. */
AssetMaterial asset_material_default(void);

/* Fills in each node's transform to the world. `nodes` is a scene description's, or a posed copy of them. */
void description_world_transforms(const AssetSceneNode *nodes, size_t count, ScreeTransform *worlds);

/* From the instance's mesh to the world, given the nodes' world transforms. */
ScreeTransform description_instance_world(const AssetInstance *instance, const ScreeTransform *worlds);

/* The same for the vertices that one joint of a skin influences. */
ScreeTransform description_joint_world(const AssetSkin *skin, uint32_t joint, const ScreeTransform *worlds);

typedef struct MeshSummary {
    DBox bounds; /* in source coordinates; empty if it has no triangles */
    uint32_t source_triangle_count;
    const PlainMesh *plain; /* for its joints and morph targets */
} MeshSummary;

/* Fills in the fields of ScreeAssetInfo that need no cooking, and zeroes the rest. */
ScreeResult description_summarize(const SceneDescription *description, const MeshSummary *meshes, size_t mesh_count,
                                  ScreeAssetInfo *out);

/* The public view of one of `names`. */
ScreePart description_part(const SceneDescription *description, uint32_t index);

/* Appends a copy of the image and of all that it points to, with references to its files. */
ScreeResult description_add_image(SceneDescription *description, AssetImage image);
void description_drop_images(SceneDescription *description);

void description_free(SceneDescription *description);

#endif
