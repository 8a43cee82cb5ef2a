/* A hash table from tiles' keys to words, laid out as shaders search it; see layout.h. */
#ifndef SCREE_RENDER_TEXTURES_KEY_TABLE_H
#define SCREE_RENDER_TEXTURES_KEY_TABLE_H

#include "base/memory.h"

typedef struct KeyEntry {
    uint32_t key, value;
} KeyEntry;

/* All zero is empty. */
typedef struct KeyTable {
    KeyEntry *entries;
    uint32_t count, capacity;            /* the capacity is a power of two, and at least KEY_ROW */
    uint32_t changed_first, changed_end; /* the entries that have changed since the owner zeroed these */
} KeyTable;

/* Makes room for `count` keys in all, with at most a third of the entries taken. */
ScreeResult key_table_reserve(KeyTable *table, size_t count);

/* NULL if the key is not there. */
const uint32_t *key_table_find(const KeyTable *table, uint32_t key);

/* The key must be new and not 0, and there must be room. */
void key_table_insert(KeyTable *table, uint32_t key, uint32_t value);

/* The key must be there. */
void key_table_remove(KeyTable *table, uint32_t key);

#endif
