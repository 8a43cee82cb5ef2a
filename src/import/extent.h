/* Bytes that need not be in memory: ranges of a file or of a spill, and tables of records in those. */
#ifndef SCREE_IMPORT_EXTENT_H
#define SCREE_IMPORT_EXTENT_H

#include "base/file.h"
#include "base/memory.h"
#include "base/spill.h"

/* Borrows what it points to. With neither a file nor blocks, it reads as zeros. It has no padding, and equal extents
 * hold the same bytes, so it can be a key. */
typedef struct Extent {
    FileReader *file;
    const Spill *spill; /* may be NULL if the blocks are in memory */
    const Blob *blocks; /* one after another; all but the last have the same size */
    uint64_t offset, size;
} Extent;

static inline Extent extent_of_file(FileReader *file) {
    return (Extent){.file = file, .size = file_reader_size(file)};
}

static inline Extent extent_of_blob(const Spill *spill, const Blob *blob) {
    return (Extent){.spill = spill, .blocks = blob, .size = blob->size};
}

static inline Extent extent_slice(Extent extent, uint64_t offset, uint64_t size) {
    extent.offset += offset;
    extent.size = size;
    return extent;
}

/* The range must lie inside the extent. Safe on any thread. */
ScreeResult extent_read(const Extent *extent, uint64_t offset, void *bytes, size_t size);

/* Records of one size, `stride` bytes apart. A stride of 0 repeats the first. */
typedef struct Table {
    Extent extent;
    uint64_t stride;
    uint32_t count, record_bytes;
} Table;

/* The bytes from the start of one record to the end of the `count`th. */
static inline uint64_t table_span(const Table *table, uint64_t count) {
    return count ? (count - 1) * table->stride + table->record_bytes : 0;
}

/* Reads consecutive records, with what lies between them. */
static inline ScreeResult table_read(const Table *table, uint32_t first, uint32_t count, void *bytes) {
    return extent_read(&table->extent, first * table->stride, bytes, table_span(table, count));
}

/* Bytes that are appended to a spill. Set `spill` and leave the rest zero. */
typedef struct Tape {
    Spill *spill;
    Array(Blob) blocks;
    ByteArray tail; /* what follows the blocks */
    uint64_t size;
} Tape;

ScreeResult tape_append(Tape *tape, const void *bytes, size_t size);

/* Replaces bytes that were appended. */
ScreeResult tape_overwrite(Tape *tape, uint64_t offset, const void *bytes, size_t size);

/* Ends the tape, and gives its content as packed records, of which there must be at most UINT32_MAX. */
ScreeResult tape_finish(Tape *tape, uint32_t record_bytes, Table *out);

/* Leaves it empty and ready for use. */
void tape_free(Tape *tape);

#endif
