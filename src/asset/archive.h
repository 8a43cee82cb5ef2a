/* Two-way serialization, so that one function describes a record for both reading and writing. After the first failure,
 * later calls do nothing. Writing never changes the structs. */
#ifndef SCREE_ASSET_ARCHIVE_H
#define SCREE_ASSET_ARCHIVE_H

#include "asset/compress.h"

typedef struct Archive {
    bool reading;
    ByteArray bytes;
    size_t read_bytes;
    Arena *arena; /* when reading: one that lives as long as the asset */
    ScreeResult result;
} Archive;

static inline bool archive_ok(const Archive *archive) {
    return archive->result == SCREE_OK;
}

void archive_bytes(Archive *archive, void *bytes, size_t size);
void archive_u32(Archive *archive, uint32_t *value);
void archive_u64(Archive *archive, uint64_t *value);
void archive_bool(Archive *archive, bool *value);

/* An optional string. */
void archive_name(Archive *archive, const char **name);

/* The same, written without its folders, as files get shared. */
void archive_file_name(Archive *archive, const char **name);

/* Any enum, whose values run from 0 to `last`. */
void archive_enum(Archive *archive, void *value, uint32_t last);

/* Arrays of floats and of doubles. A file holds only finite ones: reading refuses others, and writing, which meets them
 * only where nothing uses them, stores zero. */
void archive_f32s(Archive *archive, void *values, size_t count);
void archive_f64s(Archive *archive, void *values, size_t count);

/* When reading: returns a pointer to the next `size` bytes of the input, or NULL after a failure. */
const void *archive_take(Archive *archive, size_t size);

/* When reading: allocates `count` zeroed items, if the rest of the input can hold them at `min_bytes` each. They come
 * from `arena`, or from the heap if that is NULL. */
void *archive_allocate(Archive *archive, Arena *arena, size_t count, size_t min_bytes, size_t item_bytes);

#define ARCHIVE_ALLOCATE(archive, arena, pointer, count, min_bytes)                                                    \
    ((archive)->reading ? (void)((pointer) = archive_allocate(archive, arena, count, min_bytes, sizeof *(pointer)))    \
                        : (void)0)

/* Transfers the count of an array and, when reading, allocates its zeroed items. */
#define ARCHIVE_COUNT(archive, array, min_bytes)                                                                       \
    do {                                                                                                               \
        uint32_t count_ = (uint32_t)(array).count;                                                                     \
        archive_u32(archive, &count_);                                                                                 \
        ARCHIVE_ALLOCATE(archive, NULL, (array).items, count_, min_bytes);                                             \
        if ((archive)->reading && (array).items)                                                                       \
            (array).count = (array).capacity = count_;                                                                 \
    } while (0)

#endif
