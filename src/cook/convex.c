#include "cook/convex.h"

enum {
    MAX_TRIANGLES = 1024, /* larger meshes hardly shrink when they are simplified */
    MIN_TRIANGLES = 7,    /* fewer would be inflated far past the mesh's box; so a cube stays a cube */
    BISECTION_STEPS = 12,
};

#define DENT_SHARE 0.1F   /* of the box's diagonal: a deeper dent is concave */
#define FLAWED_SHARE 0.1F /* of the area: how much may be open or concave */
#define KEPT_AREA_SHARE 0.99F
#define MIN_VIEW_SHARE 0.5F
#define EDGE_ON_SHARE 0.1F /* of the area: views with less coverage are ignored */

static ConvexCoverage sum_coverage(const Patch *patch) {
    static const Vec3 VIEWS[CONVEX_VIEWS] = {{0, 0.526F, 0.851F},  {0, -0.526F, 0.851F}, {0.526F, 0.851F, 0},
                                             {-0.526F, 0.851F, 0}, {0.851F, 0, 0.526F},  {0.851F, 0, -0.526F}};
    ConvexCoverage sum = {0};
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Vec3 cross = patch_triangle_cross(patch, t);
        sum.area += vec3_length(cross) / 2;
        for (int view = 0; view < CONVEX_VIEWS; view++)
            sum.views[view] += fabsf(vec3_dot(cross, VIEWS[view])) / 4;
    }
    return sum;
}

static float opening(const Patch *patch) {
    Vec3 sum = {0};
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        sum = vec3_add(sum, patch_triangle_cross(patch, t));
    return vec3_length(sum) / 2;
}

static bool has_vertex_in_front(const Patch *patch, uint32_t triangle, float height) {
    Vec3 normal = vec3_normalize(patch_triangle_cross(patch, triangle)), corner = patch_corner(patch, triangle, 0);
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        if (vec3_dot(normal, vec3_sub(patch->vertices[v].position, corner)) > height)
            return true;
    return false;
}

ConvexCoverage convex_measure(const Patch *patch) {
    if (patch->triangle_count > MAX_TRIANGLES)
        return (ConvexCoverage){0};
    Box box = box_empty();
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        box = box_with_point(box, patch->vertices[v].position);
    ConvexCoverage coverage = sum_coverage(patch);
    float flawed = opening(patch);
    for (uint32_t t = 0; t < patch->triangle_count && flawed < FLAWED_SHARE * coverage.area; t++)
        flawed += has_vertex_in_front(patch, t, DENT_SHARE * box_diagonal(box)) ? patch_triangle_area(patch, t) : 0;
    return flawed < FLAWED_SHARE * coverage.area ? coverage : (ConvexCoverage){0};
}

/* Finds each vertex's unit normal, averaged over all triangles at its position. */
static ScreeResult find_outward(Arena *arena, const Patch *patch, Vec3 **out) {
    uint32_t *position_ids = NULL;
    Vec3 *sums = NULL;
    TRY(ARENA_ALLOCATE(arena, position_ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, sums, patch->vertex_count));
    TRY(patch_position_ids(arena, patch, position_ids));
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++) {
        Vec3 *sum = &sums[position_ids[patch->indices[corner]]];
        *sum = vec3_add(*sum, patch_triangle_cross(patch, corner / 3));
    }
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        sums[v] = position_ids[v] == v ? vec3_normalize(sums[v]) : sums[position_ids[v]];
    *out = sums;
    return SCREE_OK;
}

static ScreeResult inflate(Arena *arena, float area, Patch *patch, float deviation) {
    Vec3 *outward = NULL;
    TRY(find_outward(arena, patch, &outward));
    const Vertex *unmoved = arena_copy(arena, patch->vertices, patch->vertex_count * sizeof *unmoved);
    if (!unmoved)
        return SCREE_ERROR_MEMORY;
    float low = 0, high = 2 * deviation;
    for (int round = 0; round < BISECTION_STEPS; round++) {
        float middle = (low + high) / 2;
        for (uint32_t v = 0; v < patch->vertex_count; v++)
            patch->vertices[v].position =
                vec3_add(unmoved[v].position, grid_round(vec3_scale(outward[v], middle), middle));
        *(sum_coverage(patch).area < area ? &low : &high) = middle;
    }
    return SCREE_OK;
}

ScreeResult convex_restore(Arena *arena, const ConvexCoverage *wanted, Box mesh_box, Patch *patch, float deviation) {
    if (wanted->area == 0)
        return SCREE_OK;
    if (patch->triangle_count < MIN_TRIANGLES) {
        patch->triangle_count = 0;
        return SCREE_OK;
    }
    if (sum_coverage(patch).area < KEPT_AREA_SHARE * wanted->area)
        TRY(inflate(arena, wanted->area, patch, deviation));
    ConvexCoverage found = sum_coverage(patch);
    bool is_lost = opening(patch) > 2 * FLAWED_SHARE * found.area;
    for (int view = 0; view < CONVEX_VIEWS; view++)
        is_lost |= wanted->views[view] > EDGE_ON_SHARE * wanted->area &&
                   found.views[view] < MIN_VIEW_SHARE * wanted->views[view];
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        is_lost |= !is_within_reach(mesh_box, patch->vertices[v].position);
    patch->triangle_count = is_lost ? 0 : patch->triangle_count;
    return SCREE_OK;
}
