/* 128-bit hashes of bytes and of whole files. */
#ifndef SCREE_COOK_CACHE_DIGEST_H
#define SCREE_COOK_CACHE_DIGEST_H

#include "base/jobs.h"

/* The hash of everything that was added, in that order. Start at zero. */
typedef struct Digest {
    uint64_t low, high;
} Digest;

void digest_add(Digest *digest, const void *bytes, size_t size);
void digest_add_text(Digest *digest, const char *text);

/* Reads and hashes the file on all threads, each with one small buffer; their number does not change the result. */
ScreeResult digest_add_file(Digest *digest, Jobs *jobs, const char *path);

static inline bool digest_equal(Digest a, Digest b) {
    return a.low == b.low && a.high == b.high;
}

#endif
