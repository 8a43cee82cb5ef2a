#include "render/streaming/residency.h"

#include "render/core/layout.h"

/* Hysteresis: a page evicts a resident one only if it fixes a clearly larger error, so camera jitter evicts nothing. */
enum {
    RESIDENT_BONUS = PRIORITY_STEPS / 2,
    RANK_COUNT = MAX_PRIORITY + RESIDENT_BONUS + 1,
    SWEEP_SLACK = 16 * BLOCK_PAGES,
};

typedef struct Parents {
    const uint32_t *in_asset;
    uint32_t count;
    const PagedAsset *paged;
} Parents;

/* None while they are unknown. */
static Parents parents_of(const Residency *residency, uint32_t page) {
    const PageBlock *block = residency->numbers.blocks.items[page];
    if (!block->is_open)
        return (Parents){0};
    const ScreeAsset *asset = block->owner->asset;
    uint32_t number = page_in_asset(block, page);
    return (Parents){asset_page_parents(asset, number), asset_page(asset, number)->parent_count, block->owner};
}

static PageEntry *parent_entry(const Residency *residency, Parents parents, uint32_t index) {
    return &residency->pages.items[page_number(parents.paged, parents.in_asset[index])];
}

static bool is_root(const Residency *residency, uint32_t page) {
    const PageBlock *block = residency->numbers.blocks.items[page];
    return page_in_asset(block, page) < block->owner->asset->root_page_count;
}

/* Makes entries for new numbers. A number that is used again finds its entry absent. */
static ScreeResult cover_numbers(Residency *residency) {
    size_t count = residency->numbers.blocks.count;
    TRY(ARRAY_RESERVE(residency->pages, count));
    TRY(ARRAY_RESERVE(residency->free_slots, count));
    while (residency->pages.count < count)
        residency->pages.items[residency->pages.count++] = (PageEntry){0};
    return SCREE_OK;
}

Residency residency_init(uint32_t slot_limit) {
    return (Residency){.slot_limit = slot_limit, .newest = NO_INDEX, .oldest = NO_INDEX, .rankings = 1};
}

void residency_free(Residency *residency) {
    page_numbers_free(&residency->numbers);
    free(residency->pages.items);
    free(residency->stack.items);
    free(residency->requested.items);
    free(residency->target.items);
    free(residency->free_slots.items);
}

/* ---- The LRU list of resident pages, without roots ---- */

static void unlink_page(Residency *residency, uint32_t page) {
    PageEntry *pages = residency->pages.items, *entry = &pages[page];
    *(entry->newer == NO_INDEX ? &residency->newest : &pages[entry->newer].older) = entry->older;
    *(entry->older == NO_INDEX ? &residency->oldest : &pages[entry->older].newer) = entry->newer;
}

static void link_as_newest(Residency *residency, uint32_t page) {
    PageEntry *pages = residency->pages.items;
    pages[page].newer = NO_INDEX;
    pages[page].older = residency->newest;
    *(residency->newest == NO_INDEX ? &residency->oldest : &pages[residency->newest].newer) = page;
    residency->newest = page;
}

static void evict(Residency *residency, uint32_t page) {
    Parents parents = parents_of(residency, page);
    for (uint32_t i = 0; i < parents.count; i++)
        parent_entry(residency, parents, i)->resident_children--;
    if (!is_root(residency, page))
        unlink_page(residency, page);
    residency->pages.items[page].state = PAGE_IS_ABSENT;
    residency->free_slots.items[residency->free_slots.count++] = residency->pages.items[page].slot;
}

static uint32_t find_victim(const Residency *residency, bool spare_target) {
    uint32_t page = residency->oldest;
    while (page != NO_INDEX &&
           (residency->pages.items[page].resident_children || (spare_target && residency_is_target(residency, page))))
        page = residency->pages.items[page].newer;
    return page;
}

bool residency_install(Residency *residency, uint32_t page, uint64_t frame, uint32_t *evicted) {
    *evicted = NO_INDEX;
    if (residency_used_slots(residency) == residency->slot_limit) {
        *evicted = find_victim(residency, !is_root(residency, page));
        if (*evicted == NO_INDEX)
            return false;
        evict(residency, *evicted);
    }
    PageEntry *entry = &residency->pages.items[page];
    entry->slot = residency->free_slots.count ? residency->free_slots.items[--residency->free_slots.count]
                                              : residency->slot_count++;
    entry->state = PAGE_IS_RESIDENT;
    entry->resident_since = frame;
    Parents parents = parents_of(residency, page);
    for (uint32_t i = 0; i < parents.count; i++)
        parent_entry(residency, parents, i)->resident_children++;
    if (!is_root(residency, page))
        link_as_newest(residency, page);
    return true;
}

/* ---- Assets ---- */

