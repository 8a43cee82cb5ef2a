#include "cook/foliage/detect.h"

#include "cook/foliage/parts.h"
#include "cook/spatial.h"

enum {
    MIN_LEAVES = 64,
    MIN_SAMPLED_PIECES = 3,
    MAX_SAMPLED_PIECES = 16,
    PIECES_PER_SAMPLE = 8,
    MAX_SHARED_CORNERS = 2,          /* where it is attached */
    TRIANGLES_PER_SHARED_CORNER = 4, /* a larger part may have more */
    MAX_LEAF_TRIANGLES = 200,        /* the panels and pipes of machines have more */
    NEIGHBOUR_STRIDE = 3,            /* passes over the other cards of a cross */
};

#define SHEET_OUTLINE 8.0F    /* the least squared outline over area; a disc has 12.6 */
#define MAX_SHEET_SHARE 0.34F /* of the body's diagonal */
#define SLENDER_WIDTHS 12.0F
#define SLENDER_BLADE_WIDTHS 50.0F /* for a triangle or two, so that a pile of random ones is no tuft of grass */
#define MIN_LEAF_SHARE 0.5         /* of the triangles */
#define ONE_LEAF_DEEP_SHARE 0.34F  /* of the body's size along an axis, that its mean leaf spans */

/* Neighbours are unrelated unless they are within about 6 degrees of parallel or of perpendicular. */
#define PARALLEL_COSINE 0.995F
#define PERPENDICULAR_COSINE 0.1F
#define MIN_UNRELATED_SHARE 0.5

typedef struct Tally {
    uint64_t triangles, leaf_triangles, leaves, pairs, unrelated_pairs;
    double leaf_area, leaf_outline; /* in the body's diagonals */
    DVec3 leaf_sizes;               /* the sum of their boxes' sizes, likewise */
    int32_t *leads;                 /* per face state that the body uses: its leaf triangles, less its others */
} Tally;

static double diagonal_of(const Body *body) {
    return dvec3_length(dvec3_sub(vec3_widen(body->survey.box.high), vec3_widen(body->survey.box.low)));
}

/* Scales the piece to the body's size, so that areas fit floats in any unit. */
static ScreeResult find_parts(Arena *arena, const Body *body, const PlainMesh *piece, Patch *patch, FoliageParts *out) {
    double scale = diagonal_of(body) > 0 ? 1 / diagonal_of(body) : 0;
    *patch = (Patch){
        .vertex_count = piece->vertex_count, .triangle_count = piece->triangle_count, .indices = piece->indices};
    TRY(ARENA_ALLOCATE(arena, patch->vertices, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, patch->materials, patch->triangle_count));
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        patch->vertices[v].position = dvec3_narrow(dvec3_scale(vec3_widen(piece->positions[v]), scale));
    for (const MeshPart *part = piece->parts; part < piece->parts + piece->part_count; part++)
        for (uint32_t i = 0; i < part->triangle_count; i++)
            patch->materials[part->first_triangle + i] = part->material;
    return foliage_parts_find(arena, patch, body->face_states, &(Borders){0}, out);
}

static bool is_sheet(const FoliagePart *part) {
    return part->open_length * part->open_length >= SHEET_OUTLINE * part->area;
}

static bool is_leaf_part(const FoliagePart *part) {
    float size = box_diagonal(part->box);
    bool is_slender =
        size >= (part->triangle_count <= 2 ? SLENDER_BLADE_WIDTHS : SLENDER_WIDTHS) * foliage_part_width(part);
    return part->triangle_count <= MAX_LEAF_TRIANGLES &&
           part->shared_corners <= MAX_SHARED_CORNERS + part->triangle_count / TRIANGLES_PER_SHARED_CORNER &&
           (is_slender || (is_sheet(part) && size <= MAX_SHEET_SHARE));
}

/* A sheet's normal, or a tube's axis as the box and the largest triangle suggest it. */
static Vec3 direction_of(const Patch *patch, const FoliagePart *part) {
    if (is_sheet(part))
        return vec3_normalize(patch_triangle_cross(patch, part->largest));
    Vec3 longest = {0};
    for (uint32_t i = 0; i < 3; i++) {
        Vec3 edge = vec3_sub(patch_corner(patch, part->largest, i), patch_corner(patch, part->largest, (i + 1) % 3));
        longest = vec3_dot(edge, edge) > vec3_dot(longest, longest) ? edge : longest;
    }
    Vec3 size = vec3_sub(part->box.high, part->box.low);
    return vec3_normalize(
        (Vec3){copysignf(size.x, longest.x), copysignf(size.y, longest.y), copysignf(size.z, longest.z)});
}

/* Not if they are aligned, or if one continues the other's surface. */
static bool are_unrelated(const Patch *patch, const FoliagePart *a, const FoliagePart *b) {
    Vec3 direction = direction_of(patch, a), apart = vec3_normalize(vec3_sub(box_center(b->box), box_center(a->box)));
    float cosine = fabsf(vec3_dot(direction, direction_of(patch, b)));
    return cosine > PERPENDICULAR_COSINE && cosine < PARALLEL_COSINE &&
           (!is_sheet(a) || fabsf(vec3_dot(direction, apart)) > PERPENDICULAR_COSINE);
}

