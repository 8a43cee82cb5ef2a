/* A cooked model, as the cooker makes it, the file stores it and the renderer uses it. */
#ifndef SCREE_ASSET_ASSET_H
#define SCREE_ASSET_ASSET_H

#include <scree/asset.h>

#include "asset/description.h"
#include "asset/layout.h"
#include "asset/mesh.h"
#include "asset/texture_table.h"
#include "base/spill.h"

#include <stdatomic.h>

enum {
    LEVEL_MAX_HEIGHT = 16,
    PAGE_MAX_CODED_BYTES = 4 << 20, /* of a page in its stored form, before or after zstd */
};

/* One level of a mesh's cluster DAG. Its BVH is stored breadth first, so the nodes at each depth are consecutive. The
 * levels' nodes follow each other in order. asset_summarize moves the lower rows of large BVHs into node pages. */
typedef struct AssetLevel {
    uint32_t root_node, node_count; /* in asset->nodes */
    uint32_t height;                /* 0 when the root node is itself the only group */
    uint32_t cluster_count;
    uint32_t triangle_count; /* a file may misstate it, within what its clusters could hold: size no buffer by it */
} AssetLevel;

/* Meshes that share borders are cooked as one joined mesh, which comes after those of the source. They are its members,
 * and each of them has one instance. A member has the grid and the levels of the joined mesh. */
typedef struct AssetMember {
    uint32_t mesh, joined;
    /* From the joined mesh's source coordinates to its own. If it mirrors, its triangles are stored reversed. */
    ScreeTransform from_joined;
    float low[3], high[3]; /* its triangles' box on the grid */
} AssetMember;

typedef struct AssetMesh {
    DVec3 grid_origin; /* source coordinates are grid_origin + position * grid_step */
    double grid_step;  /* a power of two */
    DBox bounds;       /* in source coordinates, of clusters and plain part together; empty if it has no triangles */
    uint32_t source_triangle_count;
    uint32_t first_level, level_count; /* finest first; none if no triangle is in a cluster */
    float max_unbaked_error;           /* no cluster with an error up to this has baked colours; 0 is always true */
    float leaf_width;                  /* on the grid; 0 unless it is foliage */
    PlainMesh plain;                   /* with normals; see asset_mesh_repeats_plain */
    const AssetMember *member;         /* NULL unless it is one; from asset_summarize */
} AssetMesh;

static inline bool asset_mesh_is_deformed(const AssetMesh *mesh) {
    return mesh->plain.joints || mesh->plain.morph_count;
}

/* A skinned or morphed mesh has all its triangles in its plain part. If it has levels, its clusters hold all of them
 * again, so draw one or the other. Any other plain part holds only triangles that are in no cluster. */
static inline bool asset_mesh_repeats_plain(const AssetMesh *mesh) {
    return mesh->level_count && asset_mesh_is_deformed(mesh);
}

/* A page may be used only while its parent pages are resident: those that hold parents of its groups, which have
 * lower numbers, and the node pages that name it. Root pages have no parents, and come first. They hold each mesh's
 * root group, and all its last levels of a single cluster. */
typedef struct AssetPage {
    uint32_t word_count;                 /* expanded, with the closing zero word; a multiple of 4 */
    uint32_t cluster_count;              /* or of nodes */
    uint32_t first_parent, parent_count; /* in page_parents, ascending */
    uint32_t stored_bytes;
    uint64_t file_offset;
    uint64_t checksum;
    Blob stored; /* the compressed page, in the asset's spill; empty if it is in the file */
} AssetPage;

/* What is known of the table of pages without reading it. */
typedef struct PageTotals {
    uint32_t pages, node_pages; /* the node pages are the last of all */
    uint32_t block_parents;     /* the most that one block of pages has */
    uint64_t words;
} PageTotals;

struct ScreeAsset {
    SceneDescription description;
    TextureTable textures;
    Array(AssetMesh) meshes;
    Array(AssetMember) members; /* in the order of their joined meshes */
    Array(AssetLevel) levels;
    Array(Node) nodes;      /* `first` and `page` count from the start of these arrays, not of the mesh */
    Array(AssetPage) pages; /* these two are empty if there are page_records: read them through page_records.h */
    Array(uint32_t) page_parents;
    struct PageRecords *page_records;
    PageTotals page_totals; /* from asset_summarize, or the file */
    uint32_t root_page_count;
    uint32_t max_joint_count, max_morphed_vertices; /* of any mesh with deformed clusters; from asset_summarize */
    bool has_face_ids;
    bool has_corner_order;     /* in its face ids; those of a version 1 file are bare numbers */
    bool has_normal_offsets;   /* in any cluster */
    bool has_baked_colors;     /* likewise */
    ScreeAssetInfo summary;    /* from asset_summarize */
    Spill *spill;              /* holds the pages and tiles that are not in a .scree file; may be NULL */
    struct FileReader *file;   /* NULL unless it was opened from one */
    struct Deferred *deferred; /* the sections of that file that load on first use; see deferred.h */
    const char *path;          /* of that file; in the description's arena */
    _Atomic size_t retained;   /* the reference count, less one */
};

static inline uint32_t asset_source_mesh_count(const ScreeAsset *asset) {
    return asset->members.count ? asset->members.items->joined : (uint32_t)asset->meshes.count;
}

static inline uint32_t asset_page_count(const ScreeAsset *asset) {
    return asset->page_records ? asset->page_totals.pages : (uint32_t)asset->pages.count;
}

/* For a page that exists. */
static inline bool asset_is_node_page(const ScreeAsset *asset, uint32_t page) {
    return page >= asset_page_count(asset) - asset->page_totals.node_pages;
}

/* For messages. */
static inline const char *asset_name(const ScreeAsset *asset) {
    return asset->path ? asset->path : "cooked asset";
}

uint64_t asset_cluster_count(const ScreeAsset *asset);

/* Adds a reference, which scree_asset_destroy drops. Safe on any thread. */
ScreeAsset *asset_retain(const ScreeAsset *asset);

/* The last step of making an asset, once its scene description and meshes are complete. Gives members their levels,
 * makes the node pages, and computes what scree_asset_info reports. */
ScreeResult asset_summarize(ScreeAsset *asset);

/* Compresses a page's words into page->stored, in `spill`, and sets its sizes and checksum. The words are as
 * cluster_pack and page_finish leave them. Safe on any thread. */
ScreeResult asset_page_store(Spill *spill, AssetPage *page, const uint32_t *words, uint32_t word_count,
                             uint32_t cluster_count);

/* Decompresses a page into `words`, of capacity PAGE_WORDS, and validates all that shaders rely on. Safe on any
 * thread. */
ScreeResult asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words);

/* Loads a page's record, if it is still in the file. */
ScreeResult asset_page_find(const ScreeAsset *asset, uint32_t page, const AssetPage **out);

/* Reads a page's stored bytes, and verifies their checksum: into a heap block, or, once its record has
 * loaded, into space for its `stored_bytes`. */
ScreeResult asset_page_read(const ScreeAsset *asset, uint32_t page, uint8_t **out);
ScreeResult asset_page_read_into(const ScreeAsset *asset, uint32_t page, uint8_t *bytes);

/* Opens a .scree file: reads and checks everything but the pages, their records, tiles and names. Errors begin with
 * the path. */
ScreeResult asset_file_open(const char *path, ScreeAsset **out);

/* The same from a reader, which it takes over, also on failure. `path` is for messages. */
ScreeResult asset_reader_open(const char *path, struct FileReader *reader, ScreeAsset **out);

#endif
