#include "render/drawlist/leaves.h"

#include <scree/drawlist.h>

#include "asset/cluster.h"
#include "asset/node_pages.h"

#include <string.h>

enum {
    PIECE_GROUPS = 64
};

typedef struct SourceTriangle {
    uint32_t corners[3], face_id;
} SourceTriangle;

typedef struct Decoding {
    PlainMesh *mesh;
    const AssetMember *member; /* decode only this member's triangles; or NULL */
    size_t capacity;           /* max vertices; twinned faces need twice as many triangles */
    PlainMesh optional;        /* arrays attached to `mesh` once a cluster has that attribute */
    SourceTriangle *triangles; /* in cluster order */
    ScreeSortItem *order;      /* material and index of each triangle, then sort scratch */
} Decoding;

_Static_assert(CLUSTER_MAX_VERTICES == CLUSTER_MAX_TRIANGLES, "one capacity serves both");

ScreeResult leaves_find_groups(const ScreeAsset *asset, const AssetMesh *mesh, LeafGroups *out) {
    NodeArray nodes;
    ScreeResult result = level_groups(asset, &asset->levels.items[mesh->first_level], mesh->member, &nodes);
    free(out->items);
    *out = (LeafGroups){0};
    if (result == SCREE_OK)
        result = ALLOCATE(out->items, nodes.count);
    for (const Node *node = nodes.items; result == SCREE_OK && out->count < nodes.count; node++)
        out->items[out->count++] = (LeafGroup){node->page, node->first, node->count};
    free(nodes.items);
    return result;
}

uint32_t leaves_piece_count(LeafGroups groups) {
    return DIVIDE_UP(groups.count, PIECE_GROUPS);
}

static void add_arrays(const Decoding *decoding, uint32_t flags) {
    PlainMesh *mesh = decoding->mesh;
    if (flags & CLUSTER_HAS_TANGENTS)
        mesh->tangents = decoding->optional.tangents;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        if (cluster_has_uvs(flags, set))
            mesh->uvs[set] = decoding->optional.uvs[set];
    if ((flags & CLUSTER_HAS_COLORS) && !mesh->colors)
        mesh->colors = memset(decoding->optional.colors, 0xFF, decoding->capacity * sizeof *mesh->colors);
}

static void append_vertex(PlainMesh *mesh, const UnpackedCluster *cluster, uint32_t from) {
    uint32_t to = mesh->vertex_count++;
    mesh->positions[to] = cluster_position(cluster, from);
    mesh->normals[to] = octahedral_decode(cluster->normals[from], cluster->normal_bits);
    if (cluster->flags & CLUSTER_HAS_TANGENTS) {
        Vec3 tangent = octahedral_decode(cluster->tangents[from], cluster->normal_bits);
        memcpy(mesh->tangents[to], &tangent, sizeof tangent);
        mesh->tangents[to][3] = cluster->negative_bitangents[from] ? -1 : 1;
    }
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        for (int axis = 0; axis < 2 && cluster_has_uvs(cluster->flags, set); axis++)
            mesh->uvs[set][to][axis] =
                (float)cluster->uvs[set][from][axis] / (float)(1U << cluster->uv_fraction_bits[set]);
    if (cluster->flags & CLUSTER_HAS_COLORS)
        memcpy(mesh->colors[to], cluster->colors[from], sizeof mesh->colors[to]);
}

static void append_face(const Decoding *decoding, const UnpackedCluster *cluster, uint32_t from, DrawnFaces faces) {
    PlainMesh *mesh = decoding->mesh;
    size_t to = mesh->triangle_count++;
    SourceTriangle *triangle = &decoding->triangles[to];
    for (size_t corner = 0; corner < 3; corner++)
        triangle->corners[corner] = mesh->vertex_count + cluster->corners[from][corner];
    const uint32_t *face_ids = faces == FACES_BACK ? cluster->back_face_ids : cluster->face_ids;
    triangle->face_id = cluster->flags & CLUSTER_HAS_FACE_IDS ? face_ids[from] : NO_INDEX;
    uint32_t material =
        faces == FACES_BACK ? cluster->face_states[from].back_material : cluster->face_states[from].material;
    decoding->order[to] = (ScreeSortItem){(uint32_t)faces << FACES_SHIFT | material, to};
}

static void append_cluster(const Decoding *decoding, const uint32_t *page_words, uint32_t index) {
    PlainMesh *mesh = decoding->mesh;
    UnpackedCluster cluster;
    cluster_unpack(page_words, index, &cluster);
    uint32_t count_before = mesh->triangle_count;
    for (uint32_t i = 0; i < cluster.triangle_count; i++) {
        FaceState face_state = cluster.face_states[i];
        if (decoding->member && face_state.member != decoding->member->mesh)
            continue;
        DrawnFaces faces = face_state.sides == SIDES_TWINNED ? FACES_FRONT : FACES_OF_SHEET;
        append_face(decoding, &cluster, i, face_state.sides == SIDES_OF_MATERIAL ? FACES_OF_MATERIAL : faces);
        if (face_state.sides == SIDES_TWINNED)
            append_face(decoding, &cluster, i, FACES_BACK);
    }
    if (mesh->triangle_count == count_before)
        return;
    add_arrays(decoding, cluster.flags);
    for (uint32_t i = 0; i < cluster.vertex_count; i++)
        append_vertex(mesh, &cluster, i);
}