static ScreeResult tally_piece(Arena *arena, const Body *body, const PlainMesh *piece, Tally *tally) {
    Patch patch;
    FoliageParts parts;
    SpatialPoint *leaves = NULL;
    uint32_t count = 0;
    TRY(find_parts(arena, body, piece, &patch, &parts));
    TRY(ARENA_ALLOCATE(arena, leaves, parts.count));
    for (uint32_t i = 0; i < parts.count; i++) {
        if (!is_leaf_part(&parts.items[i]))
            continue;
        leaves[count++] = (SpatialPoint){box_center(parts.items[i].box), i};
        tally->leaf_triangles += parts.items[i].triangle_count;
        tally->leaf_sizes =
            dvec3_add(tally->leaf_sizes, vec3_widen(vec3_sub(parts.items[i].box.high, parts.items[i].box.low)));
        tally->leaf_area += parts.items[i].area;
        tally->leaf_outline += fabsf(parts.items[i].bend) + parts.items[i].open_length;
    }
    for (const MeshPart *run = piece->parts; run < piece->parts + piece->part_count; run++) {
        int32_t *lead =
            &tally->leads[key_of_face_state(body->used, face_state_of_key(body->face_states, run->material))];
        for (uint32_t t = run->first_triangle; t < run->first_triangle + run->triangle_count; t++)
            *lead += is_leaf_part(&parts.items[parts.of_triangle[t]]) ? 1 : -1;
    }
    tally->triangles += piece->triangle_count;
    tally->leaves += count;
    if (count <= NEIGHBOUR_STRIDE)
        return SCREE_OK;
    spatial_sort(leaves, count);
    for (uint32_t i = 0; i + NEIGHBOUR_STRIDE < count; i++, tally->pairs++)
        tally->unrelated_pairs +=
            are_unrelated(&patch, &parts.items[leaves[i].id], &parts.items[leaves[i + NEIGHBOUR_STRIDE].id]);
    return SCREE_OK;
}

static ScreeResult tally_samples(const Spill *spill, const Body *body, Tally *tally) {
    size_t count = body->pieces.count;
    size_t samples = MIN(count, CLAMP(count / PIECES_PER_SAMPLE, MIN_SAMPLED_PIECES, MAX_SAMPLED_PIECES));
    for (size_t i = 0; i < samples; i++) {
        Arena arena = {0};
        PlainMesh piece;
        ScreeResult result = body_load_piece(spill, body, (uint32_t)((2 * i + 1) * count / (2 * samples)), &piece);
        if (result == SCREE_OK && piece.triangle_count)
            result = tally_piece(&arena, body, &piece, tally);
        plain_mesh_free(&piece);
        arena_free(&arena);
        TRY(result);
    }
    return SCREE_OK;
}

/* The leaves' mean chord, by Cauchy's formula. It is 0 for a lawn or a tuft, which is one leaf deep: each flake then
 * reaches from the lit tips to the shaded roots in one colour, and more shadow would make it too dark. */
static double leaf_width_of(const Body *body, const Tally *tally) {
    DVec3 leaf = dvec3_scale(tally->leaf_sizes, diagonal_of(body) / (double)tally->leaves);
    Vec3 limit = vec3_scale(vec3_sub(body->survey.box.high, body->survey.box.low), ONE_LEAF_DEEP_SHARE);
    if (leaf.x >= limit.x || leaf.y >= limit.y || leaf.z >= limit.z || !(tally->leaf_outline > 0))
        return 0;
    return PI * tally->leaf_area / tally->leaf_outline * diagonal_of(body);
}

ScreeResult foliage_detect(const Spill *spill, Body *body) {
    if (body->triangle_count < MIN_LEAVES || body->deformed) /* flakes are rigid */
        return SCREE_OK;
    Tally tally = {0};
    TRY(ALLOCATE(tally.leads, body->used.count));
    ScreeResult result = tally_samples(spill, body, &tally);
    body->is_foliage = tally.leaves >= MIN_LEAVES &&
                       (double)tally.leaf_triangles >= MIN_LEAF_SHARE * (double)tally.triangles &&
                       (double)tally.unrelated_pairs >= MIN_UNRELATED_SHARE * (double)tally.pairs;
    body->leaf_width = body->is_foliage ? leaf_width_of(body, &tally) : 0;
    for (size_t i = 0; body->is_foliage && result == SCREE_OK && i < body->used.count; i++)
        if (tally.leads[i] > 0)
            result = ARRAY_PUSH(body->leaf_materials, body->used.items[i].material);
    free(tally.leads);
    return result;
}

ScreeResult foliage_mark_leaves(const Body *body, const PlainMesh *piece, bool *is_leaf) {
    Arena arena = {0};
    Patch patch;
    FoliageParts parts;
    ScreeResult result = find_parts(&arena, body, piece, &patch, &parts);
    for (uint32_t t = 0; result == SCREE_OK && t < piece->triangle_count; t++)
        is_leaf[t] = is_leaf_part(&parts.items[parts.of_triangle[t]]);
    arena_free(&arena);
    return result;
}
