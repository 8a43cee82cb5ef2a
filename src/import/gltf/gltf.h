/* The state of one read of a glTF file, and the steps that fill it in. gltf.c runs them in order. */
#ifndef SCREE_IMPORT_GLTF_GLTF_H
#define SCREE_IMPORT_GLTF_GLTF_H

#include "import/gather.h"
#include "import/gltf/fields.h"
#include "import/names.h"

typedef struct GltfView {
    Extent data;
    size_t stride; /* 0 when tightly packed */
    bool is_loaded;
    bool is_unreadable; /* loading failed; other images in the view do not retry */
} GltfView;

/* Which of the file's TEXCOORD sets fill the two UV sets of a material's meshes. */
typedef struct GltfMaterial {
    uint32_t uv_sources[2];
    bool uses_uvs[2];
} GltfMaterial;

/* What nodes need to know of a mesh. */
typedef struct GltfMesh {
    const float *weights; /* in the scene description's arena, one per morph target */
    uint32_t joint_count; /* the minimum that its skin must have; 0 if it has no joints */
    bool has_unskinned_primitives;
    const char **unmorphed; /* per morph target: a UV set or colour that it moves (unsupported), or NULL */
    bool morphs_surface;    /* one of those is not NULL */
} GltfMesh;

typedef struct GltfNode {
    AssetSceneNode pose; /* `parent` is an index into the file's nodes here */
    uint32_t mesh, skin, camera, light;
    uint32_t first_child, next_sibling;
    uint32_t scene_node; /* NO_INDEX unless it is kept */
    uint32_t name;       /* in the scene description's names */
    uint32_t depth;      /* how many of its ancestors are in the scene */
    bool in_scene;
    bool is_hidden;   /* by KHR_node_visibility or MSFT_lod, here or on an ancestor */
    bool moves;       /* an animation targets it or an ancestor */
    bool is_kept;     /* in the scene description; other nodes are baked into their instances' transforms */
    const Json *json; /* NULL if the node has no more than a pose and a mesh */
} GltfNode;

typedef struct Gltf {
    const ReadRequest *request;
    Source *source;
    Defects *defects;
    bool has_restarts;      /* KHR_mesh_primitive_restart is in use */
    bool requires_pointers; /* KHR_animation_pointer is required */
    double budget_bytes;    /* what is left; see budget.c */
    uint64_t held_bytes;    /* of the working memory; see memory.c */
    bool lacks_memory;      /* the user's limit refused a step */
    Gatherer gatherer;      /* for reads on the calling thread */
    Array(Tape) tapes;      /* what was decoded or rewritten */
    Arena arena;            /* for temporary data, freed when the read ends */
    Names warnings;         /* already logged */

    const Json *root; /* without the nodes */
    struct {
        const Json *accessors, *animations, *buffers, *cameras, *images, *lights, *materials, *meshes, *samplers,
            *scenes, *skins, *textures, *views;
    } json;
    Extent binary_chunk;
    Array(FileReader *) files; /* of buffers */
    Names file_identities;     /* one for each of `files` */

    /* Each of these is parallel to the file's list of that kind. */
    Extent *buffers;
    GltfView *views;                     /* filled on first use */
    struct GltfKnownAccessor *accessors; /* filled on first use */
    struct GltfImage *images, *textures; /* filled on first use */
    GltfMaterial *materials;
    GltfMesh *meshes;
    Array(GltfNode) nodes;

    Names image_keys;             /* where each distinct image lies */
    Array(uint32_t) asset_images; /* for each of those; NO_INDEX if it cannot be used */
    uint32_t *node_order;         /* depth first, the scene's nodes before the others */

    uint32_t grey_material, white_material; /* NO_INDEX until a primitive needs them */
} Gltf;

/* Wraps arbitrary bytes as a key for Names. */
static inline Text gltf_key(const void *bytes, size_t size) {
    return (Text){bytes, (const char *)bytes + size};
}

/* Adds the object's "name" to the scene description's names. */
ScreeResult gltf_read_name(Gltf *gltf, const Json *object, uint32_t *name);

/* Gives each distinct warning once. */
void gltf_warn(Gltf *gltf, const char *format, ...) PRINTF_LIKE(2);

/* Returns `result`. On failure, prefixes the message with "kind index: ". */
ScreeResult gltf_within(const char *kind, size_t index, ScreeResult result);

ScreeResult gltf_open(Gltf *gltf); /* container.c */

/* schema.c: warns of, or refuses, each member and extension that the reader would ignore. Nodes are checked one by one
 * as they are streamed. */
