#include "render/textures/tile_residency.h"

enum {
    TAIL_PRIORITY = 31, /* above any number of mips */
    RANK_COUNT = 2 * (TAIL_PRIORITY + 1),
};

TileResidency tile_residency_init(void) {
    return (TileResidency){.newest = NO_INDEX, .oldest = NO_INDEX, .first_free = NO_INDEX, .rankings = 1};
}

void tile_residency_free(TileResidency *residency) {
    ranges_free(&residency->catalog.keys);
    tile_cells_free(&residency->cells);
    free(residency->page_table.entries);
    free(residency->index.entries);
    free(residency->records.items);
    free(residency->unsorted.items);
    free(residency->ranked.items);
    *residency = tile_residency_init();
}

/* ---- Records ---- */

static uint32_t number_of(const TileResidency *residency, const TileRecord *record) {
    return (uint32_t)(record - residency->records.items);
}

TileRecord *tile_residency_find(const TileResidency *residency, uint32_t key) {
    const uint32_t *number = key_table_find(&residency->index, key);
    return number ? &residency->records.items[*number] : NULL;
}

ScreeResult tile_residency_track(TileResidency *residency, uint32_t key, TileRecord **out) {
    Tile tile;
    *out = tile_residency_find(residency, key);
    if (*out || !texture_catalog_find(&residency->catalog, key, &tile))
        return SCREE_OK;
    size_t count = residency->index.count + (size_t)1;
    TRY(key_table_reserve(&residency->index, count));
    TRY(ARRAY_RESERVE(residency->records, count));
    TRY(ARRAY_RESERVE(residency->unsorted, count));
    TRY(ARRAY_RESERVE(residency->ranked, count));
    uint32_t number = residency->first_free;
    if (number == NO_INDEX)
        number = (uint32_t)residency->records.count++;
    else
        residency->first_free = residency->records.items[number].older;
    key_table_insert(&residency->index, key, number);
    *out = &residency->records.items[number];
    **out = (TileRecord){.tile = tile,
                         .key = key,
                         .parent_key = tile_is_tail(tile) ? 0 : tile_key(tile_parent(tile)),
                         .cell_class = (uint8_t)cell_class(tile_rect(tile)),
                         .is_pinned = tile_is_tail(tile) && tile.texture->pins_tail};
    return SCREE_OK;
}

void tile_residency_set_absent(TileResidency *residency, TileRecord *record) {
    record->state = PAGE_IS_ABSENT;
    if (record->ranked_in == residency->rankings)
        return;
    key_table_remove(&residency->index, record->key);
    *record = (TileRecord){.older = residency->first_free};
    residency->first_free = number_of(residency, record);
}

/* ---- The LRU list ---- */

static void unlist(TileResidency *residency, const TileRecord *record) {
    TileRecord *records = residency->records.items;
    *(record->newer == NO_INDEX ? &residency->newest : &records[record->newer].older) = record->older;
    *(record->older == NO_INDEX ? &residency->oldest : &records[record->older].newer) = record->newer;
}

static void list_between(TileResidency *residency, TileRecord *record, uint32_t older, uint32_t newer) {
    TileRecord *records = residency->records.items;
    record->older = older;
    record->newer = newer;
    *(newer == NO_INDEX ? &residency->newest : &records[newer].older) = number_of(residency, record);
    *(older == NO_INDEX ? &residency->oldest : &records[older].newer) = number_of(residency, record);
}

static void evict(TileResidency *residency, TileRecord *record) {
    if (!record->is_pinned)
        unlist(residency, record);
    tile_cells_release(&residency->cells, record->place);
    key_table_remove(&residency->page_table, record->key);
    tile_residency_set_absent(residency, record);
}

void tile_residency_remove(TileResidency *residency, TextureSet *set) {
    for (size_t i = 0; i < residency->records.count; i++) {
        TileRecord *record = &residency->records.items[i];
        if (!record->key || record->key - 1 - set->keys.first >= set->keys.count)
            continue;
        record->ranked_in = 0;
        if (record->state == PAGE_IS_RESIDENT)
            evict(residency, record);
        else
            tile_residency_set_absent(residency, record);
    }
    size_t kept = 0;
    for (size_t i = 0; i < residency->ranked.count; i++)
        if (residency->records.items[residency->ranked.items[i]].key)
            residency->ranked.items[kept++] = residency->ranked.items[i];
    residency->ranked.count = kept;
    texture_catalog_remove(&residency->catalog, set);
}

/* ---- Ranking ---- */

void tile_residency_begin_ranking(TileResidency *residency) {
    residency->rankings++;
    residency->unsorted.count = 0;
}

