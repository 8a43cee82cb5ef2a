/* Assembles tiles on the job system. They go in batches, each one frame's uploads, as starting a job for every tile
 * would take the drawing thread too long. */
#ifndef SCREE_RENDER_TEXTURES_TILE_LOADER_H
#define SCREE_RENDER_TEXTURES_TILE_LOADER_H

#include "base/jobs.h"
#include "render/textures/tile_residency.h"

enum {
    TILE_BATCH_COUNT = 4
};

typedef struct TileLoad {
    Tile tile;
    uint32_t key;
    size_t offset; /* in its batch's texels */
    ScreeResult result;
} TileLoad;

typedef struct TileBatch {
    JobLoop job;
    TexelCache *cache;
    Array(TileLoad) loads;
    Array(uint8_t) texels;
    uint32_t run_length; /* loads in one iteration of the job */
    _Atomic bool has_failure;
    DeferredError failure; /* of its first unreadable tile */
} TileBatch;

/* Set the first two fields, and leave the rest zero. */
typedef struct TileLoader {
    Jobs *jobs;
    const ScreeLogger *logger;
    TexelCache *cache;
    TileBatch batches[TILE_BATCH_COUNT];   /* batch n is at n % TILE_BATCH_COUNT */
    uint64_t uploaded, installed, started; /* counts of batches */
    DeferredError unreadable;              /* the error of the last unreadable tile */
} TileLoader;

/* Frees its memory, and leaves it as new. No batch may be loading. */
void tile_loader_free(TileLoader *loader);

/* Starts a batch of missing tiles, and installs what has finished, from frame `frame` on. With `waits`, that is every
 * batch. Otherwise it is at most one, and pinned tails that no view has requested are prefetched too. */
ScreeResult tile_loader_stream(TileLoader *loader, TileResidency *residency, bool waits, uint64_t frame);

static inline const TileBatch *tile_loader_batch(const TileLoader *loader, uint64_t number) {
    return &loader->batches[number % TILE_BATCH_COUNT];
}

/* Call it once the installed batches are on the GPU. */
void tile_loader_submitted(TileLoader *loader);

/* Drops the batches that are not installed, and forgets the asset's decoded texels. */
void tile_loader_forget(TileLoader *loader, TileResidency *residency, const ScreeAsset *asset);

/* Allows unreadable tiles to be retried. */
void tile_loader_reset_failures(TileLoader *loader, TileResidency *residency);

#endif
