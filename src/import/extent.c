#include "import/extent.h"

#include "base/maths.h"

#include <string.h>

enum {
    TAPE_BLOCK_BYTES = 1 << 18
};

ScreeResult extent_read(const Extent *extent, uint64_t offset, void *bytes, size_t size) {
    offset += extent->offset;
    if (extent->file)
        return file_reader_read(extent->file, offset, bytes, size);
    if (!extent->blocks && size)
        memset(bytes, 0, size);
    for (size_t done = 0, count = 0; extent->blocks && done < size; done += count) {
        uint64_t block_bytes = extent->blocks->size, at = offset + done;
        count = MIN(size - done, block_bytes - at % block_bytes);
        TRY(spill_read(extent->spill, extent->blocks[at / block_bytes], at % block_bytes, (char *)bytes + done, count));
    }
    return SCREE_OK;
}

static ScreeResult store_tail(Tape *tape) {
    TRY(ARRAY_RESERVE(tape->blocks, tape->blocks.count + 1));
    TRY(spill_put(tape->spill, tape->tail.items, tape->tail.count, &tape->blocks.items[tape->blocks.count]));
    tape->blocks.count++;
    tape->tail.count = 0;
    return SCREE_OK;
}

ScreeResult tape_append(Tape *tape, const void *bytes, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        if (tape->tail.count == TAPE_BLOCK_BYTES)
            TRY(store_tail(tape));
        count = MIN(size - done, TAPE_BLOCK_BYTES - tape->tail.count);
        TRY(ARRAY_RESERVE(tape->tail, tape->tail.count + count));
        memcpy(tape->tail.items + tape->tail.count, (const char *)bytes + done, count);
        tape->tail.count += count;
        tape->size += count;
    }
    return SCREE_OK;
}

ScreeResult tape_overwrite(Tape *tape, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        uint64_t block = (offset + done) / TAPE_BLOCK_BYTES, at = (offset + done) % TAPE_BLOCK_BYTES;
        count = MIN(size - done, TAPE_BLOCK_BYTES - at);
        Blob blob = block < tape->blocks.count ? tape->blocks.items[block] : (Blob){.bytes = tape->tail.items};
        TRY(spill_write(tape->spill, blob, at, (const char *)bytes + done, count));
    }
    return SCREE_OK;
}

ScreeResult tape_finish(Tape *tape, uint32_t record_bytes, Table *out) {
    if (tape->tail.count)
        TRY(store_tail(tape));
    free(tape->tail.items);
    tape->tail = (ByteArray){0};
    Extent extent = {.spill = tape->spill, .blocks = tape->blocks.items, .size = tape->size};
    *out = (Table){extent, record_bytes, (uint32_t)(tape->size / record_bytes), record_bytes};
    return SCREE_OK;
}

void tape_free(Tape *tape) {
    for (size_t i = 0; i < tape->blocks.count; i++)
        spill_drop(tape->spill, &tape->blocks.items[i]);
    free(tape->blocks.items);
    free(tape->tail.items);
    *tape = (Tape){.spill = tape->spill};
}