ScreeResult gltf_check_schema(Gltf *gltf);
ScreeResult gltf_check_node_schema(Gltf *gltf, const Json *json);

/* extensions.c: `owner` is the kind of object that holds an extension which is not read, such as "mesh". */
ScreeResult gltf_check_extension_lists(Gltf *gltf);
ScreeResult gltf_skip_extension(Gltf *gltf, const char *name, const Json *value, const char *owner);

/* node.c: the visitor for streamed nodes. Reads the members that depend on no other part of the file, and keeps the
 * JSON only if there are others. */
ScreeResult gltf_add_node(void *gltf, size_t index, const Json *json);

/* node.c: a file with meshes but no nodes is a library of parts; each mesh gets one untransformed node. */
ScreeResult gltf_add_nodes_for_bare_meshes(Gltf *gltf);

/* Whether a matrix's last row is 0, 0, 0, 1, within rounding. A last element that was left at zero also passes. */
static inline bool gltf_is_affine(double x, double y, double z, double w) {
    return fabs(x) + fabs(y) + fabs(z) < 1e-4 && (w == 0 || fabs(w - 1) < 1e-4);
}

#define GLTF_NOT_AFFINE "does not end in the row 0, 0, 0, 1; glTF lists a matrix column by column"

/* uri.c: the bytes of the owner's "uri", which holds data or names a file beside the model. They are valid until the
 * read ends, and a file has one reader under all its names. */
bool gltf_uri_is_data(const char *uri);
ScreeResult gltf_uri_load(Gltf *gltf, const Json *owner, Extent *out);
ScreeResult gltf_uri_open(Gltf *gltf, const Json *owner, FileReader **out); /* not for a data URI */
ScreeResult gltf_uri_mention_all(Gltf *gltf);                               /* unused ones too; see companion_mention */

/* buffer.c */
ScreeResult gltf_load_buffers(Gltf *gltf);
ScreeResult gltf_view(Gltf *gltf, const Json *owner, GltfView *out); /* of the owner's "bufferView" */

/* budget.c: refuses a file whose JSON describes too much data. gltf_spend charges sizes that are known only from the
 * data itself. */
ScreeResult gltf_check_claims(Gltf *gltf);
ScreeResult gltf_spend(Gltf *gltf, double bytes);

/* memory.c: these keep what cannot be streamed within the user's limit. `what` is as for workspace_require. The first
 * is for memory that is kept until the read ends, and the second for a step that frees it again. */
ScreeResult gltf_hold(Gltf *gltf, uint64_t bytes, const char *what);
ScreeResult gltf_borrow(Gltf *gltf, double bytes, const char *what);

/* memory.c: borrows a heap block and reads the extent into it. Free it on failure too. */
ScreeResult gltf_load(Gltf *gltf, Extent extent, const char *what, uint8_t **out);

/* memory.c: an empty tape that lasts until the read ends. The pointer is valid until the next is made. */
ScreeResult gltf_add_tape(Gltf *gltf, Tape **out);

/* memory.c: moves records to a tape. */
ScreeResult gltf_spill(Gltf *gltf, const void *bytes, size_t size, uint32_t record_bytes, Table *out);

/* meshopt.c: decompresses the buffer view that `extension` describes and `packed` holds. */
const Json *gltf_meshopt_extension(const Json *object);
ScreeResult gltf_meshopt_decode(Gltf *gltf, const Json *extension, Extent packed, Extent *out);

/* texture.c: leaves map->image NO_INDEX, with a warning, if the texture cannot be used. map->uv_set is the file's. */
ScreeResult gltf_prepare_images(Gltf *gltf);
ScreeResult gltf_read_map(Gltf *gltf, const Json *texture_info, AssetMap *map);

ScreeResult gltf_read_materials(Gltf *gltf);  /* material.c */
ScreeResult gltf_read_meshes(Gltf *gltf);     /* mesh.c */
ScreeResult gltf_link_nodes(Gltf *gltf);      /* node.c */
ScreeResult gltf_mark_animated(Gltf *gltf);   /* animation.c: sets `moves` on targets */
ScreeResult gltf_mark_joints(Gltf *gltf);     /* skin.c: sets `is_kept` */
ScreeResult gltf_place_nodes(Gltf *gltf);     /* scene.c */
ScreeResult gltf_read_skins(Gltf *gltf);      /* skin.c */
ScreeResult gltf_read_animations(Gltf *gltf); /* animation.c */

#endif
