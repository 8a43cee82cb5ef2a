#include "render/textures/key_table.h"

#include "base/maths.h"
#include "render/textures/layout.h"

static uint32_t home_of(const KeyTable *table, uint32_t key) {
    return (uint32_t)((uint64_t)(key * KEY_HASH_FACTOR) * table->capacity >> 32);
}

/* The key's entry, or the empty one where it belongs. */
static uint32_t probe(const KeyTable *table, uint32_t key) {
    uint32_t at = home_of(table, key);
    while (table->entries[at].key && table->entries[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return at;
}

static void set_entry(KeyTable *table, uint32_t at, KeyEntry entry) {
    table->entries[at] = entry;
    table->changed_first = table->changed_end ? MIN(table->changed_first, at) : at;
    table->changed_end = MAX(table->changed_end, at + 1);
}

ScreeResult key_table_reserve(KeyTable *table, size_t count) {
    if (table->capacity && 3 * count <= table->capacity)
        return SCREE_OK;
    if (count > UINT32_MAX / 8)
        return FAIL(SCREE_ERROR_LIMIT, "%zu texture tiles are too many to keep track of", count);
    KeyTable larger = {.capacity = KEY_ROW};
    while (larger.capacity < 3 * count)
        larger.capacity *= 2;
    TRY(ALLOCATE(larger.entries, larger.capacity));
    larger.changed_end = larger.capacity;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            key_table_insert(&larger, table->entries[i].key, table->entries[i].value);
    free(table->entries);
    *table = larger;
    return SCREE_OK;
}

const uint32_t *key_table_find(const KeyTable *table, uint32_t key) {
    if (!table->count)
        return NULL;
    const KeyEntry *entry = &table->entries[probe(table, key)];
    return entry->key ? &entry->value : NULL;
}

void key_table_insert(KeyTable *table, uint32_t key, uint32_t value) {
    set_entry(table, probe(table, key), (KeyEntry){key, value});
    table->count++;
}

/* Shifts later entries back into the gap, so that no tombstones pile up (Knuth, Algorithm 6.4R). */
void key_table_remove(KeyTable *table, uint32_t key) {
    uint32_t mask = table->capacity - 1, gap = probe(table, key);
    for (uint32_t at = (gap + 1) & mask; table->entries[at].key; at = (at + 1) & mask) {
        if (((at - home_of(table, table->entries[at].key)) & mask) >= ((at - gap) & mask)) {
            set_entry(table, gap, table->entries[at]);
            gap = at;
        }
    }
    set_entry(table, gap, (KeyEntry){0});
    table->count--;
}
