/* The fast simplifier, against meshoptimizer's and against the general measure of deviation. */
#include "cook/manifold.h"

#include "cook/cooked.h"
#include "cook/deviation.h"

#include <float.h>

#define STEPS_PER_UNIT 4096.0F

static void check_shape(Shape shape) {
    Arena arena = {0};
    Patch patch = {
        .vertex_count = shape.vertex_count, .triangle_count = shape.triangle_count, .indices = shape.indices};
    uint8_t *locks = NULL;
    uint32_t *position_ids = NULL;
    float *limits = NULL, *attributes = NULL, weights[] = {0.15F, 0.15F, 0.15F};
    assert_ok(ARENA_ALLOCATE(&arena, patch.vertices, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, locks, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, position_ids, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, limits, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, attributes, 3 * (size_t)shape.vertex_count));
    for (size_t v = 0; v < shape.vertex_count; v++) {
        Vec3 at = shape.positions[v];
        patch.vertices[v].position = grid_round(vec3_scale(at, STEPS_PER_UNIT), INFINITY);
        memcpy(&attributes[3 * v], (float[]){sinf(5 * at.x), at.y * at.z, cosf(3 * at.z)}, sizeof weights);
        locks[v] = v % 29 == 0 ? meshopt_SimplifyVertex_Lock : 0;
        limits[v] = INFINITY;
    }
    assert_ok(patch_position_ids(&arena, &patch, position_ids));
    ManifoldDesc desc = {{.triangles = patch_triangles(&patch),
                          .locks = locks,
                          .target_index_count = 3 * (size_t)shape.triangle_count / 2,
                          .max_error = FLT_MAX,
                          .attributes = attributes,
                          .weights = weights,
                          .attribute_count = COUNT_OF(weights),
                          .options = meshopt_SimplifyErrorAbsolute},
                         position_ids,
                         limits};
    Patch own = patch, peer = patch;
    ManifoldResult result;
    assert_ok(manifold_simplify(&arena, &desc, &own, &result));
    assert_true(result.is_done);
    assert_int_equal(own.triangle_count, shape.triangle_count / 2);
    assert_true(is_closed(&(Shape){shape.vertex_count, own.triangle_count, shape.positions, .indices = own.indices}));
    for (uint32_t corner = 0; corner < 3 * own.triangle_count; corner++)
        position_ids[own.indices[corner]] = NO_INDEX;
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        assert_true(!locks[v] || position_ids[v] == NO_INDEX);

    float deviation = 0, peer_error = 0;
    assert_ok(deviation_measure(&arena, &patch, limits, &own, &deviation));
    assert_true(fabsf(result.deviation - deviation) <= 0.01F * deviation);
    assert_ok(ARENA_ALLOCATE(&arena, peer.indices, 3 * (size_t)shape.triangle_count));
    assert_ok(guarded_collapse_edges(&desc.simplify, peer.indices, &peer.triangle_count, &peer_error));
    assert_true(result.error > 0.5F * peer_error && result.error < 1.1F * peer_error);
    arena_free(&arena);
    shape_free(&shape);
}

static void it_agrees_on_smooth_and_rough_surfaces(void **state) {
    check_shape(shape_sphere(14, 0));
    check_shape(shape_sphere(18, 0.15F));
    check_shape(shape_sphere(12, 0.4F));
    check_shape(shape_cube(16));
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint32_t[2]));
}

/* Jagged holes pinch the surface at their corners, and a coarse grid leaves triangles without area. */
static void check_ragged_patch(uint64_t seed) {
    Random random = {seed};
    Arena arena = {0};
    Shape shape = shape_terrain(28);
    Patch patch = {.vertex_count = shape.vertex_count, .indices = shape.indices};
    uint8_t *locks = NULL;
    uint64_t *boundary = NULL;
    uint32_t *position_ids = NULL, (*edges)[2] = NULL;
    float *limits = NULL;
    assert_ok(ARENA_ALLOCATE(&arena, patch.vertices, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, locks, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, boundary, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, position_ids, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, limits, shape.vertex_count));
    assert_ok(ARENA_ALLOCATE(&arena, edges, 3 * (size_t)shape.triangle_count));
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        Vec3 at = vec3_scale(shape.positions[v], 42),
             jitter = {random_between(&random, -1.4, 1.4), 0, random_between(&random, -1.4, 1.4)};
        patch.vertices[v].position = grid_round(vec3_add((Vec3){at.x, at.y / 8, at.z}, jitter), INFINITY);
    }
    for (const uint32_t *c = shape.indices; c < shape.indices + 3 * shape.triangle_count; c += 3)
        if (random_between(&random, 0, 1) > 0.06)
            memmove(&patch.indices[3 * patch.triangle_count++], c, 3 * sizeof *c);
    assert_ok(patch_weld(&arena, &patch));
    assert_ok(patch_position_ids(&arena, &patch, position_ids));
    for (const uint32_t *c = patch.indices; c < patch.indices + 3 * patch.triangle_count; c += 3)
        boundary_add_triangle(boundary, c[0], c[1], c[2]);
    for (uint32_t v = 0; v < patch.vertex_count; v++)
        locks[v] = boundary[v] ? meshopt_SimplifyVertex_Lock : 0;
    ManifoldDesc desc = {
        {.locks = locks, .target_index_count = 3 * (size_t)(0.56 * patch.triangle_count), .max_error = 1000},
        position_ids,
        limits};
    ManifoldResult result;
    assert_ok(manifold_simplify(&arena, &desc, &patch, &result));
    assert_true(result.is_done);
    for (uint32_t corner = 0; corner < 3 * patch.triangle_count; corner++) {
        edges[corner][0] = patch.indices[corner];
        edges[corner][1] = patch.indices[corner_after(corner, 1)];
    }
    qsort(edges, 3 * (size_t)patch.triangle_count, sizeof *edges, compare_edges);
    for (uint32_t i = 1; i < 3 * patch.triangle_count; i++)
        assert_true(edges[i][0] != edges[i][1] && compare_edges(edges[i - 1], edges[i]) != 0);
    arena_free(&arena);
    shape_free(&shape);
}

static void no_edge_is_ever_doubled(void **state) {
    for (uint64_t seed = 1; seed <= 300; seed++)
        check_ragged_patch(seed);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_on_smooth_and_rough_surfaces),
        cmocka_unit_test(no_edge_is_ever_doubled),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
