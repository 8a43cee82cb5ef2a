#include "cook/clusters.h"

#include "cook/deformation/deformed.h"
#include "cook/hash.h"
#include "cook/tangles.h"

/* With more vertices than this per triangle, a patch is loose parts or facets rather than a surface. */
#define SURFACE_MAX_VERTICES 0.7
#define CLUSTER_CONE_WEIGHT 0.0F
#define CONE_UNIT 127.0F
#define CONE_MARGIN 0.25F /* for the rounding of normals */

/* Meshlets identify triangles only by their vertices. This hash table recovers their numbers, returning each one
 * once. */
typedef struct TriangleFinder {
    uint32_t *heads, *links; /* triangle + 1 */
} TriangleFinder;

typedef struct ClusterBuilder {
    const Encoding *encoding;
    const Patch *patch;
    TriangleFinder finder; /* empty if no triangle has data of its own */
    Arena *arena;
    CookedCluster *clusters; /* their words and boundaries are in the arena */
    size_t count;
    BakedTriangle *baked; /* of the cluster being built, if the patch has any */
} ClusterBuilder;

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

static uint32_t material_flags(const AssetMaterial *material, bool is_sheet) {
    bool has_one_face = is_sheet && material->factors.alpha_mode != SCREE_ALPHA_BLEND;
    return (material->factors.alpha_mode != SCREE_ALPHA_OPAQUE ? CLUSTER_ANY_MASKED : 0) |
           (material->factors.two_sided && !has_one_face ? CLUSTER_ANY_TWO_SIDED : CLUSTER_ANY_ONE_SIDED);
}

static uint32_t face_state_flags(const Encoding *encoding, FaceState face_state) {
    return material_flags(&encoding->materials[face_state.material], face_state.sides >= SIDES_FRONT_SHEET) |
           (face_state.sides || encoding->is_joined ? CLUSTER_HAS_FACE_STATES : 0) |
           (face_state.sides == SIDES_TWINNED ? CLUSTER_HAS_TWINS : 0);
}

static void take_triangle(const ClusterBuilder *builder, uint32_t triangle, const uint8_t corners[3],
                          UnpackedCluster *cluster) {
    const Patch *patch = builder->patch;
    const PlainMesh *piece = builder->encoding->piece;
    uint32_t at = cluster->triangle_count++;
    memcpy(cluster->corners[at], corners, 3);
    cluster->face_states[at] = face_state_of_key(builder->encoding->face_states, patch->materials[triangle]);
    uint32_t flags = face_state_flags(builder->encoding, cluster->face_states[at]);
    if (patch->baked && patch->baked[triangle].grid.rows &&
        builder->encoding->materials[cluster->face_states[at].material].factors.alpha_mode == SCREE_ALPHA_MASK)
        flags &= ~CLUSTER_ANY_MASKED; /* a flake, which has the area that its mask left */
    cluster->flags |= flags;
    if (patch->normal_offsets && (patch->normal_offsets[triangle][0] || patch->normal_offsets[triangle][1])) {
        memcpy(cluster->normal_offsets[at], patch->normal_offsets[triangle], sizeof cluster->normal_offsets[at]);
        cluster->flags |= CLUSTER_HAS_NORMAL_OFFSETS;
    }
    if (builder->baked) {
        builder->baked[at] = patch->baked[triangle];
        cluster->flags |= builder->baked[at].grid.rows ? CLUSTER_HAS_BAKED_COLORS : 0;
    }
    if (!patch->sources)
        return;
    cluster->face_ids[at] = piece->face_ids[patch->sources[triangle]];
    cluster->back_face_ids[at] = piece->back_face_ids ? piece->back_face_ids[patch->sources[triangle]] : 0;
}