ScreeResult tile_residency_request(TileResidency *residency, uint32_t key, bool *is_new) {
    TileRecord *record = NULL;
    TRY(tile_residency_track(residency, key, &record));
    *is_new = record && record->requested_in != residency->rankings;
    if (!*is_new)
        return SCREE_OK;
    record->requested_in = residency->rankings;
    for (uint8_t priority = 0;; priority++) {
        if (record->ranked_in != residency->rankings)
            residency->unsorted.items[residency->unsorted.count++] = number_of(residency, record);
        else if (record->priority >= priority)
            return SCREE_OK;
        record->ranked_in = residency->rankings;
        record->priority = record->parent_key ? priority : TAIL_PRIORITY;
        if (!record->parent_key)
            return SCREE_OK;
        TRY(tile_residency_track(residency, record->parent_key, &record));
    }
}

/* 0 is the highest. A resident tile yields only to one of a higher priority, so a full pool does not thrash. */
static uint32_t rank_of(const TileRecord *record) {
    return 2U * (TAIL_PRIORITY - record->priority) + (record->state != PAGE_IS_RESIDENT);
}

/* A counting sort. */
static void sort_by_rank(TileResidency *residency) {
    const TileRecord *records = residency->records.items;
    const uint32_t *unsorted = residency->unsorted.items;
    uint32_t starts[RANK_COUNT + 1] = {0};
    for (size_t i = 0; i < residency->unsorted.count; i++)
        starts[rank_of(&records[unsorted[i]]) + 1]++;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        starts[rank + 1] += starts[rank];
    for (size_t i = 0; i < residency->unsorted.count; i++)
        residency->ranked.items[starts[rank_of(&records[unsorted[i]])]++] = unsorted[i];
    residency->ranked.count = residency->unsorted.count;
}

void tile_residency_end_ranking(TileResidency *residency, uint32_t max_slots) {
    for (size_t i = 0; i < residency->ranked.count; i++) {
        TileRecord *record = &residency->records.items[residency->ranked.items[i]];
        if (record->state == PAGE_IS_ABSENT)
            tile_residency_set_absent(residency, record);
    }
    sort_by_rank(residency);

    CellCounts needed = {.of_class[TAIL_CELL_CLASS] = residency->catalog.pinned_tails};
    uint32_t newer = NO_INDEX; /* the targets move to the newest end, in their order */
    for (size_t i = 0; i < residency->ranked.count; i++) {
        TileRecord *record = &residency->records.items[residency->ranked.items[i]];
        needed.of_class[record->cell_class] += !record->is_pinned;
        if (record->is_pinned || cell_counts_slots(&needed) > max_slots)
            continue;
        record->targeted_in = residency->rankings;
        if (record->state != PAGE_IS_RESIDENT)
            continue;
        unlist(residency, record);
        list_between(residency, record, newer == NO_INDEX ? residency->newest : residency->records.items[newer].older,
                     newer);
        newer = number_of(residency, record);
    }
    residency->slots_needed = cell_counts_slots(&needed);
}

bool tile_residency_is_target(const TileResidency *residency, const TileRecord *record) {
    return record->is_pinned || record->targeted_in == residency->rankings;
}

/* ---- Installing ---- */

/* When only targets are left, some slots are part full. The tiles of one are evicted, and load again into others. */
static bool make_room(TileResidency *residency) {
    TileRecord *records = residency->records.items;
    if (residency->oldest != NO_INDEX && !tile_residency_is_target(residency, &records[residency->oldest])) {
        evict(residency, &records[residency->oldest]);
        return true;
    }
    uint32_t slot = 0;
    if (!tile_cells_find_spare_slot(&residency->cells, &slot))
        return false;
    for (size_t i = 0; i < residency->records.count; i++)
        if (records[i].state == PAGE_IS_RESIDENT && place_slot(records[i].place) == slot)
            evict(residency, &records[i]);
    return true;
}

void tile_residency_install(TileResidency *residency, TileRecord *record, uint64_t frame) {
    bool is_target = tile_residency_is_target(residency, record);
    while (!tile_cells_take(&residency->cells, record->cell_class, &record->place)) {
        if (!is_target || !make_room(residency)) {
            tile_residency_set_absent(residency, record);
            return;
        }
    }
    record->state = PAGE_IS_RESIDENT;
    record->resident_since = frame;
    key_table_insert(&residency->page_table, record->key, record->place);
    if (!record->is_pinned)
        list_between(residency, record, is_target ? residency->newest : NO_INDEX,
                     is_target ? NO_INDEX : residency->oldest);
}
