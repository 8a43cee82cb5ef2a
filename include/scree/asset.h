/* Assets: models cooked into cluster hierarchies, in memory or in a .scree file. Nothing here needs a GPU.
 * An asset never changes, so any number of threads and scenes may use one at a time. */
#ifndef SCREE_ASSET_H
#define SCREE_ASSET_H

#include <scree/content.h>
#include <scree/jobs.h>

typedef struct ScreeAsset ScreeAsset;

/* Receives the fraction of the work that is done, from 0 to 1, on one thread at a time. Return false to cancel. */
typedef struct ScreeProgress {
    bool (*report)(void *user, double fraction);
    void *user;
} ScreeProgress;

/* How textures are stored. Lossy storage keeps a PSNR of at least 42 dB in every tile, and never touches a tile that
 * has transparency. */
typedef enum ScreeTextureQuality {
    SCREE_TEXTURE_QUALITY_AUTO,     /* lossy only if the image is: JPEG, or lossy WebP */
    SCREE_TEXTURE_QUALITY_LOSSLESS, /* exactly the decoded pixels of every image */
    SCREE_TEXTURE_QUALITY_COMPACT,  /* lossy wherever that is smaller */
} ScreeTextureQuality;

typedef struct ScreeCookDesc {
    uint32_t threads;     /* default: one per core; the result never depends on it */
    bool face_ids;        /* keep each source triangle's number */
    double position_step; /* largest grid step for positions, in the mesh's units; default: from the mesh */
    ScreeProgress progress;
    ScreeLogger logger;
    /* An existing folder in which scree_asset_open keeps what it cooks, for any process to use again; default: none. A
     * problem with the cache is at most a warning. An entry is written only after `progress` has reported 1. */
    const char *cache_folder;
    uint64_t cache_limit_bytes; /* past it, the least recently used entries go; default 10 GiB */
    /* Files that a model names are read only from inside this folder, after links are resolved; default: the model's
     * own, or the folder in which it was found. A texture or material library outside it is left out with a warning,
     * and a buffer there is an error. */
    const char *root;
    ScreeFileWatcher files; /* gets their paths, and those of models in folders, before cooking or on a cache hit */
    ScreeJobs *jobs;        /* the workers to cook on, in place of `threads` new ones */
    /* Bounds the resident memory that cooking takes, with 20 MiB counted for the program itself. What does not fit goes
     * to temporary files, and the result never depends on it. At least 64 MiB; default: half of the machine's memory
     * and at most 1.5 GiB, or more if the model cannot do with that. */
    uint64_t memory_bytes;
    const char *temporary_folder; /* for those files; default: `cache_folder`, else $TMPDIR, else /var/tmp */
    /* Supplies the models and the files that they name, in place of the disk; `root` and the cache are then not used.
     * Paths that a model names are joined to its folder, and may be absolute or hold "..". */
    ScreeFileProvider provider;
    ScreeTextureQuality texture_quality;
    uint64_t reserved[7];
} ScreeCookDesc;

/* Opens a .scree file, or reads and cooks a source file; the extension decides, in any letter case. `path` may also be
 * a folder, as below. Errors and warnings begin with a path. `desc` may be NULL. */
SCREE_API ScreeResult scree_asset_open(const char *path, const ScreeCookDesc *desc, ScreeAsset **out);

/* Cooks several source files into one asset, in which tiles join without cracks. A folder stands for the source files
 * in it and its subfolders, sorted by path, or if there are none for its .scree files; docs/surveys.md has the rules.
 * Each file becomes a root part with the file's name, and instances are numbered in the order of the files. A .scree
 * file must be the only file. */
SCREE_API ScreeResult scree_asset_open_files(const char *const *paths, size_t count, const ScreeCookDesc *desc,
                                             ScreeAsset **out);

typedef struct ScreeAssets {
    ScreeAsset **items;
    size_t count;
} ScreeAssets;

/* The same for any mix of files. Each .scree file is an asset of its own, and all source files make one, which takes
 * the place of the first. */
SCREE_API ScreeResult scree_assets_open(const char *const *paths, size_t count, const ScreeCookDesc *desc,
                                        ScreeAssets *out);
/* Destroys each asset that is not NULL, and the list. */
SCREE_API void scree_assets_destroy(ScreeAssets *assets);

/* Opens a model from memory or through a read function. `name` gives the format by its extension, and begins messages.
 *
 * A .scree file streams from the input, which is released once the asset and every scene that shows it are destroyed.
 * A source is released before the call returns, and is never cached. The files that it names come from
 * `desc->provider`, else from the folder `desc->root`, in which `name` is then taken to lie; with neither, they count
 * as missing and the disk is not read. */
SCREE_API ScreeResult scree_asset_open_input(const char *name, const ScreeInput *input, const ScreeCookDesc *desc,
                                             ScreeAsset **out);

/* Cooks one mesh into an asset that has one instance of it, at the origin. `material` and `desc` may be NULL. */
SCREE_API ScreeResult scree_asset_from_mesh(const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material,
                                            const ScreeCookDesc *desc, ScreeAsset **out);

typedef enum ScreeImageUse {
    SCREE_IMAGE_COLOR, /* sRGB, with linear alpha that is not premultiplied */
    SCREE_IMAGE_MASK,  /* the same, and each mip keeps the share of texels that reach `alpha_cutoff` */
    SCREE_IMAGE_DATA,  /* four independent linear channels: normals, roughness and the like */
} ScreeImageUse;

