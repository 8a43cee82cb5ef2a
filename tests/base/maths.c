#include "support/test.h"

#include "base/maths.h"

static void assert_near(DVec3 actual, DVec3 expected) {
    assert_true(dvec3_length(dvec3_sub(actual, expected)) < 1e-9);
}

static ScreeTransform random_transform(Random *random) {
    ScreeTransform transform;
    for (int i = 0; i < 12; i++)
        transform.rows[i / 4][i % 4] = random_between(random, -3, 3);
    return transform;
}

static void integer_helpers(void **state) {
    assert_int_equal(bit_width(0), 0);
    assert_int_equal(bit_width(255), 8);
    assert_int_equal(bit_width(256), 9);
    assert_int_equal(bit_width(UINT32_MAX), 32);
    assert_int_equal(ALIGN_UP(13, 12), 24);
    assert_int_equal(ALIGN_UP(24, 12), 24);
}

static void vectors_are_right_handed_and_zero_stays_zero(void **state) {
    assert_near(dvec3_cross((DVec3){1, 2, 3}, (DVec3){4, 5, 6}), (DVec3){-3, 6, -3});
    Vec3 cross = vec3_cross((Vec3){1, 2, 3}, (Vec3){4, 5, 6});
    assert_near((DVec3){cross.x, cross.y, cross.z}, (DVec3){-3, 6, -3});
    assert_near(dvec3_normalize((DVec3){3, 0, -4}), (DVec3){0.6, 0, -0.8});
    assert_near(dvec3_normalize((DVec3){0}), (DVec3){0});
    assert_true(vec3_length(vec3_normalize((Vec3){0})) == 0);
}

static void a_transform_scales_then_rotates_then_translates(void **state) {
    const double quarter_turn_about_z[] = {0, 0, 2, 2}; /* not of unit length */
    ScreeTransform transform =
        scree_transform_compose((double[]){10, 20, 30}, quarter_turn_about_z, (double[]){2, 3, -4});
    assert_near(transform_point(&transform, (DVec3){1, 1, 1}), (DVec3){7, 22, 26});
    assert_true(fabs(transform_determinant(&transform) + 24) < 1e-9);
    assert_true(transform_is_finite(&transform));
    transform.rows[2][3] = NAN;
    assert_false(transform_is_finite(&transform));

    transform = scree_transform_compose(NULL, NULL, NULL);
    assert_near(transform_point(&transform, (DVec3){1, 2, 3}), (DVec3){1, 2, 3});
}

static void a_product_applies_one_transform_after_the_other(void **state) {
    Random random = {3};
    for (int round = 0; round < 100; round++) {
        ScreeTransform first = random_transform(&random), second = random_transform(&random);
        ScreeTransform both = transform_multiply(&second, &first);
        DVec3 point = {1, -2, round};
        assert_near(transform_point(&both, point), transform_point(&second, transform_point(&first, point)));
    }
}

static void a_transformed_box_is_the_box_of_its_corners(void **state) {
    Random random = {4};
    for (int round = 0; round < 100; round++) {
        ScreeTransform transform = random_transform(&random);
        DBox expected = dbox_empty();
        for (int i = 0; i < 8; i++) {
            DVec3 corner = transform_point(&transform, (DVec3){i & 1 ? 4 : -1, i & 2 ? 3 : 2, i & 4 ? 0 : -7});
            expected = dbox_union(expected, (DBox){corner, corner});
        }
        DBox box = transform_box(&transform, (DBox){{-1, 2, -7}, {4, 3, 0}});
        assert_near(box.min, expected.min);
        assert_near(box.max, expected.max);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_helpers),
        cmocka_unit_test(vectors_are_right_handed_and_zero_stays_zero),
        cmocka_unit_test(a_transform_scales_then_rotates_then_translates),
        cmocka_unit_test(a_product_applies_one_transform_after_the_other),
        cmocka_unit_test(a_transformed_box_is_the_box_of_its_corners),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
