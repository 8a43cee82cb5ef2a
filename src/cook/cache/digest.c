#include "cook/cache/digest.h"

#include "base/file.h"
#include "base/maths.h"
#include "base/memory.h"

#include <string.h>
#include <xxhash.h>

enum {
    BLOCK_BYTES = 128 << 10, /* still in the core's cache when it has been read */
    SPAN_BYTES = 4 << 20,    /* one job's share of a file */
};

typedef struct Spans {
    FileReader *file;
    Digest *hashes;
} Spans;

void digest_add(Digest *digest, const void *bytes, size_t size) {
    XXH128_hash_t pair[2] = {{digest->low, digest->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t both = XXH3_128bits(pair, sizeof pair);
    *digest = (Digest){both.low64, both.high64};
}

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text, strlen(text));
}

static ScreeResult hash_span(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Spans *spans = user;
    uint64_t offset = (uint64_t)index * SPAN_BYTES, end = MIN(offset + SPAN_BYTES, file_reader_size(spans->file));
    uint8_t *buffer = NULL;
    TRY(ALLOCATE(buffer, MIN(end - offset, BLOCK_BYTES)));
    ScreeResult result = SCREE_OK;
    for (; offset < end && result == SCREE_OK; offset += BLOCK_BYTES) {
        size_t size = MIN(end - offset, BLOCK_BYTES);
        result = file_reader_read(spans->file, offset, buffer, size);
        digest_add(&spans->hashes[index], buffer, size);
    }
    free(buffer);
    return result;
}

ScreeResult digest_add_file(Digest *digest, Jobs *jobs, const char *path) {
    Spans spans = {0};
    TRY(file_reader_open(path, &spans.file));
    size_t count = DIVIDE_UP(file_reader_size(spans.file), SPAN_BYTES);
    ScreeResult result = ALLOCATE(spans.hashes, count);
    if (result == SCREE_OK)
        result = jobs_for(jobs, (uint32_t)count, hash_span, &spans);
    if (result == SCREE_OK)
        digest_add(digest, spans.hashes, count * sizeof *spans.hashes);
    free(spans.hashes);
    file_reader_close(spans.file);
    return result;
}