/* Give one of `rgba`, `encoded` and `path`. */
typedef struct ScreeImageDesc {
    const uint8_t *rgba; /* `height` tightly packed rows, from the top */
    uint32_t width, height;
    const void *encoded; /* a PNG, JPEG, TIFF or WebP file in memory */
    size_t encoded_bytes;
    const char *path; /* of such a file */
    ScreeImageUse use;
    float alpha_cutoff; /* default 0.5 */
    uint64_t reserved[8];
} ScreeImageDesc;

/* Cooks an image into an asset that has one texture and nothing else, for scree_material_set_map. It can be saved, and
 * then streams like any other. `desc` may be NULL. */
SCREE_API ScreeResult scree_asset_from_image(const ScreeImageDesc *image, const ScreeCookDesc *desc, ScreeAsset **out);

/* Writes a .scree file as <scree/output.h> does: atomically. `desc` may be NULL; only its `progress` is used. */
SCREE_API ScreeResult scree_asset_save(const ScreeAsset *asset, const char *path, const ScreeCookDesc *desc);

/* Scenes that show the asset keep it alive until they are done with it. */
SCREE_API void scree_asset_destroy(ScreeAsset *asset);

typedef struct ScreeAssetInfo {
    uint64_t triangles;        /* source triangles, with every instance counted */
    uint64_t unique_triangles; /* each mesh once */
    uint32_t instances, meshes, materials, cameras;
    double bounds[2][3]; /* the minimum and the maximum corner */
    bool face_ids;
    /* The rest is zero until the file is cooked. */
    uint64_t clusters;
    uint32_t levels;         /* of the deepest mesh */
    uint32_t root_triangles; /* of the mesh with the largest root */
    uint32_t pages;
    uint64_t geometry_bytes; /* in GPU memory, if every page were there */
    uint64_t file_bytes;     /* zero unless it was opened from a .scree file */
    /* True for an OBJ or PLY with vertex colours or textures, as scans have: its lighting is probably baked in. Known
     * without cooking. */
    bool has_captured_colors;
    /* These two are zero until the file is cooked. */
    uint64_t textures;      /* an image that serves as both colour and data counts twice */
    uint64_t texture_bytes; /* as stored, with all mips */
    uint64_t reserved[13];
} ScreeAssetInfo;

SCREE_API ScreeAssetInfo scree_asset_info(const ScreeAsset *asset);

/* Describes any file or folder without cooking it, and within the memory that `desc` allows. `desc` may be NULL; its
 * `progress` and cache are not used. */
SCREE_API ScreeResult scree_asset_describe(const char *path, const ScreeCookDesc *desc, ScreeAssetInfo *out);
/* The same with only a logger, which may be NULL. */
SCREE_API ScreeResult scree_asset_inspect(const char *path, const ScreeLogger *logger, ScreeAssetInfo *out);

/* A camera of the source file, in the order of its nodes. */
SCREE_API ScreeResult scree_asset_camera(const ScreeAsset *asset, uint32_t index, ScreeCamera *out);

/* ---- Named parts: the nodes of a glTF scene, the objects and groups of an OBJ file, or the solids of a text STL ----
 *
 * A name is the file's own bytes: usually UTF-8, but not checked, and with any control characters. It may be empty or
 * repeated, is never NULL, and lives as long as the asset. A .scree file's names are read by the first call that needs
 * them, so any of these may report a damaged file. */

#define SCREE_NO_PART 0xFFFFFFFFU

/* Consecutive triangles of one instance, numbered as in the source. */
typedef struct ScreeTriangleRange {
    uint32_t instance, first_triangle, triangle_count;
} ScreeTriangleRange;

/* Parts are numbered depth first. Each lists only its own geometry, not that of its descendants. */
typedef struct ScreePart {
    const char *name;
    const char *mesh_name;                   /* of the mesh that its instances show */
    uint32_t parent;                         /* SCREE_NO_PART for a root */
    uint32_t depth;                          /* 0 for a root */
    uint32_t descendant_count;               /* its descendants directly follow it */
    uint32_t first_instance, instance_count; /* whole instances, as a glTF node has */
    uint32_t range_count;
    const ScreeTriangleRange *ranges; /* pieces of instances, as an OBJ object has; ascending; the asset owns them */
    uint64_t reserved[10];
} ScreePart;

SCREE_API ScreeResult scree_asset_part_count(const ScreeAsset *asset, uint32_t *out);
SCREE_API ScreeResult scree_asset_part(const ScreeAsset *asset, uint32_t index, ScreePart *out);

/* The part whose ranges hold that source triangle of the asset's instance, else the part that has the whole instance,
 * else SCREE_NO_PART. `triangle` may be SCREE_NO_ID. */
SCREE_API ScreeResult scree_asset_find_part(const ScreeAsset *asset, uint32_t instance, uint32_t triangle,
                                            uint32_t *out);

SCREE_API ScreeResult scree_asset_mesh_name(const ScreeAsset *asset, uint32_t mesh, const char **out);

/* Called for each part in order. The part and what it points to are valid only during the call. */
typedef struct ScreePartVisitor {
    void (*visit)(void *user, uint32_t index, const ScreePart *part);
    void *user;
} ScreePartVisitor;

/* Lists a file's parts without cooking it. It uses `desc` as scree_asset_describe does. */
SCREE_API ScreeResult scree_asset_describe_parts(const char *path, const ScreeCookDesc *desc, ScreePartVisitor visitor);

/* Both of those for all that scree_assets_open would open, numbered as in a scene that has the assets in that order.
 * `visitor` may be zero. The fields of cooked files are zero unless every file is one. */
SCREE_API ScreeResult scree_assets_describe(const char *const *paths, size_t count, const ScreeCookDesc *desc,
                                            ScreePartVisitor visitor, ScreeAssetInfo *out);

#endif
