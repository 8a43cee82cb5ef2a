/* Packs groups into streaming pages, coarse levels first. Each page takes neighbouring groups, and lists the pages that
 * hold their parents, which must be resident before it. */
#include "cook/pages.h"

#include <string.h>

/* A page chooses its groups among this many that are next in their level's spatial order. */
enum {
    WINDOW_GROUPS = 64
};

/* A page depends on the parents of all its groups, recursively, so a distant group costs more than the space that it
 * fills. A half-full page is closed rather than widened by more than this share of the new group's width. */
#define MAX_WIDENING 0.75F
#define LARGE_GROUP_BONUS 0.7F

typedef struct PageEntry {
    Level *level;
    const Group *group;
} PageEntry;

typedef struct PagePlan {
    uint32_t first_entry, entry_count;
    uint32_t word_count, cluster_count;
} PagePlan;

typedef struct Pager {
    Cook *cook;
    ScreeAsset *asset;
    Array(PagePlan) plans;
    Array(PageEntry) entries;
    size_t closed_count; /* of the first pages, which no group may join any more */
} Pager;

/* Groups that wait for a page, in spatial order. */
typedef struct Window {
    Group *groups[WINDOW_GROUPS];
    uint32_t count;
} Window;

static uint32_t parent_page(PageEntry entry, uint32_t parent) {
    return entry.level[1].groups[entry.level->parent_groups[entry.group->first_parent + parent]].page;
}

/* The words in the latest page, or PAGE_WORDS if there is no page that groups may join. */
static uint32_t used_words(const Pager *pager) {
    size_t count = pager->plans.count;
    return count > MAX(pager->asset->root_page_count, pager->closed_count) ? pager->plans.items[count - 1].word_count
                                                                           : PAGE_WORDS;
}

/* Returns the group that fits the latest page best, or NO_INDEX. `box` encloses that page's groups of this level. */
static uint32_t choose_group(const Pager *pager, const Window *window, Box box) {
    uint32_t used = used_words(pager);
    uint32_t best = NO_INDEX;
    float min_cost = INFINITY;
    for (uint32_t i = 0; i < window->count; i++) {
        const Group *group = window->groups[i];
        float width = box_diagonal(box_union(box, group->box));
        bool strays = used > PAGE_WORDS / 2 && width > box_diagonal(box) + MAX_WIDENING * box_diagonal(group->box);
        float cost = width * (1 - LARGE_GROUP_BONUS * (float)group->word_count / PAGE_WORDS);
        if (used + group->word_count < PAGE_WORDS && !strays && cost < min_cost) {
            min_cost = cost;
            best = i;
        }
    }
    return best;
}

static ScreeResult add_to_latest(Pager *pager, Level *level, Group *group) {
    group->page = (uint32_t)pager->plans.count - 1;
    PagePlan *plan = &pager->plans.items[group->page];
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no group is chosen while there is no page */
    group->first_in_page = plan->cluster_count;
    plan->cluster_count += group->member_count;
    plan->word_count += group->word_count;
    plan->entry_count++;
    return ARRAY_PUSH(pager->entries, (PageEntry){level, group});
}

/* Continues in the latest page, so that small levels and small meshes share pages. */
static ScreeResult place_level(Pager *pager, Level *level) {
    Window window = {0};
    Box box = level->groups[*level->order].box;
    for (size_t next = 0; next < level->group_count || window.count;) {
        while (window.count < WINDOW_GROUPS && next < level->group_count)
            window.groups[window.count++] = &level->groups[level->order[next++]];
        uint32_t chosen = choose_group(pager, &window, box);
        if (chosen == NO_INDEX) {
            TRY(ARRAY_PUSH(pager->plans, (PagePlan){.first_entry = (uint32_t)pager->entries.count}));
            box = box_empty();
            chosen = 0;
        }
        box = box_union(box, window.groups[chosen]->box);
        TRY(add_to_latest(pager, level, window.groups[chosen]));
        for (window.count--; chosen < window.count; chosen++)
            window.groups[chosen] = window.groups[chosen + 1];
    }
    return SCREE_OK;
}

/* The finest level in the root pages, which have the last one and those of a single cluster just below it. */
static size_t first_root_level(const Hierarchy *hierarchy) {
    size_t number = MAX(hierarchy->levels.count, 1) - 1;
    while (number > 0 && hierarchy->levels.items[number - 1].cluster_count == 1)
        number--;
    return number;
}

static ScreeResult place_roots(Pager *pager, Hierarchy *hierarchy) {
    for (size_t number = hierarchy->levels.count; number-- > first_root_level(hierarchy);)
        TRY(place_level(pager, &hierarchy->levels.items[number]));
    return SCREE_OK;
}

/* Places the other levels from the top down. A mesh's coarse levels never join a page that depends on another mesh's
 * pages, or drawing the last mesh would load a chain of pages through all of them. */