ScreeResult residency_add(Residency *residency, const ScreeAsset *asset, PagedAsset **out) {
    const double MIB_PER_PAGE = PAGE_WORDS * sizeof(uint32_t) / (1024.0 * 1024.0);
    uint64_t roots = (uint64_t)residency->root_count + asset->root_page_count;
    if (roots > residency->slot_limit)
        return FAIL(SCREE_ERROR_LIMIT, "the coarsest geometry needs %.4g MiB, and the pool can hold %.4g",
                    (double)roots * MIB_PER_PAGE, residency->slot_limit * MIB_PER_PAGE);
    PagedAsset *paged = NULL;
    TRY(page_numbers_add(&residency->numbers, asset, &paged));
    ScreeResult result = cover_numbers(residency);
    if (result != SCREE_OK) {
        page_numbers_remove(&residency->numbers, paged);
        return result;
    }
    residency->page_count += asset_page_count(asset);
    residency->root_count = (uint32_t)roots;
    *out = paged;
    return SCREE_OK;
}

void residency_remove(Residency *residency, PagedAsset *paged) {
    for (int is_clearing = 0; is_clearing < 2; is_clearing++) { /* evicting a page still touches its parents */
        for (uint32_t i = 0; i < asset_block_count(paged->asset); i++) {
            Range numbers = paged->blocks[i] ? paged->blocks[i]->numbers : (Range){0};
            for (size_t page = numbers.first; page < MIN(numbers.first + numbers.count, residency->pages.count);
                 page++) {
                if (is_clearing)
                    residency->pages.items[page] = (PageEntry){0};
                else if (residency->pages.items[page].state == PAGE_IS_RESIDENT)
                    evict(residency, (uint32_t)page);
            }
        }
    }
    residency->page_count -= asset_page_count(paged->asset);
    residency->root_count -= paged->asset->root_page_count;
    residency->requested.count = residency->target.count = 0; /* until the next ranking */
    page_numbers_remove(&residency->numbers, paged);
}

ScreeResult residency_translate(Residency *residency, uint32_t page, uint32_t *words) {
    TRY(page_numbers_translate(&residency->numbers, page, words));
    return cover_numbers(residency);
}

/* ---- Ranking ---- */

/* Frees the numbers that no page in use needs, whenever their count has doubled. Feedback that is still on its way may
 * then name another page, which at worst loads for nothing. It cannot hide a missing one: the frame also requested the
 * node page that named it, which has been evicted since. */
static void sweep_numbers(Residency *residency) {
    if (residency->numbers.used_count < residency->sweep_at)
        return;
    for (uint32_t page = 0; page < residency->numbers.blocks.count; page++) {
        PageBlock *block = residency->numbers.blocks.items[page];
        const PageEntry *entry = &residency->pages.items[page];
        if (block && (entry->state != PAGE_IS_ABSENT || entry->requested_in == residency->rankings))
            block->used |= (PageMask)1 << (page - block->numbers.first);
    }
    page_numbers_sweep(&residency->numbers);
    residency->sweep_at = 2 * residency->numbers.used_count + SWEEP_SLACK;
}

static uint32_t own_rank(const Residency *residency, const uint8_t *priorities, uint32_t page) {
    if (!priorities[page] || !residency->numbers.blocks.items[page] || is_root(residency, page))
        return 0;
    return priorities[page] + (residency->pages.items[page].state == PAGE_IS_RESIDENT ? RESIDENT_BONUS : 0U);
}

/* A counting sort of the pages that have a priority, by descending rank. */
static ScreeResult sort_into_target(Residency *residency, const uint8_t *priorities, uint32_t count) {
    uint32_t ends[RANK_COUNT] = {0};
    residency->stack.count = 0;
    for (uint32_t page = count; page-- > 0;) {
        uint32_t rank = own_rank(residency, priorities, page);
        if (rank) {
            ends[rank]++;
            TRY(ARRAY_PUSH(residency->stack, page));
        }
    }
    for (int rank = RANK_COUNT - 2; rank >= 0; rank--)
        ends[rank] += ends[rank + 1];
    TRY(ARRAY_RESERVE(residency->target, residency->stack.count));
    for (size_t i = 0; i < residency->stack.count; i++) {
        uint32_t page = residency->stack.items[i];
        residency->target.items[--ends[own_rank(residency, priorities, page)]] = page;
    }
    residency->target.count = residency->stack.count;
    residency->stack.count = 0;
    return SCREE_OK;
}

static ScreeResult reach_page(Residency *residency, uint32_t page) {
    if (residency->pages.items[page].requested_in == residency->rankings || is_root(residency, page))
        return SCREE_OK;
    PageBlock *block = residency->numbers.blocks.items[page];
    if (!block->is_open) {
        TRY(page_numbers_open(&residency->numbers, block));
        TRY(cover_numbers(residency));
    }
    residency->pages.items[page].requested_in = residency->rankings;
    residency->pages.items[page].next_parent = 0;
    return ARRAY_PUSH(residency->stack, page);
}

