/* A least-recently-used cache, split into shards with a lock each. Tiles are decoded outside the lock, so two threads
 * that miss the same tile at once both decode it. */
#include "asset/texture.h"

#include "asset/tile_codec.h"
#include "asset/tile_store.h"
#include "base/thread.h"

#include <string.h>

enum {
    MAX_SHARDS = 32,
    MIN_SHARD_BYTES = 16 * TILE_TEXEL_BYTES,
    BUCKET_COUNT = 512, /* in a shard */
};

typedef struct CachedTile {
    const ScreeAsset *asset;
    uint32_t number;
    uint32_t bytes; /* of this whole block */
    struct CachedTile *next_in_bucket, *newer, *older;
    uint8_t texels[];
} CachedTile;

typedef struct Shard {
    Lock *lock;
    uint64_t bytes;
    CachedTile *newest, *oldest;
    CachedTile *buckets[BUCKET_COUNT];
} Shard;

struct TexelCache {
    uint64_t shard_limit_bytes;
    uint32_t shard_count;
    Shard *shards;
};

static ScreeResult create_shards(TexelCache *cache, uint64_t limit_bytes) {
    uint32_t count = (uint32_t)CLAMP(limit_bytes / MIN_SHARD_BYTES, 1, MAX_SHARDS);
    cache->shard_limit_bytes = limit_bytes / count;
    TRY(ALLOCATE(cache->shards, count));
    for (; cache->shard_count < count; cache->shard_count++)
        TRY(lock_create(&cache->shards[cache->shard_count].lock));
    return SCREE_OK;
}

ScreeResult texel_cache_create(uint64_t limit_bytes, TexelCache **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = create_shards(*out, limit_bytes);
    if (result != SCREE_OK) {
        texel_cache_destroy(*out);
        *out = NULL;
    }
    return result;
}

void texel_cache_destroy(TexelCache *cache) {
    if (!cache)
        return;
    for (uint32_t i = 0; i < cache->shard_count; i++) {
        for (CachedTile *tile = cache->shards[i].oldest, *newer = NULL; tile; tile = newer) {
            newer = tile->newer;
            free(tile);
        }
        lock_destroy(cache->shards[i].lock);
    }
    free(cache->shards);
    free(cache);
}

/* Fibonacci hashing. */
static uint32_t hash_tile(const ScreeAsset *asset, uint32_t number) {
    return (uint32_t)(((uintptr_t)asset + number) * 0x9E3779B97F4A7C15ULL >> 32);
}

/* The link that points to the tile, or the empty one at the end of its bucket. */
static CachedTile **find_link(Shard *shard, const ScreeAsset *asset, uint32_t number) {
    CachedTile **link = &shard->buckets[hash_tile(asset, number) % BUCKET_COUNT];
    while (*link && ((*link)->asset != asset || (*link)->number != number))
        link = &(*link)->next_in_bucket;
    return link;
}

static void unlist(Shard *shard, const CachedTile *tile) {
    *(tile->newer ? &tile->newer->older : &shard->newest) = tile->older;
    *(tile->older ? &tile->older->newer : &shard->oldest) = tile->newer;
}

static void list_as_newest(Shard *shard, CachedTile *tile) {
    tile->newer = NULL;
    tile->older = shard->newest;
    *(shard->newest ? &shard->newest->newer : &shard->oldest) = tile;
    shard->newest = tile;
}

static void evict(Shard *shard, CachedTile *tile) {
    *find_link(shard, tile->asset, tile->number) = tile->next_in_bucket;
    unlist(shard, tile);
    shard->bytes -= tile->bytes;
    free(tile);
}

void texel_cache_forget(TexelCache *cache, const ScreeAsset *asset) {
    for (Shard *shard = cache->shards; shard < cache->shards + cache->shard_count; shard++) {
        lock_acquire(shard->lock);
        for (CachedTile *tile = shard->oldest, *newer = NULL; tile; tile = newer) {
            newer = tile->newer;
            if (tile->asset == asset)
                evict(shard, tile);
        }
        lock_release(shard->lock);
    }
}

/* Takes ownership of the tile. */
static void insert(Shard *shard, uint64_t limit_bytes, CachedTile *tile) {
    lock_acquire(shard->lock);
    bool is_kept = tile->bytes <= limit_bytes && !*find_link(shard, tile->asset, tile->number);
    if (is_kept) {
        for (CachedTile *old = shard->oldest, *newer = NULL; old && shard->bytes + tile->bytes > limit_bytes;
             old = newer) {
            newer = old->newer;
            evict(shard, old);
        }
        *find_link(shard, tile->asset, tile->number) = tile;
        list_as_newest(shard, tile);
        shard->bytes += tile->bytes;
    }
    lock_release(shard->lock);
    if (!is_kept)
        free(tile);
}

