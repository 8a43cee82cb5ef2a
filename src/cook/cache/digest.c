#include "cook/cache/digest.h"

#include "base/file.h"
#include "base/maths.h"
#include "base/memory.h"

#include <string.h>
#include <xxhash.h>

enum {
    BLOCK_BYTES = 256 << 10 /* still in the core's cache when it has been read */
};

typedef struct Blocks {
    FileReader *file;
    size_t buffer_bytes;
    uint8_t *buffers; /* one per lane */
    XXH128_hash_t *hashes;
} Blocks;

void digest_add(Digest *digest, const void *bytes, size_t size) {
    XXH128_hash_t pair[2] = {{digest->low, digest->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t both = XXH3_128bits(pair, sizeof pair);
    *digest = (Digest){both.low64, both.high64};
}

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text, strlen(text));
}

static ScreeResult hash_block(void *user, uint32_t index, uint32_t lane) {
    const Blocks *blocks = user;
    uint64_t offset = (uint64_t)index * BLOCK_BYTES;
    size_t size = MIN(file_reader_size(blocks->file) - offset, BLOCK_BYTES);
    uint8_t *buffer = blocks->buffers + lane * blocks->buffer_bytes;
    TRY(file_reader_read(blocks->file, offset, buffer, size));
    blocks->hashes[index] = XXH3_128bits(buffer, size);
    return SCREE_OK;
}

static ScreeResult add_blocks(Digest *digest, Jobs *jobs, Blocks *blocks) {
    uint64_t size = file_reader_size(blocks->file), count = DIVIDE_UP(size, BLOCK_BYTES);
    blocks->buffer_bytes = MIN(size, BLOCK_BYTES);
    TRY(ALLOCATE(blocks->buffers, jobs_thread_count(jobs) * blocks->buffer_bytes));
    TRY(ALLOCATE(blocks->hashes, count));
    TRY(jobs_for(jobs, (uint32_t)count, hash_block, blocks));
    digest_add(digest, blocks->hashes, count * sizeof *blocks->hashes);
    return SCREE_OK;
}

ScreeResult digest_add_file(Digest *digest, Jobs *jobs, const char *path, uint64_t *size_bytes) {
    Blocks blocks = {0};
    TRY(file_reader_open(path, &blocks.file));
    if (size_bytes)
        *size_bytes = file_reader_size(blocks.file);
    ScreeResult result = add_blocks(digest, jobs, &blocks);
    free(blocks.buffers);
    free(blocks.hashes);
    file_reader_close(blocks.file);
    return result;
}