/* Sorts the triangles by key, so that each face state is one range. */
static void take_triangles(const ClusterBuilder *builder, const uint32_t *vertices, const uint8_t *corners,
                           uint32_t count, UnpackedCluster *cluster) {
    const Patch *patch = builder->patch;
    uint32_t triangles[CLUSTER_MAX_TRIANGLES], order[CLUSTER_MAX_TRIANGLES];
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *c = corners + 3 * i;
        uint32_t indices[3] = {vertices[c[0]], vertices[c[1]], vertices[c[2]]}, at = i;
        triangles[i] = builder->finder.heads ? finder_take(&builder->finder, patch, indices) : 0;
        for (; at > 0 && patch->materials[triangles[order[at - 1]]] > patch->materials[triangles[i]]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    for (uint32_t i = 0; i < count; i++)
        take_triangle(builder, triangles[order[i]], corners + 3 * order[i], cluster);
}

static void store_vertex(const Vertex *vertex, UnpackedCluster *cluster, uint32_t v) {
    memcpy(cluster->normals[v], vertex->normal, sizeof vertex->normal);
    memcpy(cluster->tangents[v], vertex->tangent, sizeof vertex->tangent);
    cluster->negative_bitangents[v] = vertex->negative_bitangent;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        memcpy(cluster->uvs[set][v], vertex->uvs[set], sizeof vertex->uvs[set]);
    memcpy(cluster->colors[v], vertex->color, sizeof vertex->color);
}

static void load_vertex(const Encoding *encoding, const UnpackedCluster *cluster, uint32_t v, Vertex *vertex) {
    *vertex = (Vertex){.position = cluster_position(cluster, v), .negative_bitangent = cluster->negative_bitangents[v]};
    memcpy(vertex->normal, cluster->normals[v], sizeof vertex->normal);
    memcpy(vertex->tangent, cluster->tangents[v], sizeof vertex->tangent);
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        memcpy(vertex->uvs[set], cluster->uvs[set][v], sizeof vertex->uvs[set]);
    memcpy(vertex->color, cluster->colors[v], sizeof vertex->color);
    if (encoding->deformed)
        vertex->deformation = deformed_record(encoding->deformed, cluster, v);
}

/* Numbers the vertices in the order in which the triangles first use them. */
static void take_vertices(const ClusterBuilder *builder, const uint32_t *vertices, UnpackedCluster *cluster,
                          Vec3 *positions) {
    uint32_t records[CLUSTER_MAX_VERTICES];
    uint8_t numbers[CLUSTER_MAX_VERTICES] = {0}; /* plus 1 */
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        for (uint8_t *corner = cluster->corners[t]; corner < cluster->corners[t] + 3; corner++) {
            if (!numbers[*corner]) {
                const Vertex *vertex = &builder->patch->vertices[vertices[*corner]];
                records[cluster->vertex_count] = vertex->deformation;
                positions[cluster->vertex_count] = vertex->position;
                store_vertex(vertex, cluster, cluster->vertex_count);
                numbers[*corner] = (uint8_t)++cluster->vertex_count;
            }
            *corner = numbers[*corner] - 1;
        }
    }
    cluster_set_positions(cluster, positions);
    if (builder->encoding->deformed)
        deformed_store(builder->encoding->deformed, records, cluster);
}

/* The normal cone for back-face culling. Its axis is the centre of the normals' box, quantized before the cutoff is
 * measured against it. */
static uint32_t find_cone(const Vec3 *positions, const UnpackedCluster *cluster) {
    Vec3 normals[CLUSTER_MAX_TRIANGLES];
    uint32_t count = 0;
    Box box = box_empty();
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        const uint8_t *c = cluster->corners[t];
        Vec3 cross = vec3_cross(vec3_sub(positions[c[1]], positions[c[0]]), vec3_sub(positions[c[2]], positions[c[0]]));
        float length = vec3_length(cross);
        if (length == 0)
            continue;
        normals[count] = vec3_scale(cross, 1 / length);
        box = box_with_point(box, normals[count++]);
    }
    Vec3 axis = count ? vec3_scale(vec3_normalize(box_center(box)), CONE_UNIT) : (Vec3){0};
    axis = (Vec3){rintf(axis.x), rintf(axis.y), rintf(axis.z)};
    Vec3 direction = vec3_normalize(axis);
    float cosine = count ? 1 : 0;
    for (uint32_t i = 0; i < count; i++)
        cosine = MIN(cosine, vec3_dot(normals[i], direction));
    float cutoff = ceilf(sqrtf(1 - cosine * cosine) * vec3_length(axis) + CONE_MARGIN);
    if (!(cosine > 0 && cutoff < CONE_UNIT) || (cluster->flags & (CLUSTER_HAS_TWINS | CLUSTER_HAS_DEFORMATION)))
        return (uint32_t)CONE_UNIT << 24;
    uint32_t cone = (uint32_t)cutoff << 24;
    for (uint32_t i = 0; i < 3; i++)
        cone |= (uint32_t)(uint8_t)(int8_t)vec3_axis(axis, i) << 8 * i;
    return cone;
}

static void find_bounds(const Vec3 *positions, uint32_t count, CookedCluster *cooked) {
    Box box = box_empty();
    for (uint32_t v = 0; v < count; v++)
        box = box_with_point(box, positions[v]);
    float radius_squared = 0;
    for (uint32_t v = 0; v < count; v++) {
        Vec3 offset = vec3_sub(positions[v], box_center(box));
        radius_squared = MAX(radius_squared, vec3_dot(offset, offset));
    }
    cooked->box = cooked->outer_box = box;
    cooked->lod.sphere = (Sphere){box_center(box), sqrtf(radius_squared) * (1 + 0x1p-20F)};
}