static ScreeResult place_mesh(Pager *pager, Hierarchy *hierarchy) {
    Level *finest = hierarchy->levels.items;
    size_t level_count = first_root_level(hierarchy);
    uint64_t word_count = 0;
    for (size_t number = 0; number < level_count; number++)
        for (uint32_t g = 0; g < finest[number].group_count; g++)
            word_count += finest[number].groups[g].word_count;
    if (word_count < PAGE_WORDS && used_words(pager) + word_count >= PAGE_WORDS)
        pager->closed_count = pager->plans.count;
    size_t end_of_one_page = pager->plans.count + (used_words(pager) == PAGE_WORDS);
    for (size_t number = level_count; number-- > 0;)
        TRY(place_level(pager, &finest[number]));
    if (pager->plans.count > end_of_one_page)
        pager->closed_count = pager->plans.count;
    return SCREE_OK;
}

/* Inserts into the latest page's list of parents, which stays ascending and without duplicates. */
static ScreeResult add_parent(ScreeAsset *asset, AssetPage *page, uint32_t parent) {
    TRY(ARRAY_RESERVE(asset->page_parents, asset->page_parents.count + 1));
    uint32_t *parents = asset->page_parents.items + page->first_parent;
    uint32_t at = 0;
    while (at < page->parent_count && parents[at] < parent)
        at++;
    if (at < page->parent_count && parents[at] == parent)
        return SCREE_OK;
    memmove(parents + at + 1, parents + at, (page->parent_count++ - at) * sizeof *parents);
    parents[at] = parent;
    asset->page_parents.count++;
    return SCREE_OK;
}

static ScreeResult add_page(const Pager *pager, uint32_t index) {
    ScreeAsset *asset = pager->asset;
    const PagePlan *plan = &pager->plans.items[index];
    TRY(ARRAY_PUSH(asset->pages, (AssetPage){.first_parent = (uint32_t)asset->page_parents.count}));
    for (size_t e = 0; e < plan->entry_count && index >= asset->root_page_count; e++) {
        PageEntry entry = pager->entries.items[plan->first_entry + e];
        for (uint32_t i = 0; i < entry.group->parent_count; i++) {
            uint32_t parent = parent_page(entry, i);
            if (parent != index)
                TRY(add_parent(asset, &asset->pages.items[index], parent));
        }
    }
    return SCREE_OK;
}

/* Where the next cluster of a page goes. */
typedef struct PageCursor {
    uint32_t *header, *data;
} PageCursor;

/* Parts the headers of a group's clusters from their data. */
static void move_group(PageEntry entry, const uint32_t *words, PageCursor *cursor) {
    for (uint32_t i = 0; i < entry.group->member_count; i++) {
        Cluster header;
        memcpy(&header, words, sizeof header);
        uint32_t data_words = (header.data & CLUSTER_DISTANCE_MASK) - CLUSTER_WORDS;
        header.data = (header.data & ~CLUSTER_DISTANCE_MASK) | (uint32_t)(cursor->data - cursor->header);
        if (header.child_page != NO_PAGE)
            header.child_page = entry.level[-1].groups[header.child_page].page;
        memcpy(cursor->header, &header, sizeof header);
        memcpy(cursor->data, words + CLUSTER_WORDS, data_words * sizeof *words);
        cursor->header += CLUSTER_WORDS;
        cursor->data += data_words;
        words += CLUSTER_WORDS + data_words;
    }
}

/* `words` has room for two pages. */
static ScreeResult store_page(const Pager *pager, uint32_t index, uint32_t *words) {
    const PagePlan *plan = &pager->plans.items[index];
    PageCursor cursor = {words, words + plan->cluster_count * CLUSTER_WORDS};
    uint32_t triangle_count = 0;
    for (size_t e = plan->first_entry; e < plan->first_entry + plan->entry_count; e++) {
        PageEntry entry = pager->entries.items[e];
        TRY(spill_read(pager->cook->scratch, entry.level->words[entry.group->region],
                       entry.group->first_word * sizeof *words, words + PAGE_WORDS,
                       entry.group->word_count * sizeof *words));
        move_group(entry, words + PAGE_WORDS, &cursor);
        triangle_count += entry.group->triangle_count;
    }
    TRY(asset_page_store(pager->asset->spill, &pager->asset->pages.items[index], words,
                         page_finish(words, plan->word_count), plan->cluster_count));
    return cook_advance(pager->cook, triangle_count);
}

static ScreeResult page_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    uint32_t *words = NULL;
    TRY(ALLOCATE(words, 2 * PAGE_WORDS));
    ScreeResult result = store_page(user, index, words);
    free(words);
    return result;
}

static ScreeResult page_all(Pager *pager, Hierarchy *hierarchies, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(place_roots(pager, &hierarchies[i]));
    pager->asset->root_page_count = (uint32_t)pager->plans.count;
    for (size_t i = 0; i < count; i++)
        TRY(place_mesh(pager, &hierarchies[i]));
    TRY(ARRAY_RESERVE(pager->asset->pages, pager->plans.count));
    for (uint32_t i = 0; i < pager->plans.count; i++)
        TRY(add_page(pager, i));
    return jobs_for(pager->cook->jobs, (uint32_t)pager->plans.count, page_job, pager);
}

ScreeResult pages_build(Cook *cook, Hierarchy *hierarchies, size_t count, ScreeAsset *asset) {
    Pager pager = {.cook = cook, .asset = asset};
    ScreeResult result = page_all(&pager, hierarchies, count);
    free(pager.entries.items);
    free(pager.plans.items);
    return result;
}
