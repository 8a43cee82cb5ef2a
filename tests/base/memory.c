#include "support/test.h"

#include "base/memory.h"

#include <stdalign.h>

static void impossible_sizes_fail_with_a_message(void **state) {
    Arena arena = {0};
    assert_null(memory_allocate(SIZE_MAX / 8 + 2, 8));
    assert_non_null(strstr(scree_error_message(), "out of memory"));
    assert_null(arena_allocate(&arena, SIZE_MAX / 8 + 2, 8));
}

static void an_empty_allocation_is_not_a_failure(void **state) {
    void *memory = memory_allocate(0, 8);
    assert_non_null(memory);
    free(memory);
}

static void an_array_keeps_its_items_as_it_grows_or_fails_to(void **state) {
    Array(uint64_t) squares = {0};
    for (uint64_t i = 0; i < 1000; i++)
        assert_ok(ARRAY_PUSH(squares, i * i));
    size_t capacity = squares.capacity;
    assert_fails(ARRAY_RESERVE(squares, SIZE_MAX / 4), SCREE_ERROR_MEMORY, "out of memory");
    assert_int_equal(squares.capacity, capacity);
    assert_int_equal(squares.count, 1000);
    for (uint64_t i = 0; i < squares.count; i++)
        assert_int_equal(squares.items[i], i * i);
    free(squares.items);
}

enum {
    BLOCKS = 200
};

static void allocate_and_check(Arena *arena, uint8_t *blocks[BLOCKS]) {
    Random random = {1};
    size_t sizes[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = random_below(&random, i % 20 ? 2000 : 200000);
        blocks[i] = arena_allocate(arena, sizes[i], 1);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
        for (size_t at = 0; at < sizes[i]; at++)
            blocks[i][at] += (uint8_t)(i + 1);
    }
    for (int i = 0; i < BLOCKS; i++)
        for (size_t at = 0; at < sizes[i]; at++)
            assert_int_equal(blocks[i][at], i + 1);
}

static void arena_blocks_are_zeroed_aligned_apart_and_reused(void **state) {
    Arena arena = {0};
    uint8_t *first[BLOCKS], *second[BLOCKS];
    allocate_and_check(&arena, first);
    arena_reset(&arena);
    allocate_and_check(&arena, second);
    assert_memory_equal(first, second, sizeof first);
    arena_free(&arena);
}

static void an_arena_string_is_a_copy(void **state) {
    Arena arena = {0};
    char text[] = "scree";
    const char *copy = arena_string(&arena, text);
    text[0] = 'S';
    assert_string_equal(copy, "scree");
    arena_free(&arena);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_sizes_fail_with_a_message),
        cmocka_unit_test(an_empty_allocation_is_not_a_failure),
        cmocka_unit_test(an_array_keeps_its_items_as_it_grows_or_fails_to),
        cmocka_unit_test(arena_blocks_are_zeroed_aligned_apart_and_reused),
        cmocka_unit_test(an_arena_string_is_a_copy),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