static ScreeResult find_boundary(Arena *arena, const Vec3 *positions, const UnpackedCluster *cluster,
                                 CookedCluster *cooked) {
    uint64_t boundaries[2][CLUSTER_MAX_VERTICES] = {0}; /* per sheet, or a back would cancel its front's edges */
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        boundary_add_triangle(boundaries[cluster->face_states[t].sides == SIDES_BACK_SHEET], cluster->corners[t][0],
                              cluster->corners[t][1], cluster->corners[t][2]);
    TRY(ARENA_ALLOCATE(arena, cooked->boundary, cluster->vertex_count));
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        cooked->boundary[cooked->boundary_count] = positions[v];
        cooked->boundary_count += boundaries[0][v] || boundaries[1][v];
    }
    return SCREE_OK;
}

static ScreeResult pack_baked_colors(const ClusterBuilder *builder, UnpackedCluster *cluster) {
    uint32_t sample_count = 0, *words = NULL;
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        sample_count += baked_sample_count(builder->baked[t].grid);
    TRY(ARENA_ALLOCATE(builder->arena, words, baked_word_count(cluster->triangle_count, sample_count)));
    baked_colors_pack(builder->baked, cluster->triangle_count, words);
    cluster->baked_colors = words;
    return SCREE_OK;
}

static ScreeResult add_cluster(ClusterBuilder *builder, const uint32_t *vertices, const uint8_t *corners,
                               uint32_t count) {
    const Encoding *encoding = builder->encoding;
    UnpackedCluster cluster = {.flags = encoding->flags | (builder->patch->sources ? CLUSTER_HAS_FACE_IDS : 0),
                               .normal_bits = encoding->normal_bits,
                               .uv_fraction_bits = {encoding->uv_fraction_bits[0], encoding->uv_fraction_bits[1]}};
    Vec3 positions[CLUSTER_MAX_VERTICES] = {0};
    take_triangles(builder, vertices, corners, count, &cluster);
    take_vertices(builder, vertices, &cluster, positions);
    cluster.cone = find_cone(positions, &cluster);
    if (builder->baked && (cluster.flags & CLUSTER_HAS_BAKED_COLORS))
        TRY(pack_baked_colors(builder, &cluster));

    CookedCluster *cooked = &builder->clusters[builder->count++];
    cooked->triangle_count = count;
    find_bounds(positions, cluster.vertex_count, cooked);
    cooked->used_words = CLUSTER_WORDS + cluster_data_words(&cluster);
    uint32_t id_words = cluster.flags & CLUSTER_HAS_TWINS ? 2 * count : count;
    cooked->word_count = cooked->used_words + (builder->patch->sources || builder->patch->baked ? 0 : id_words);
    TRY(ARENA_ALLOCATE(builder->arena, cooked->words, cooked->used_words));
    cluster_pack(&cluster, cooked->words, cooked->words + CLUSTER_WORDS);
    return find_boundary(builder->arena, positions, &cluster, cooked);
}

/* Copies the clusters from the arena into two shared blocks. A block per cluster would make threads contend for the
 * heap. */
static ScreeResult keep_clusters(const ClusterBuilder *builder, ClusterList *out) {
    size_t word_count = 0;
    size_t boundary_count = 0;
    for (size_t i = 0; i < builder->count; i++) {
        word_count += builder->clusters[i].used_words;
        boundary_count += builder->clusters[i].boundary_count;
    }
    TRY(ARRAY_RESERVE(*out, out->count + builder->count));
    CookedCluster *first = &out->items[out->count++];
    *first = (CookedCluster){.owns_blocks = true};
    TRY(ALLOCATE(first->words, word_count));
    TRY(ALLOCATE(first->boundary, boundary_count));
    uint32_t *words = first->words;
    Vec3 *boundary = first->boundary;
    for (size_t i = 0; i < builder->count; i++) {
        CookedCluster cluster = builder->clusters[i];
        cluster.words = memcpy(words, cluster.words, cluster.used_words * sizeof *words);
        cluster.boundary = memcpy(boundary, cluster.boundary, cluster.boundary_count * sizeof *boundary);
        cluster.owns_blocks = i == 0;
        words += cluster.used_words;
        boundary += cluster.boundary_count;
        first[i] = cluster;
    }
    out->count += builder->count - 1;
    return SCREE_OK;
}

