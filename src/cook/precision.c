#include "cook/precision.h"

#include "cook/positions.h"

enum {
    MAX_NEIGHBOUR_BYTES = 8 << 20 /* a piece whose neighbours list more is in a tangle, and goes by its own list */
};

#define SMALL_FEATURE_EDGES 0.125 /* of the body's short edges */
#define SMALL_FEATURE_BONUS 8.0F  /* extra precision: a part much smaller than the rest is viewed up close */
#define NARROW_GAP_STEPS 8.0F
#define GAP_FEATURES 4.0F      /* a gap counts as a feature this many times its width */
#define MIN_GAP_STEPS 0x1p-10F /* layers that touch would otherwise take every bit */

/* The size is the height of the tallest triangle at the vertex, so a sliver among larger triangles is not a feature. */
typedef struct Feature {
    Vec3 position;
    float size;
} Feature;

/* At most `limit`. */
static float triangle_height(const PlainMesh *mesh, size_t triangle, float limit) {
    DVec3 a = vec3_widen(mesh_corner(mesh, triangle, 0));
    DVec3 to_b = dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 1)), a),
          to_c = dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 2)), a);
    DVec3 across = dvec3_sub(to_c, to_b), normal = dvec3_cross(to_b, to_c);
    double longest = MAX(MAX(dvec3_dot(to_b, to_b), dvec3_dot(to_c, to_c)), dvec3_dot(across, across));
    double squared = dvec3_dot(normal, normal);
    return squared >= longest * limit * limit ? limit : (float)sqrt(squared / longest);
}

ScreeResult precision_put_sizes(Spill *spill, double short_edge, const PlainMesh *piece, const bool *is_open,
                                PieceDigest *out) {
    float small = (float)(SMALL_FEATURE_EDGES * short_edge);
    Feature *features = NULL;
    TRY(ALLOCATE(features, piece->vertex_count));
    for (size_t t = 0; t < piece->triangle_count; t++) {
        Feature *a = &features[piece->indices[3 * t]], *b = &features[piece->indices[3 * t + 1]],
                *c = &features[piece->indices[3 * t + 2]];
        if (a->size == small && b->size == small && c->size == small)
            continue;
        float height = triangle_height(piece, t, small);
        a->size = MAX(a->size, height);
        b->size = MAX(b->size, height);
        c->size = MAX(c->size, height);
    }
    size_t count = 0;
    out->has_small_features = false;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        bool is_small = features[v].size < small;
        out->has_small_features |= is_small;
        if (is_small || (is_open && is_open[v]))
            features[count++] = (Feature){piece->positions[v], is_small ? features[v].size : INFINITY};
    }
    ScreeResult result = spill_put(spill, features, count * sizeof *features, &out->sizes);
    free(features);
    return result;
}

/* Raises the size of the first vertex at each of the blob's positions. */
static ScreeResult apply_sizes(const Spill *spill, Blob blob, const PositionTable *table, Box box, float *sizes) {
    Feature *features = NULL;
    size_t count = blob.size / sizeof *features;
    TRY(ALLOCATE(features, count));
    ScreeResult result = spill_read(spill, blob, 0, features, blob.size);
    for (size_t i = 0; i < count && result == SCREE_OK; i++) {
        Vec3 position = features[i].position;
        uint32_t vertex = box_distance_squared(&box, position) == 0 ? position_find(table, position) : NO_INDEX;
        if (vertex != NO_INDEX)
            sizes[vertex] = MAX(sizes[vertex], features[i].size);
    }
    free(features);
    return result;
}

/* `sizes` start at 0, and stay so where no piece lists one. */
static ScreeResult find_feature_sizes(Arena *arena, const Spill *spill, const Body *body, uint32_t piece,
                                      const PlainMesh *mesh, float *sizes) {
    Box box = chunk_box(&body->pieces.items[piece]);
    bool has_small_features = body->digests[piece].has_small_features;
    uint64_t bytes = 0;
    BvhQuery query = bvh_query(&body->bvh, box, 0);
    for (uint32_t other = 0; bytes <= MAX_NEIGHBOUR_BYTES && bvh_query_next(&query, &other);) {
        has_small_features |= body->digests[other].has_small_features;
        bytes += body->digests[other].sizes.size;
    }
    if (!has_small_features)
        return SCREE_OK;
    PositionTable table;
    TRY(position_table_build(arena, mesh->positions, mesh->vertex_count, &table));
    query = bvh_query(&body->bvh, box, 0);
    for (uint32_t other = 0; bvh_query_next(&query, &other);)
        if (bytes <= MAX_NEIGHBOUR_BYTES || other == piece)
            TRY(apply_sizes(spill, body->digests[other].sizes, &table, box, sizes));
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        sizes[v] = sizes[position_find(&table, mesh->positions[v])];
    return SCREE_OK;
}

/* The narrowest gap of the contacts that contain the position, to within a factor of two, and at least `min_gap`.
 * Infinite if none is up to `limit`. */
static float narrowest_gap(const Contacts *contacts, Vec3 position, float min_gap, float limit) {
    float gap = INFINITY;
    ContactQuery query = contact_query(contacts, (Box){position, position}, limit);
    for (Contact contact; gap > min_gap && contact_query_next(&query, &contact);) {
        gap = contact.extent.rank;
        query.limit = gap / 2;
    }
    contact_query_end(&query);
    return fmaxf(gap, min_gap);
}

ScreeResult precision_choose(Arena *arena, const Spill *spill, const Body *body, const Contacts *contacts, double step,
                             uint32_t piece, const PlainMesh *mesh, float *quanta) {
    memset(quanta, 0, mesh->vertex_count * sizeof *quanta);
    TRY(find_feature_sizes(arena, spill, body, piece, mesh, quanta));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float size = quanta[v] > 0 ? (float)(quanta[v] / step) / SMALL_FEATURE_BONUS : INFINITY;
        if (contacts)
            size = fminf(size, GAP_FEATURES / (float)step *
                                   narrowest_gap(contacts, mesh->positions[v], MIN_GAP_STEPS * (float)step,
                                                 NARROW_GAP_STEPS * (float)step));
        quanta[v] = grid_quantum(size);
    }
    return SCREE_OK;
}
