#include "cook/clusters.h"

#include "cook/hash.h"

#include <meshoptimizer.h>

/* A cluster may end early, at this size, rather than take in a triangle that is far away. */
enum {
    CLUSTER_LEAST_TRIANGLES = 64
};
#define CLUSTER_SPLIT_FACTOR 2.0F
#define CLUSTER_CONE_WEIGHT 0.0F

/* meshoptimizer names a cluster's triangles by their corners alone. This finds their numbers again, each one once. */
typedef struct TriangleFinder {
    uint32_t *heads, *links; /* triangle + 1 */
} TriangleFinder;

typedef struct Cutter {
    const Encoding *encoding;
    const Patch *patch;
    TriangleFinder finder; /* empty if all triangles are alike */
    ClusterList *out;
} Cutter;

static ScreeResult finder_build(Arena *arena, const Patch *patch, TriangleFinder *finder) {
    TRY(ARENA_ALLOCATE(arena, finder->heads, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, finder->links, patch->triangle_count));
    for (uint32_t t = patch->triangle_count; t-- > 0;) {
        uint32_t *head = &finder->heads[hash_triple(&patch->indices[3 * t]) % patch->triangle_count];
        finder->links[t] = *head;
        *head = t + 1;
    }
    return SCREE_OK;
}

static uint32_t finder_take(const TriangleFinder *finder, const Patch *patch, const uint32_t corners[3]) {
    uint32_t *link = &finder->heads[hash_triple(corners) % patch->triangle_count];
    while (memcmp(&patch->indices[3 * (*link - 1)], corners, 3 * sizeof *corners) != 0)
        link = &finder->links[*link - 1];
    uint32_t triangle = *link - 1;
    *link = finder->links[triangle];
    return triangle;
}

static uint32_t material_flags(const StageMaterial *material) {
    return (material->factors.alpha_mode == SCREE_ALPHA_MASK ? CLUSTER_ANY_MASKED : 0) |
           (material->factors.two_sided ? CLUSTER_ANY_TWO_SIDED : CLUSTER_ANY_ONE_SIDED);
}

/* Inserts a triangle after the last one whose material is not higher, so that each material is one range. */
static void insert_triangle(UnpackedCluster *cluster, const uint8_t corners[3], uint32_t material, uint32_t face_id) {
    uint32_t at = cluster->triangle_count++;
    for (; at > 0 && cluster->materials[at - 1] > material; at--) {
        memcpy(cluster->corners[at], cluster->corners[at - 1], 3);
        cluster->materials[at] = cluster->materials[at - 1];
        cluster->face_ids[at] = cluster->face_ids[at - 1];
    }
    memcpy(cluster->corners[at], corners, 3);
    cluster->materials[at] = material;
    cluster->face_ids[at] = face_id;
}

static void take_triangles(const Cutter *cutter, const uint32_t *vertices, const uint8_t *corners, uint32_t count,
                           UnpackedCluster *cluster) {
    const Patch *patch = cutter->patch;
    for (const uint8_t *c = corners; c < corners + 3 * count; c += 3) {
        uint32_t indices[3] = {vertices[c[0]], vertices[c[1]], vertices[c[2]]};
        uint32_t t = cutter->finder.heads ? finder_take(&cutter->finder, patch, indices) : 0;
        insert_triangle(cluster, c, patch->materials[t], patch->face_ids ? patch->face_ids[t] : 0);
        cluster->flags |= material_flags(&cutter->encoding->materials[patch->materials[t]]);
    }
}

static void store_vertex(const Vertex *vertex, UnpackedCluster *cluster, uint32_t v) {
    for (uint32_t axis = 0; axis < 3; axis++)
        cluster->positions[v][axis] = (uint32_t)vec3_axis(vertex->position, axis);
    memcpy(cluster->normals[v], vertex->normal, sizeof vertex->normal);
    memcpy(cluster->tangents[v], vertex->tangent, sizeof vertex->tangent);
    cluster->negative_bitangents[v] = vertex->negative_bitangent;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        memcpy(cluster->uvs[set][v], vertex->uvs[set], sizeof vertex->uvs[set]);
    memcpy(cluster->colors[v], vertex->color, sizeof vertex->color);
}