static ScreeResult read_page(LeafReader *reader, const ScreeAsset *asset, uint32_t page) {
    if (reader->asset == asset && reader->page == page)
        return SCREE_OK;
    reader->asset = NULL;
    TRY(asset_page_load(asset, page, reader->words));
    reader->asset = asset;
    reader->page = page;
    return SCREE_OK;
}

static ScreeResult make_parts(const Decoding *decoding) {
    PlainMesh *mesh = decoding->mesh;
    const ScreeSortItem *order = decoding->order;
    uint32_t count = mesh->triangle_count, part_count = 1;
    scree_sort_items(decoding->order, decoding->order + count, count);
    for (uint32_t i = 1; i < count; i++)
        part_count += order[i].key != order[i - 1].key;
    TRY(ALLOCATE(mesh->parts, part_count));
    for (uint32_t i = 0; i < count; i++) {
        if (!i || order[i].key != order[i - 1].key)
            mesh->parts[mesh->part_count++] = (MeshPart){.first_triangle = i, .material = (uint32_t)order[i].key};
        mesh->parts[mesh->part_count - 1].triangle_count++;
        const SourceTriangle *triangle = &decoding->triangles[order[i].value];
        memcpy(mesh->indices + 3 * (size_t)i, triangle->corners, sizeof triangle->corners);
        mesh->face_ids[i] = triangle->face_id;
    }
    return SCREE_OK;
}

static void *next_array(uint8_t *block, size_t *used_bytes, size_t bytes) {
    *used_bytes += bytes;
    return block ? block + *used_bytes - bytes : NULL;
}

/* Lays out the arrays in `block` and returns their total size. Pass NULL to get only the size. */
static size_t place_arrays(Decoding *decoding, uint8_t *block) {
    PlainMesh *mesh = decoding->mesh, *optional = &decoding->optional;
    size_t capacity = decoding->capacity, used = 0;
    mesh->positions = next_array(block, &used, capacity * sizeof *mesh->positions);
    mesh->normals = next_array(block, &used, capacity * sizeof *mesh->normals);
    mesh->indices = next_array(block, &used, 6 * capacity * sizeof *mesh->indices);
    mesh->face_ids = next_array(block, &used, 2 * capacity * sizeof *mesh->face_ids);
    optional->tangents = next_array(block, &used, capacity * sizeof *optional->tangents);
    optional->colors = next_array(block, &used, capacity * sizeof *optional->colors);
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        optional->uvs[set] = next_array(block, &used, capacity * sizeof *optional->uvs[set]);
    return used;
}

/* Each item of `groups` has a page as its key and an index into `all` as its value. */
static ScreeResult decode_groups(LeafReader *reader, const ScreeAsset *asset, LeafGroups all,
                                 const ScreeSortItem *groups, uint32_t count, const Decoding *decoding) {
    for (uint32_t i = 0; i < count; i++) {
        const LeafGroup *group = &all.items[groups[i].value];
        TRY(read_page(reader, asset, group->page));
        for (uint32_t cluster = 0; cluster < group->count; cluster++)
            append_cluster(decoding, reader->words, group->first + cluster);
    }
    return make_parts(decoding);
}

ScreeResult leaves_decode(LeafReader *reader, const ScreeAsset *asset, const AssetMesh *mesh, LeafGroups all,
                          uint32_t piece, Leaves *out) {
    uint32_t count = 0;
    ScreeSortItem groups[PIECE_GROUPS], scratch[PIECE_GROUPS];
    Decoding decoding = {.mesh = &out->mesh, .member = mesh->member};
    for (uint32_t i = piece * PIECE_GROUPS; i < all.count && count < PIECE_GROUPS; i++) {
        groups[count++] = (ScreeSortItem){all.items[i].page, i};
        decoding.capacity += (size_t)all.items[i].count * CLUSTER_MAX_VERTICES;
    }
    scree_sort_items(groups, scratch, count);
    TRY(bulk_allocate(place_arrays(&decoding, NULL), &out->arrays));
    place_arrays(&decoding, out->arrays.bytes);
    Bulk work;
    TRY(bulk_allocate(2 * decoding.capacity * (2 * sizeof(ScreeSortItem) + sizeof(SourceTriangle)), &work));
    decoding.order = (void *)work.bytes;
    decoding.triangles = (void *)(decoding.order + 4 * decoding.capacity);
    ScreeResult result = decode_groups(reader, asset, all, groups, count, &decoding);
    bulk_free(work);
    return result;
}

void leaves_free(Leaves *leaves) {
    bulk_free(leaves->arrays);
    free(leaves->mesh.parts);
    *leaves = (Leaves){0};
}