/* A depth-first search that lists the page after those of its ancestors that are not listed yet. They so take the rank
 * of their highest descendant. */
static ScreeResult request_with_ancestors(Residency *residency, uint32_t first) {
    TRY(reach_page(residency, first));
    while (residency->stack.count) {
        uint32_t page = residency->stack.items[residency->stack.count - 1];
        Parents parents = parents_of(residency, page);
        size_t depth = residency->stack.count;
        while (residency->stack.count == depth && residency->pages.items[page].next_parent < parents.count)
            TRY(reach_page(residency,
                           page_number(parents.paged, parents.in_asset[residency->pages.items[page].next_parent++])));
        if (residency->stack.count == depth) {
            residency->stack.count--;
            TRY(ARRAY_PUSH(residency->requested, page));
        }
    }
    return SCREE_OK;
}

static ScreeResult gather_requested(Residency *residency, const uint8_t *priorities, uint32_t count) {
    TRY(cover_numbers(residency));
    sweep_numbers(residency);
    residency->rankings++;
    residency->requested.count = 0;
    TRY(sort_into_target(residency, priorities, MIN(count, (uint32_t)residency->numbers.blocks.count)));
    for (size_t i = 0; i < residency->target.count; i++)
        TRY(request_with_ancestors(residency, residency->target.items[i]));
    return ARRAY_RESERVE(residency->target, residency->requested.count);
}

static bool is_blocked(const Residency *residency, uint32_t page) {
    bool blocked = residency->pages.items[page].state == PAGE_IS_UNREADABLE;
    Parents parents = parents_of(residency, page);
    for (uint32_t i = 0; i < parents.count; i++)
        blocked |= parent_entry(residency, parents, i)->is_blocked;
    return blocked;
}

static void choose_target(Residency *residency) {
    size_t kept = 0, capacity = residency->slot_limit - residency->root_count;
    for (size_t i = 0; i < residency->requested.count; i++) {
        uint32_t page = residency->requested.items[i];
        PageEntry *entry = &residency->pages.items[page];
        entry->is_blocked = entry->state != PAGE_IS_RESIDENT && is_blocked(residency, page);
        if (!entry->is_blocked && kept < capacity) {
            entry->targeted_in = residency->rankings;
            residency->target.items[kept++] = page;
        }
    }
    residency->target.count = kept;
}

ScreeResult residency_rank(Residency *residency, const uint8_t *priorities, uint32_t count) {
    ScreeResult result = gather_requested(residency, priorities, count);
    if (result != SCREE_OK)
        residency->requested.count = 0;
    for (size_t i = residency->requested.count; i-- > 0;) {
        uint32_t page = residency->requested.items[i];
        if (residency->pages.items[page].state == PAGE_IS_RESIDENT) {
            unlink_page(residency, page);
            link_as_newest(residency, page);
        }
    }
    choose_target(residency);
    return result;
}

static bool arrived_after(const PageEntry *entry, uint64_t frame) {
    return entry->state != PAGE_IS_RESIDENT || entry->resident_since > frame;
}

StreamingStatus residency_status(const Residency *residency, const uint8_t *priorities, uint32_t count,
                                 uint64_t frame) {
    StreamingStatus status = {0};
    bool target_is_incomplete = false;
    for (size_t i = 0; i < residency->requested.count; i++) {
        uint32_t page = residency->requested.items[i];
        const PageEntry *entry = &residency->pages.items[page];
        bool is_own = page < count && priorities[page], is_target = residency_is_target(residency, page);
        bool is_late = is_target && arrived_after(entry, frame);
        target_is_incomplete |= is_late;
        status.incomplete |= is_own && is_late;
        status.unreadable |= is_own && entry->is_blocked;
        status.pool_too_small |= is_own && !is_target && !entry->is_blocked;
    }
    /* Ancestors replace the pages that cannot be loaded, and may still be loading themselves. */
    status.incomplete |= (status.pool_too_small || status.unreadable) && target_is_incomplete;
    return status;
}

bool residency_is_target(const Residency *residency, uint32_t page) {
    return residency->pages.items[page].targeted_in == residency->rankings;
}

PageState residency_parents_state(const Residency *residency, uint32_t page) {
    PageState state = residency->numbers.blocks.items[page]->is_open ? PAGE_IS_RESIDENT : PAGE_IS_ABSENT;
    Parents parents = parents_of(residency, page);
    for (uint32_t i = 0; i < parents.count; i++) {
        PageState parent = parent_entry(residency, parents, i)->state;
        if (parent == PAGE_IS_LOADING)
            state = PAGE_IS_LOADING;
        else if (parent != PAGE_IS_RESIDENT)
            return PAGE_IS_ABSENT;
    }
    return state;
}
