#include "support/test.h"

#include "base/bulk.h"

static void blocks_of_any_size_are_zeroed_and_writable(void **state) {
    for (size_t size = 0; size < 8 << 20; size = 3 * size + 1) {
        for (int use = 0; use < 2; use++) {
            Bulk block;
            assert_ok(bulk_allocate(size, &block));
            size_t zeros = 0;
            for (size_t i = 0; i < size; i++)
                zeros += !block.bytes[i];
            assert_int_equal(zeros, size);
            memset(block.bytes, 0xFF, size);
            bulk_free(block);
        }
    }
}

static void an_impossible_size_fails_and_leaves_nothing(void **state) {
    Bulk block = {.size = SIZE_MAX};
    assert_fails(bulk_allocate(SIZE_MAX / 2, &block), SCREE_ERROR_MEMORY, "out of memory");
    assert_null(block.bytes);
    assert_int_equal(block.size, 0);
    bulk_free(block);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_of_any_size_are_zeroed_and_writable),
        cmocka_unit_test(an_impossible_size_fails_and_leaves_nothing),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
