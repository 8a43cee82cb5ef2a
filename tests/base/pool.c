#include "support/test.h"

#include "base/pool.h"

typedef struct Entry {
    uint32_t slot, generation;
    uint64_t *item;
} Entry;

static Entry add(Pool *pool) {
    Entry entry;
    void *item;
    assert_ok(pool_add(pool, &entry.slot, &entry.generation, &item));
    entry.item = item;
    assert_int_equal(*entry.item, 0);
    return entry;
}

static void a_reused_slot_does_not_revive_its_old_handle(void **state) {
    Pool pool = {.item_bytes = sizeof(uint64_t)};
    bool live;
    Entry old = add(&pool);
    *old.item = 5;
    assert_null(pool_find(&pool, 0, 0));
    pool_remove(&pool, old.slot);
    assert_ptr_equal(pool_at(&pool, old.slot, &live), old.item);
    assert_false(live);
    assert_null(pool_find(&pool, old.slot, old.generation + 1));

    Entry young = add(&pool);
    assert_int_equal(young.slot, old.slot);
    assert_null(pool_find(&pool, old.slot, old.generation));
    assert_ptr_equal(pool_find(&pool, young.slot, young.generation), young.item);
    assert_null(pool_find(&pool, 1, 1));
    assert_null(pool_at(&pool, 1, &live));
    pool_free(&pool);
}

static void items_stay_put_through_random_use(void **state) {
    enum {
        ENTRIES = 4 * POOL_CHUNK_SLOTS
    };
    Pool pool = {.item_bytes = sizeof(uint64_t)};
    Entry entries[ENTRIES] = {0};
    Random random = {2};
    for (int round = 0; round < 20000; round++) {
        uint32_t index = random_below(&random, ENTRIES);
        Entry *entry = &entries[index];
        assert_ptr_equal(pool_find(&pool, entry->slot, entry->generation), entry->item);
        if (entry->item) {
            assert_int_equal(*entry->item, index);
            pool_remove(&pool, entry->slot);
            entry->item = NULL;
        } else {
            *entry = add(&pool);
            *entry->item = index;
        }
    }
    assert_true(pool.slot_count > POOL_CHUNK_SLOTS && pool.slot_count <= ENTRIES);
    pool_free(&pool);
}

static void a_full_pool_refuses(void **state) {
    Pool pool = {.item_bytes = sizeof(uint64_t)};
    for (int i = 0; i < POOL_CHUNK_SLOTS * POOL_MAX_CHUNKS; i++)
        add(&pool);
    uint32_t slot, generation;
    void *item;
    assert_fails(pool_add(&pool, &slot, &generation, &item), SCREE_ERROR_LIMIT, "objects of one kind");
    pool_remove(&pool, 77);
    assert_int_equal(add(&pool).slot, 77);
    pool_free(&pool);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reused_slot_does_not_revive_its_old_handle),
        cmocka_unit_test(items_stay_put_through_random_use),
        cmocka_unit_test(a_full_pool_refuses),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
