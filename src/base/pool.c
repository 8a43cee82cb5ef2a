#include "base/pool.h"

#include "base/memory.h"

#include <string.h>

static PoolChunk *chunk_of(const Pool *pool, uint32_t slot) {
    return pool->chunks[slot / POOL_CHUNK_SLOTS];
}

static ScreeResult append_slot(Pool *pool, uint32_t *slot) {
    *slot = pool->slot_count;
    if (*slot == POOL_CHUNK_SLOTS * POOL_MAX_CHUNKS)
        return FAIL(SCREE_ERROR_LIMIT, "more than %u objects of one kind", *slot);
    PoolChunk **chunk = &pool->chunks[*slot / POOL_CHUNK_SLOTS];
    if (!*chunk)
        *chunk = memory_allocate(1, sizeof(PoolChunk) + POOL_CHUNK_SLOTS * pool->item_bytes);
    if (!*chunk)
        return SCREE_ERROR_MEMORY;
    pool->slot_count++;
    return SCREE_OK;
}

ScreeResult pool_add(Pool *pool, uint32_t *slot, uint32_t *generation, void **item) {
    uint32_t taken = pool->first_free - 1;
    if (pool->first_free)
        pool->first_free = chunk_of(pool, taken)->next_free[taken % POOL_CHUNK_SLOTS];
    else
        TRY(append_slot(pool, &taken));
    *item = memset(pool_item(pool, taken), 0, pool->item_bytes);
    *slot = taken;
    *generation = ++*pool_generation(pool, taken);
    return SCREE_OK;
}

void *pool_at(const Pool *pool, uint32_t slot, bool *live) {
    bool exists = slot < pool->slot_count;
    *live = exists && *pool_generation(pool, slot) % 2;
    return exists ? pool_item(pool, slot) : NULL;
}

void pool_remove(Pool *pool, uint32_t slot) {
    ++*pool_generation(pool, slot);
    chunk_of(pool, slot)->next_free[slot % POOL_CHUNK_SLOTS] = pool->first_free;
    pool->first_free = slot + 1;
}

void pool_free(Pool *pool) {
    for (uint32_t i = 0; i < POOL_MAX_CHUNKS && pool->chunks[i]; i++) {
        free(pool->chunks[i]);
        pool->chunks[i] = NULL;
    }
    pool->slot_count = 0;
    pool->first_free = 0;
}
