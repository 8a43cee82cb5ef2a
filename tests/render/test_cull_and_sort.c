#include "base/maths.h"
#include "base/memory.h"
#include "render/drawlist/cull.h"
#include "support/test.h"

#include <float.h>

enum {
    MAX_BOXES = 3001
};

/* Outside if all eight corners, in clip space, are beyond one side. `margin` moves the sides outwards. */
static bool is_outside(const float matrix[16], const ScreeBoxes *boxes, uint32_t box, double margin) {
    uint32_t common = 63;
    for (int corner = 0; corner < 8; corner++) {
        double clip[4];
        for (size_t row = 0; row < 4; row++) {
            clip[row] = matrix[4 * row + 3];
            for (size_t axis = 0; axis < 3; axis++)
                clip[row] +=
                    (double)matrix[4 * row + axis] * (corner >> axis & 1 ? boxes->high : boxes->low)[axis][box];
        }
        double w = clip[3] + margin;
        common &= (uint32_t)((clip[0] < -w) | (clip[0] > w) << 1 | (clip[1] < -w) << 2 | (clip[1] > w) << 3 |
                             (clip[2] < -margin) << 4 | (clip[2] > w) << 5);
    }
    return common != 0;
}

static uint32_t check_culling(const float matrix[16], const ScreeBoxes *boxes) {
    uint32_t *visible = test_malloc(boxes->count * sizeof *visible), portable[MAX_BOXES];
    ScreeFrustum frustum = scree_frustum_from_matrix(matrix);
    uint32_t count = scree_frustum_cull(&frustum, boxes, visible), next = 0;
    assert_int_equal(cull_boxes_portably(&frustum, boxes, portable), count);
    assert_memory_equal(visible, portable, count * sizeof *visible);
    for (uint32_t box = 0; box < boxes->count; box++) {
        bool is_kept = next < count && visible[next] == box;
        next += is_kept;
        assert_int_equal(is_outside(matrix, boxes, box, is_kept ? 1e-4 : -1e-4), !is_kept);
    }
    assert_int_equal(next, count);
    test_free(visible);
    return count;
}

static void culling_agrees_with_testing_every_corner(void **state) {
    static float corners[2][3][MAX_BOXES];
    Random random = {1};
    for (int i = 0; i < 3 * MAX_BOXES; i++) {
        corners[0][i % 3][i / 3] = (float)random_between(&random, -20, 20);
        corners[1][i % 3][i / 3] = corners[0][i % 3][i / 3] + (float)random_between(&random, 0, 3);
    }
    ScreeBoxes boxes = {{corners[0][0], corners[0][1], corners[0][2]}, {corners[1][0], corners[1][1], corners[1][2]}};
    for (uint32_t round = 0; round < 60; round++) {
        float c = cosf((float)round), s = sinf((float)round);
        const float endless[16] = {c, 0, s, 0, 0, 1.5F, 0, 1, 0, 0, 0, 0.5F, s, 0, -c, 0};
        const float flat[16] = {c / 9, s / 9, 0, 0, -s / 7, c / 7, 0, 0, 0, 0, 0.05F, 0.5F, 0, 0, 0, 1};
        boxes.count = round < 40 ? round + 1 : MAX_BOXES;
        uint32_t kept = check_culling(round % 2 ? endless : flat, &boxes);
        assert_true(round < 40 || (kept > MAX_BOXES / 20 && kept < MAX_BOXES / 2));
    }
    assert_int_equal(scree_frustum_cull(&(ScreeFrustum){0}, &(ScreeBoxes){0}, NULL), 0);
}

static void keys_put_items_in_drawing_order(void **state) {
    const uint64_t keys[] = {
        scree_sort_key_opaque(-3, 7),
        scree_sort_key_opaque(1e-20F, 0),
        scree_sort_key_opaque(2.5F, 1), /* from 2 up to 8 is one band, */
        scree_sort_key_opaque(7.9F, 1),
        scree_sort_key_opaque(2, 2), /* in which state counts for more than distance */
        scree_sort_key_opaque(2, UINT32_MAX),
        scree_sort_key_opaque(8, 0),
        scree_sort_key_opaque(FLT_MAX, 0),
        scree_sort_key_opaque(INFINITY, UINT32_MAX),
        scree_sort_key_blended(INFINITY, 0),
        scree_sort_key_blended(nextafterf(5, 6), UINT32_MAX),
        scree_sort_key_blended(5, 0),
        scree_sort_key_blended(5, 1),
        scree_sort_key_blended(0, 0),
        scree_sort_key_blended(-0.0F, 1),
        scree_sort_key_blended(-1, 0),
        scree_sort_key_blended(-2, 0),
    };
    for (size_t i = 1; i < COUNT_OF(keys); i++)
        assert_true(keys[i - 1] < keys[i]);
}

static int compare_items(const void *a, const void *b) {
    const ScreeSortItem *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->value > right->value) - (left->value < right->value);
}

static uint64_t random_key(Random *random, int kind) {
    uint64_t any = (uint64_t)random_u32(random) << 32 | random_u32(random);
    const uint64_t kinds[] = {any, any & 0x8000000100000003U, 42, any >> random_below(random, 64),
                              scree_sort_key_opaque((float)random_between(random, 1, 500), random_below(random, 9))};
    return kinds[kind];
}

static void sorting_is_stable_and_agrees_with_qsort(void **state) {
    const uint32_t counts[] = {1, 2, 24, 25, 26, 300, 2048, 70001};
    Random random = {2};
    for (size_t round = 0; round < 5 * COUNT_OF(counts); round++) {
        uint32_t count = counts[round / 5];
        size_t size = count * sizeof(ScreeSortItem);
        ScreeSortItem *items = test_malloc(size), *scratch = test_malloc(size), *expected = test_malloc(size);
        for (uint32_t i = 0; i < count; i++)
            expected[i] = items[i] = (ScreeSortItem){random_key(&random, (int)(round % 5)), i};
        qsort(expected, count, sizeof *expected, compare_items);
        scree_sort_items(items, scratch, count);
        assert_memory_equal(items, expected, size);
        test_free(items);
        test_free(scratch);
        test_free(expected);
    }
    scree_sort_items(NULL, NULL, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_agrees_with_testing_every_corner),
        cmocka_unit_test(keys_put_items_in_drawing_order),
        cmocka_unit_test(sorting_is_stable_and_agrees_with_qsort),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