static ScreeResult cluster_connected(Arena *arena, const Patch *patch, size_t min_triangles, Meshlets *out) {
    if (min_triangles < CLUSTER_MAX_TRIANGLES && patch->vertex_count <= SURFACE_MAX_VERTICES * patch->triangle_count)
        return growth_build_meshlets(arena, patch, out);
    MeshoptMeshletLimits limits = {CLUSTER_MAX_VERTICES, min_triangles, CLUSTER_MAX_TRIANGLES, CLUSTER_CONE_WEIGHT,
                                   CLUSTER_SPLIT_FACTOR};
    return guarded_build_meshlets(patch_triangles(patch), limits, out->items, out->vertices, out->corners, &out->count);
}

static ScreeResult build_meshlets(Arena *arena, const Patch *patch, Meshlets *out) {
    /* A patch that fits one cluster is never split, so that the DAG ends in a root. */
    size_t min_triangles =
        patch->triangle_count <= CLUSTER_MAX_TRIANGLES ? CLUSTER_MAX_TRIANGLES : CLUSTER_MIN_TRIANGLES;
    size_t index_count = 3 * (size_t)patch->triangle_count;
    size_t capacity = meshopt_buildMeshletsBound(index_count, CLUSTER_MAX_VERTICES - 2, min_triangles) + 1;
    TRY(ARENA_ALLOCATE(arena, out->items, capacity));
    TRY(ARENA_ALLOCATE(arena, out->vertices, index_count));
    TRY(ARENA_ALLOCATE(arena, out->corners, index_count));
    Patch rest;
    Patch tangled;
    TRY(tangles_separate(arena, patch, &rest, &tangled));
    if (rest.triangle_count)
        TRY(cluster_connected(arena, &rest, min_triangles, out));
    return tangles_build_meshlets(arena, &tangled, out);
}

ScreeResult clusters_build(Arena *arena, const Encoding *encoding, const Patch *patch, ClusterList *out) {
    if (!patch->triangle_count)
        return SCREE_OK;
    ClusterBuilder builder = {.encoding = encoding, .patch = patch, .arena = arena};
    if (patch->baked)
        TRY(ARENA_ALLOCATE(arena, builder.baked, CLUSTER_MAX_TRIANGLES));
    if (patch->sources || patch->normal_offsets || patch->baked || !patch_has_one_material(patch))
        TRY(finder_build(arena, patch, &builder.finder));
    Meshlets meshlets = {0};
    TRY(build_meshlets(arena, patch, &meshlets));
    TRY(ARENA_ALLOCATE(arena, builder.clusters, meshlets.count));
    for (const struct meshopt_Meshlet *m = meshlets.items; m < meshlets.items + meshlets.count; m++)
        TRY(add_cluster(&builder, meshlets.vertices + m->vertex_offset, meshlets.corners + m->triangle_offset,
                        m->triangle_count));
    return keep_clusters(&builder, out);
}

ScreeResult clusters_join(Arena *arena, const Encoding *encoding, const CookedCluster *clusters,
                          const uint32_t *members, uint32_t count, Patch *out) {
    *out = (Patch){0};
    out->vertices = arena_allocate_uncleared(arena, (size_t)count * CLUSTER_MAX_VERTICES * sizeof *out->vertices);
    if (!out->vertices)
        return SCREE_ERROR_MEMORY;
    TRY(ARENA_ALLOCATE(arena, out->indices, count * CLUSTER_MAX_TRIANGLES * 3));
    TRY(ARENA_ALLOCATE(arena, out->materials, count * CLUSTER_MAX_TRIANGLES));
    UnpackedCluster cluster = {0}; /* attributes that the mesh lacks stay zero */
    for (uint32_t i = 0; i < count; i++) {
        if (cluster.flags & (CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1)) /* so must those that a baked cluster lacks */
            cluster = (UnpackedCluster){0};
        cluster_unpack(clusters[members[i]].words, 0, &cluster);
        for (uint32_t t = 0, key = 0; t < cluster.triangle_count; t++) {
            if (!t || !face_state_equal(cluster.face_states[t], cluster.face_states[t - 1]))
                key = key_of_face_state(encoding->face_states, cluster.face_states[t]);
            for (uint32_t corner = 0; corner < 3; corner++)
                out->indices[3 * out->triangle_count + corner] = out->vertex_count + cluster.corners[t][corner];
            out->materials[out->triangle_count++] = key;
        }
        for (uint32_t v = 0; v < cluster.vertex_count; v++)
            load_vertex(encoding, &cluster, v, &out->vertices[out->vertex_count++]);
    }
    return patch_weld(arena, out);
}

void clusters_free(ClusterList *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].owns_blocks) {
            free(list->items[i].words);
            free(list->items[i].boundary);
        }
    }
    free(list->items);
    *list = (ClusterList){0};
}