/* A rectangle within one tile, and where it goes. */
typedef struct TilePart {
    TileAddress tile;
    uint32_t x, y;
    Texels to;
} TilePart;

static void copy_part(const CachedTile *tile, size_t tile_width, const TilePart *part) {
    for (size_t y = 0; y < part->to.height; y++)
        memcpy(part->to.rgba + y * part->to.row_bytes, tile->texels + ((part->y + y) * tile_width + part->x) * 4,
               (size_t)part->to.width * 4);
}

static ScreeResult read_part(TexelCache *cache, const ScreeAsset *asset, const TileGrid *grid, const TilePart *part) {
    TileAddress address = part->tile;
    uint32_t number = asset->textures.list.items[address.texture].first_tiles[address.grid] +
                      address.row * grid->columns + address.column;
    uint32_t width = tile_extent(grid->width, address.column), height = tile_extent(grid->height, address.row);
    Shard *shard = &cache->shards[(uint64_t)hash_tile(asset, number) * cache->shard_count >> 32];
    lock_acquire(shard->lock);
    CachedTile *tile = *find_link(shard, asset, number);
    if (tile) {
        unlist(shard, tile);
        list_as_newest(shard, tile);
        copy_part(tile, width, part);
    }
    lock_release(shard->lock);
    if (tile)
        return SCREE_OK;

    uint32_t bytes = (uint32_t)sizeof *tile + width * height * 4;
    tile = memory_allocate(bytes, 1);
    ScreeResult result = tile ? asset_tile_load(asset, address, tile->texels) : SCREE_ERROR_MEMORY;
    if (result != SCREE_OK) {
        free(tile);
        return result;
    }
    tile->asset = asset;
    tile->number = number;
    tile->bytes = bytes;
    copy_part(tile, width, part);
    insert(shard, cache->shard_limit_bytes, tile);
    return SCREE_OK;
}

static bool lies_in(const AssetTexture *texture, TexelRect rect) {
    return rect.mip < texture_mip_count(texture) &&
           (uint64_t)rect.x + rect.width <= texture_mip_size(texture->width, rect.mip) &&
           (uint64_t)rect.y + rect.height <= texture_mip_size(texture->height, rect.mip);
}

ScreeResult texel_cache_read(TexelCache *cache, const ScreeAsset *asset, uint32_t texture, TexelRect rect,
                             uint8_t *texels, size_t row_bytes) {
    if (texture >= asset->textures.list.count || !lies_in(&asset->textures.list.items[texture], rect))
        return FAIL(SCREE_ERROR_ARGUMENT, "the rectangle lies outside mip %u of texture %u", rect.mip, texture);
    const AssetTexture *found = &asset->textures.list.items[texture];
    TilePart part = {.tile = {texture, MIN(rect.mip, texture_tail(found))}, .to.row_bytes = row_bytes};
    TileGrid grid = texture_grid(found, part.tile.grid);
    uint32_t top = rect.y + texture_mip_top(found, rect.mip);
    for (uint32_t y = 0; y < rect.height; y += part.to.height) {
        part.tile.row = (top + y) / STORED_TILE_SIZE;
        part.y = (top + y) % STORED_TILE_SIZE;
        part.to.height = MIN(rect.height - y, STORED_TILE_SIZE - part.y);
        for (uint32_t x = 0; x < rect.width; x += part.to.width) {
            part.tile.column = (rect.x + x) / STORED_TILE_SIZE;
            part.x = (rect.x + x) % STORED_TILE_SIZE;
            part.to.width = MIN(rect.width - x, STORED_TILE_SIZE - part.x);
            part.to.rgba = texels + y * row_bytes + (size_t)x * 4;
            TRY(read_part(cache, asset, &grid, &part));
        }
    }
    return SCREE_OK;
}

bool asset_texture_is_opaque(const ScreeAsset *asset, uint32_t texture) {
    uint8_t texels[2 << 2 * TAIL_MAX_MIPS][4];
    TileAddress tail = {.texture = texture, .grid = texture_tail(&asset->textures.list.items[texture])};
    TileGrid grid = texture_grid(&asset->textures.list.items[texture], tail.grid);
    bool is_opaque = asset_tile_load(asset, tail, *texels) == SCREE_OK;
    for (uint32_t i = 0; is_opaque && i < grid.width * grid.height; i++)
        is_opaque = texels[i][3] == UINT8_MAX;
    return is_opaque;
}