static Vertex load_vertex(const UnpackedCluster *cluster, uint32_t v) {
    const uint32_t *position = cluster->positions[v];
    Vertex vertex = {.position = {(float)position[0], (float)position[1], (float)position[2]},
                     .negative_bitangent = cluster->negative_bitangents[v]};
    memcpy(vertex.normal, cluster->normals[v], sizeof vertex.normal);
    memcpy(vertex.tangent, cluster->tangents[v], sizeof vertex.tangent);
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        memcpy(vertex.uvs[set], cluster->uvs[set][v], sizeof vertex.uvs[set]);
    memcpy(vertex.color, cluster->colors[v], sizeof vertex.color);
    return vertex;
}

/* Numbers the vertices in the order in which the triangles first use them. */
static void take_vertices(const Patch *patch, const uint32_t *vertices, UnpackedCluster *cluster, Vec3 *positions) {
    uint8_t numbers[CLUSTER_MAX_VERTICES] = {0}; /* plus 1 */
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        for (uint8_t *corner = cluster->corners[t]; corner < cluster->corners[t] + 3; corner++) {
            if (!numbers[*corner]) {
                const Vertex *vertex = &patch->vertices[vertices[*corner]];
                positions[cluster->vertex_count] = vertex->position;
                store_vertex(vertex, cluster, cluster->vertex_count);
                numbers[*corner] = (uint8_t)++cluster->vertex_count;
            }
            *corner = numbers[*corner] - 1;
        }
    }
}

static void find_bounds(const Vec3 *positions, UnpackedCluster *cluster, CookedCluster *cooked) {
    uint32_t indices[3 * CLUSTER_MAX_TRIANGLES];
    for (uint32_t i = 0; i < 3 * cluster->triangle_count; i++)
        indices[i] = cluster->corners[i / 3][i % 3];
    struct meshopt_Bounds fit = meshopt_computeClusterBounds(indices, 3 * (size_t)cluster->triangle_count,
                                                             &positions->x, cluster->vertex_count, sizeof *positions);
    for (uint32_t axis = 0; axis < 3; axis++)
        cluster->cone |= (uint32_t)(uint8_t)fit.cone_axis_s8[axis] << 8 * axis;
    cluster->cone |= (uint32_t)(uint8_t)fit.cone_cutoff_s8 << 24;

    /* The fitted sphere leaves out triangles without area. */
    Vec3 center = fit.radius > 0 ? (Vec3){fit.center[0], fit.center[1], fit.center[2]} : positions[0];
    float radius_squared = 0;
    cooked->box = box_empty();
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        Vec3 offset = vec3_sub(positions[v], center);
        radius_squared = MAX(radius_squared, vec3_dot(offset, offset));
        cooked->box = box_with_point(cooked->box, positions[v]);
    }
    cooked->lod.sphere = (Sphere){center, sqrtf(radius_squared) * (1 + 0x1p-20F)};
}

static ScreeResult find_rim(const Vec3 *positions, const UnpackedCluster *cluster, CookedCluster *cooked) {
    uint64_t rim[CLUSTER_MAX_VERTICES] = {0};
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        rim_add_triangle(rim, cluster->corners[t][0], cluster->corners[t][1], cluster->corners[t][2]);
    uint32_t count = 0;
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        count += rim[v] != 0;
    TRY(ALLOCATE(cooked->rim, count));
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        if (rim[v])
            cooked->rim[cooked->rim_count++] = positions[v];
    return SCREE_OK;
}

static ScreeResult add_cluster(const Cutter *cutter, const uint32_t *vertices, const uint8_t *corners, uint32_t count) {
    const Encoding *encoding = cutter->encoding;
    UnpackedCluster cluster = {.flags = encoding->flags | (cutter->patch->face_ids ? CLUSTER_HAS_FACE_IDS : 0),
                               .normal_bits = encoding->normal_bits,
                               .uv_fraction_bits = {encoding->uv_fraction_bits[0], encoding->uv_fraction_bits[1]}};
    Vec3 positions[CLUSTER_MAX_VERTICES] = {0};
    take_triangles(cutter, vertices, corners, count, &cluster);
    take_vertices(cutter->patch, vertices, &cluster, positions);

    TRY(ARRAY_PUSH(*cutter->out, (CookedCluster){.triangle_count = count}));
    CookedCluster *cooked = &cutter->out->items[cutter->out->count - 1];
    find_bounds(positions, &cluster, cooked);
    cooked->word_count = CLUSTER_WORDS + cluster_data_words(&cluster);
    TRY(ALLOCATE(cooked->words, cooked->word_count + 1));
    cluster_pack(&cluster, cooked->words, cooked->words + CLUSTER_WORDS);
    return find_rim(positions, &cluster, cooked);
}

