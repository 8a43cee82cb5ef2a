/* What counts as foliage, and that its flakes and its solid parts stay within their errors. */
#include "cook/cooked.h"

/* Frees the second. */
static void append(Shape *shape, Shape other) {
    Vec3 *positions = realloc(shape->positions, (shape->vertex_count + other.vertex_count) * sizeof *positions);
    assert_non_null(positions);
    shape->positions = positions;
    uint32_t *indices = realloc(shape->indices, 3 * sizeof *indices * (shape->triangle_count + other.triangle_count));
    assert_non_null(indices);
    shape->indices = indices;
    memcpy(shape->positions + shape->vertex_count, other.positions, other.vertex_count * sizeof(Vec3));
    for (uint32_t i = 0; i < 3 * other.triangle_count; i++)
        shape->indices[3 * shape->triangle_count + i] = shape->vertex_count + other.indices[i];
    shape->vertex_count += other.vertex_count;
    shape->triangle_count += other.triangle_count;
    shape_free(&other);
}

/* Frees the shape. */
static bool is_foliage(Shape shape) {
    Cooked cooked = cooked_two_sided(&shape);
    bool result = cooked.asset->description.materials.items->is_foliage;
    cooked_free(&cooked);
    shape_free(&shape);
    return result;
}

static Shape planks(void) {
    Shape fence = {0};
    for (int i = 0; i < 64; i++) {
        Shape plank = shape_cube(1);
        for (Vec3 *p = plank.positions; p < plank.positions + plank.vertex_count; p++)
            *p = (Vec3){0.1F * (float)i + 0.03F * p->x, p->y, 0.01F * p->z};
        append(&fence, plank);
    }
    return fence;
}

/* As the faces of a CAD model are where their tessellations differ: they meet only at some corners. */
static Shape cracked_ball(void) {
    Shape ball = shape_sphere(6, 0.1F);
    ball.triangle_count /= 2;
    for (uint32_t i = 0; i < 3 * ball.triangle_count; i++)
        ball.indices[i] = ball.indices[i + i / 3 * 3];
    return ball;
}

static void only_disordered_leaves_are_foliage(void **state) {
    assert_true(is_foliage(shape_bush(200, 0.1F)));
    assert_false(is_foliage(shape_bush(10, 0.1F)));
    assert_false(is_foliage(shape_bush(200, 3))); /* a pile */
    assert_false(is_foliage(shape_pebbles(64, 0.05F)));
    assert_false(is_foliage(planks()));
    assert_false(is_foliage(cracked_ball()));
}

/* Each doubling of the error is that of a distance. */
static void flakes_thin_out_with_distance_and_stay_near_their_leaves(void **state) {
    Shape bush = shape_bush(4000, 0.03F);
    Cooked cooked = cooked_two_sided(&bush);
    uint32_t last = bush.triangle_count;
    for (int doublings = 0; doublings < 4; doublings++) {
        double error = 0.06 * (1 << doublings);
        Shape cut = cooked_cut(&cooked, (CutRule){.error = error});
        assert_uint_in_range(cut.triangle_count, 4, MAX(last / 3, 8));
        assert_true(largest_distance(&bush, &cut, 200) < 2.5 * error);
        assert_true(largest_distance(&cut, &bush, 100) < 2 * error);
        last = cut.triangle_count;
        shape_free(&cut);
    }
    cooked_free(&cooked);
    shape_free(&bush);
}

static void a_solid_among_leaves_stays_closed(void **state) {
    Shape shape = shape_bush(3000, 0.03F), ball = shape_sphere(14, 0.02F);
    for (uint32_t v = 0; v < ball.vertex_count; v++)
        ball.positions[v] = vec3_add(vec3_scale(ball.positions[v], 0.5F), (Vec3){0, -2, 0});
    uint32_t ball_triangles = ball.triangle_count;
    append(&shape, ball);
    Cooked cooked = cooked_two_sided(&shape);
    assert_true(cooked.asset->description.materials.items->is_foliage);
    for (int doublings = 0; doublings < 3; doublings++) {
        Shape cut = cooked_cut(&cooked, (CutRule){.error = 0.03 * (1 << doublings)});
        uint32_t count = 0;
        for (uint32_t t = 0; t < cut.triangle_count; t++)
            if (cut.positions[cut.indices[3 * t]].y < -1.35F)
                memmove(&cut.indices[3 * count++], &cut.indices[3 * t], 3 * sizeof *cut.indices);
        cut.triangle_count = count;
        assert_uint_in_range(count, 8, ball_triangles / 2);
        assert_true(is_closed(&cut));
        shape_free(&cut);
    }
    cooked_free(&cooked);
    shape_free(&shape);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_disordered_leaves_are_foliage),
        cmocka_unit_test(flakes_thin_out_with_distance_and_stay_near_their_leaves),
        cmocka_unit_test(a_solid_among_leaves_stays_closed),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
