/* Hubs and piles keep every triangle, fill their clusters, and shrink from level to level. */
#include "cook/cooked.h"

static Shape allocate(uint32_t vertex_count, uint32_t triangle_count) {
    Shape shape = {vertex_count, triangle_count};
    assert_ok(ALLOCATE(shape.positions, vertex_count));
    assert_ok(ALLOCATE(shape.indices, 3 * (size_t)triangle_count));
    return shape;
}

static void check_levels(const Cooked *cooked, const Shape *shape, uint32_t min_fill) {
    const AssetLevel *levels = cooked->asset->levels.items;
    assert_int_equal(levels->triangle_count, shape->triangle_count);
    assert_true(levels->triangle_count >= min_fill * levels->cluster_count);
    uint64_t total = 0;
    for (size_t i = 0; i < cooked->asset->levels.count; i++)
        total += levels[i].triangle_count;
    assert_true(total <= 2.6 * shape->triangle_count);
}

static void double_cone_stays_closed(void **state) {
    const uint32_t sides = 10000;
    Shape shape = allocate(sides + 2, 2 * sides);
    shape.positions[sides].y = 1;
    shape.positions[sides + 1].y = -1;
    for (uint32_t i = 0; i < sides; i++) {
        double angle = 6.283185307 * i / sides;
        uint32_t next = (i + 1) % sides, corners[] = {next, i, sides, i, next, sides + 1};
        shape.positions[i] = (Vec3){(float)cos(angle), 0, (float)sin(angle)};
        memcpy(&shape.indices[6 * (size_t)i], corners, sizeof corners);
    }
    Cooked cooked = cooked_shape(&shape, &(ScreeCookDesc){.face_ids = true});
    check_levels(&cooked, &shape, 90);
    for (int step = 0; step < 6; step++) {
        Shape cut = cooked_cut(&cooked, (CutRule){.error = 0.1 / (1 << 3 * step)});
        assert_true(is_closed(&cut));
        shape_free(&cut);
    }
    cooked_free(&cooked);
    shape_free(&shape);
}

/* More than one chunk of triangles whose boxes all have the same centre. */
static void pile_shrinks(void **state) {
    const uint32_t count = 40000;
    Shape shape = allocate(3 * count, count);
    Random random = {6};
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        Vec3 inner = {(float)random_between(&random, 0.7, 1), (float)random_between(&random, 0, 0.3), 0.5F};
        shape.positions[v] = v % 3 == 2 ? inner : v % 3 ? (Vec3){1, 1, 1} : (Vec3){0};
        shape.indices[v] = v;
    }
    Cooked cooked = cooked_shape(&shape, NULL);
    shape.triangle_count = cooked.asset->levels.items->triangle_count; /* rounding may make some copies */
    assert_true(shape.triangle_count > 0.99 * count);
    check_levels(&cooked, &shape, 40);
    cooked_free(&cooked);
    shape_free(&shape);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(double_cone_stays_closed),
        cmocka_unit_test(pile_shrinks),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
