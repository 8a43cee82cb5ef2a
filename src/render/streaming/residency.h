/* Decides which pages occupy the pool's slots. It does no loading and needs no GPU.
 *
 * Each frame's requests rank the pages, parents before children. The highest-ranked pages that fit are the target set.
 * A target page takes a free slot, or evicts the least recently requested page (LRU) that is outside the target and has
 * no resident child. The parents of a page are unknown until its block is open, and it cannot load before. */
#ifndef SCREE_RENDER_STREAMING_RESIDENCY_H
#define SCREE_RENDER_STREAMING_RESIDENCY_H

#include "render/streaming/page_numbers.h"

enum {
    FRAMES_TO_FIND_OCCLUDERS = 8, /* until then, a new view requests more than it will need */
    EXPIRY_ROUNDS = 64,           /* a view's requests expire once it misses this many frames per live view */
};

typedef enum PageState {
    PAGE_IS_ABSENT,
    PAGE_IS_LOADING,
    PAGE_IS_RESIDENT,
    PAGE_IS_UNREADABLE,
} PageState;

typedef struct PageEntry {
    PageState state;
    uint32_t slot;
    uint32_t resident_children;
    uint32_t newer, older;              /* neighbours in the LRU list, or NO_INDEX */
    uint64_t resident_since;            /* a frame number */
    uint64_t requested_in, targeted_in; /* the last rankings that reached it, and that targeted it */
    uint32_t next_parent;               /* to visit, while ranking */
    bool is_blocked;                    /* it or an ancestor is unreadable */
} PageEntry;

/* The streaming status of one frame. */
typedef struct StreamingStatus {
    bool incomplete;     /* it lacked a page that is still being streamed in */
    bool pool_too_small; /* it requested more than fits */
    bool unreadable;     /* it requested a page that cannot be read */
} StreamingStatus;

typedef struct Residency {
    PageNumbers numbers;
    uint32_t sweep_at;          /* the count of numbered pages at which unused ones are next looked for */
    Array(PageEntry) pages;     /* by number */
    Array(uint32_t) requested;  /* and their ancestors, without roots; by descending rank, and parents first */
    Array(uint32_t) target;     /* in the same order */
    Array(uint32_t) stack;      /* of the search for ancestors */
    Array(uint32_t) free_slots; /* below slot_count */
    uint32_t slot_count;        /* slots ever used */
    uint32_t slot_limit;
    uint32_t page_count, root_count;
    uint32_t newest, oldest;
    uint64_t rankings;
} Residency;

Residency residency_init(uint32_t slot_limit);
void residency_free(Residency *residency);

/* Adds an asset with pages, all absent. Fails if its roots do not fit beside the others. */
ScreeResult residency_add(Residency *residency, const ScreeAsset *asset, PagedAsset **out);
void residency_remove(Residency *residency, PagedAsset *paged);

/* page_numbers_translate, with entries for the pages that it numbers. */
ScreeResult residency_translate(Residency *residency, uint32_t page, uint32_t *words);

/* Ranks the pages by the priorities of the first `count`, and makes as many as fit the target. After a failure that is
 * none. */
ScreeResult residency_rank(Residency *residency, const uint8_t *priorities, uint32_t count);

/* The status of frame `frame`, which requested these pages. They must have been part of the last ranking. */
StreamingStatus residency_status(const Residency *residency, const uint8_t *priorities, uint32_t count, uint64_t frame);

bool residency_is_target(const Residency *residency, uint32_t page);

/* RESIDENT if all the page's parents are; else LOADING if the rest are loading; else, or if they are unknown, ABSENT.
 */
PageState residency_parents_state(const Residency *residency, uint32_t page);

/* Gives a slot to a root, or to a target page whose parents are resident, from frame `frame` on. `evicted` is the page
 * that lost it, or NO_INDEX. False if no slot is available. */
bool residency_install(Residency *residency, uint32_t page, uint64_t frame, uint32_t *evicted);

/* NULL if no page has this number. */
static inline PageBlock *residency_block(const Residency *residency, uint32_t page) {
    return page < residency->numbers.blocks.count ? residency->numbers.blocks.items[page] : NULL;
}

static inline uint32_t residency_used_slots(const Residency *residency) {
    return residency->slot_count - (uint32_t)residency->free_slots.count;
}

#endif