ScreeResult clusters_cut(Arena *arena, const Encoding *encoding, const Patch *patch, ClusterList *out) {
    if (!patch->triangle_count)
        return SCREE_OK;
    Cutter cutter = {.encoding = encoding, .patch = patch, .out = out};
    if (patch->face_ids || !patch_has_one_material(patch))
        TRY(finder_build(arena, patch, &cutter.finder));

    /* What fits one cluster is never cut in two, so that the hierarchy ends. */
    size_t least = patch->triangle_count <= CLUSTER_MAX_TRIANGLES ? CLUSTER_MAX_TRIANGLES : CLUSTER_LEAST_TRIANGLES;
    size_t index_count = 3 * (size_t)patch->triangle_count;
    struct meshopt_Meshlet *meshlets = NULL;
    uint32_t *vertices = NULL;
    uint8_t *corners = NULL;
    TRY(ARENA_ALLOCATE(arena, meshlets, meshopt_buildMeshletsBound(index_count, CLUSTER_MAX_VERTICES, least)));
    TRY(ARENA_ALLOCATE(arena, vertices, index_count));
    TRY(ARENA_ALLOCATE(arena, corners, index_count));
    size_t count = meshopt_buildMeshletsFlex(
        meshlets, vertices, corners, patch->indices, index_count, &patch->vertices->position.x, patch->vertex_count,
        sizeof(Vertex), CLUSTER_MAX_VERTICES, least, CLUSTER_MAX_TRIANGLES, CLUSTER_CONE_WEIGHT, CLUSTER_SPLIT_FACTOR);
    for (size_t i = 0; i < count; i++)
        TRY(add_cluster(&cutter, vertices + meshlets[i].vertex_offset, corners + meshlets[i].triangle_offset,
                        meshlets[i].triangle_count));
    return SCREE_OK;
}

ScreeResult clusters_join(Arena *arena, const CookedCluster *clusters, const uint32_t *members, uint32_t count,
                          Patch *out) {
    *out = (Patch){0};
    TRY(ARENA_ALLOCATE(arena, out->vertices, count * CLUSTER_MAX_VERTICES));
    TRY(ARENA_ALLOCATE(arena, out->indices, count * CLUSTER_MAX_TRIANGLES * 3));
    TRY(ARENA_ALLOCATE(arena, out->materials, count * CLUSTER_MAX_TRIANGLES));
    UnpackedCluster cluster = {0}; /* what the mesh lacks stays zero */
    for (uint32_t i = 0; i < count; i++) {
        cluster_unpack(clusters[members[i]].words, 0, &cluster);
        for (uint32_t t = 0; t < cluster.triangle_count; t++) {
            for (uint32_t corner = 0; corner < 3; corner++)
                out->indices[3 * out->triangle_count + corner] = out->vertex_count + cluster.corners[t][corner];
            out->materials[out->triangle_count++] = cluster.materials[t];
        }
        for (uint32_t v = 0; v < cluster.vertex_count; v++)
            out->vertices[out->vertex_count++] = load_vertex(&cluster, v);
    }
    return patch_weld(arena, out);
}

ScreeResult clusters_collect(ScreeResult result, ClusterList *lists, uint32_t list_count, ClusterList *out) {
    size_t total = 0;
    for (uint32_t i = 0; i < list_count; i++)
        total += lists[i].count;
    if (result == SCREE_OK)
        result = ARRAY_RESERVE(*out, total);
    for (ClusterList *list = lists; list < lists + list_count; list++) {
        for (size_t i = 0; i < list->count && result == SCREE_OK; i++) {
            out->items[out->count++] = list->items[i];
            list->items[i] = (CookedCluster){0};
        }
        clusters_free(list);
    }
    free(lists);
    return result;
}

void clusters_free(ClusterList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].words);
        free(list->items[i].rim);
    }
    free(list->items);
    *list = (ClusterList){0};
}
