/* Decides which tiles occupy the pool. It does no loading and needs no GPU.
 *
 * A ranking takes the requested tiles and all their ancestors. A tile's priority is the number of mips between it and
 * the finest request below it, so a pool that is too small blurs the whole image evenly. The highest-ranked tiles that
 * fit are the target set. A target tile takes a free cell, or evicts the least recently requested tiles (LRU). */
#ifndef SCREE_RENDER_TEXTURES_TILE_RESIDENCY_H
#define SCREE_RENDER_TEXTURES_TILE_RESIDENCY_H

#include "render/streaming/residency.h"
#include "render/textures/key_table.h"
#include "render/textures/virtual_texture.h"

/* Only a tile that is ranked, loading, resident or unreadable has a record. */
typedef struct TileRecord {
    Tile tile;
    uint32_t key;        /* 0 if the record is free */
    uint32_t parent_key; /* 0 for a tail */
    uint32_t place;
    uint32_t newer, older; /* neighbours in the LRU list, or NO_INDEX; `older` also links the free records */
    PageState state;
    uint64_t resident_since;                       /* a frame number */
    uint64_t requested_in, ranked_in, targeted_in; /* the last ranking in which it was each of these */
    uint8_t priority, cell_class;
    bool is_pinned; /* always a target, and outside the LRU list */
} TileRecord;

typedef struct TileResidency {
    TextureCatalog catalog;
    TileCells cells;
    KeyTable page_table; /* the places of resident tiles */
    KeyTable index;      /* the numbers of records */
    Array(TileRecord) records;
    Array(uint32_t) unsorted; /* the records of the ranking in progress */
    Array(uint32_t) ranked;   /* those of the last ranking, highest first */
    uint32_t slots_needed;    /* by all of those, and by the pinned tails */
    uint32_t newest, oldest, first_free;
    uint64_t rankings;
} TileResidency;

TileResidency tile_residency_init(void);
/* Remove every set first. */
void tile_residency_free(TileResidency *residency);

/* Forgets the set's tiles, and removes it from the catalog. None may be loading. */
void tile_residency_remove(TileResidency *residency, TextureSet *set);

/* NULL if the tile has no record. A pointer lasts until the next record is made. */
TileRecord *tile_residency_find(const TileResidency *residency, uint32_t key);
/* Makes an absent record if there is none. `out` is NULL if no tile has the key. */
ScreeResult tile_residency_track(TileResidency *residency, uint32_t key, TileRecord **out);

/* A ranking is begun, given its requests, and ended, even after a failure. `is_new` tells that the key is a tile's,
 * and that this ranking had no request for it yet. */
void tile_residency_begin_ranking(TileResidency *residency);
ScreeResult tile_residency_request(TileResidency *residency, uint32_t key, bool *is_new);
void tile_residency_end_ranking(TileResidency *residency, uint32_t max_slots);

bool tile_residency_is_target(const TileResidency *residency, const TileRecord *record);

/* Gives a loading tile a cell, from frame `frame` on, or else makes it absent. The page table must have room. */
void tile_residency_install(TileResidency *residency, TileRecord *record, uint64_t frame);

/* For a tile that is not resident. It may free the record. */
void tile_residency_set_absent(TileResidency *residency, TileRecord *record);

#endif
