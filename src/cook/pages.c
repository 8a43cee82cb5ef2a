#include "cook/pages.h"

#include <string.h>

/* A group goes into the first of this many latest pages that has room. More would fill pages better, but with groups
 * from further apart. */
enum {
    OPEN_PAGES = 4
};

typedef struct PageEntry {
    Level *level;
    uint32_t level_number;
    const Group *group;
} PageEntry;

typedef struct PagePlan {
    Array(PageEntry) entries;
    uint32_t word_count, cluster_count;
} PagePlan;

typedef struct Pager {
    Cook *cook;
    ScreeAsset *asset;
    Array(PagePlan) plans;
} Pager;

static uint32_t parent_page(PageEntry entry, uint32_t parent) {
    const Level *above = entry.level + 1;
    return above->groups.items[above->clusters.items[entry.group->first_parent + parent].group].page;
}

static ScreeResult place_group(Pager *pager, Level *level, uint32_t level_number, Group *group) {
    PageEntry entry = {level, level_number, group};
    uint32_t count = (uint32_t)pager->plans.count;
    uint32_t page = MAX(pager->asset->root_page_count, count - MIN(count, OPEN_PAGES));
    for (uint32_t i = 0; i < group->parent_count; i++)
        page = MAX(page, parent_page(entry, i));
    while (page < count && pager->plans.items[page].word_count + group->word_count >= PAGE_WORDS)
        page++;
    if (page >= count)
        TRY(ARRAY_PUSH(pager->plans, (PagePlan){0}));
    PagePlan *plan = &pager->plans.items[page];
    group->page = page;
    group->first_in_page = plan->cluster_count;
    plan->cluster_count += group->member_count;
    plan->word_count += group->word_count;
    return ARRAY_PUSH(plan->entries, entry);
}

/* Places a mesh's groups from the top down: those of its root pages, or all the others. */
static ScreeResult place_mesh(Pager *pager, Hierarchy *hierarchy, bool roots) {
    uint32_t level_count = (uint32_t)hierarchy->levels.count;
    bool in_root = true;
    for (uint32_t number = level_count; number-- > 0;) {
        Level *level = &hierarchy->levels.items[number];
        in_root = in_root && (number + 1 == level_count || level->clusters.count == 1);
        for (size_t g = 0; g < level->groups.count && in_root == roots; g++)
            TRY(place_group(pager, level, number, &level->groups.items[g]));
    }
    return SCREE_OK;
}

/* Keeps the list of the latest page ascending, and without repeats. */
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
    for (size_t e = 0; e < plan->entries.count && index >= asset->root_page_count; e++) {
        for (uint32_t i = 0; i < plan->entries.items[e].group->parent_count; i++) {
            uint32_t parent = parent_page(plan->entries.items[e], i);
            if (parent != index)
                TRY(add_parent(asset, &asset->pages.items[index], parent));
        }
    }
    return SCREE_OK;
}

/* Moves a cluster into a page, and returns the word after its data. */
static uint32_t *move_cluster(PageEntry entry, uint32_t member, uint32_t *header, uint32_t *data) {
    CookedCluster *cluster = &entry.level->clusters.items[entry.level->members[member]];
    Cluster packed;
    memcpy(&packed, cluster->words, sizeof packed);
    packed.data = (packed.data & ~CLUSTER_DISTANCE_MASK) | (uint32_t)(data - header);
    memcpy(packed.lod_sphere, &cluster->lod.sphere, sizeof packed.lod_sphere);
    packed.error = cluster->lod.error;
    packed.child_page = entry.level_number ? entry.level[-1].groups.items[cluster->child_group].page : NO_PAGE;
    packed.id = entry.level_number << CLUSTER_LEVEL_SHIFT | member;
    memcpy(header, &packed, sizeof packed);

    uint32_t data_words = cluster->word_count - CLUSTER_WORDS;
    memcpy(data, cluster->words + CLUSTER_WORDS, data_words * sizeof *data);
    free(cluster->words);
    cluster->words = NULL;
    return data + data_words;
}

static ScreeResult store_page(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Pager *pager = user;
    const PagePlan *plan = &pager->plans.items[index];
    uint32_t *words = NULL;
    TRY(ALLOCATE(words, PAGE_WORDS));
    uint32_t *header = words;
    uint32_t *data = words + plan->cluster_count * CLUSTER_WORDS;
    uint32_t triangle_count = 0;
    for (size_t e = 0; e < plan->entries.count; e++) {
        PageEntry entry = plan->entries.items[e];
        for (uint32_t i = 0; i < entry.group->member_count; i++, header += CLUSTER_WORDS) {
            uint32_t member = entry.group->first_member + i;
            triangle_count += entry.level->clusters.items[entry.level->members[member]].triangle_count;
            data = move_cluster(entry, member, header, data);
        }
    }
    ScreeResult result = asset_page_store(&pager->asset->pages.items[index], words,
                                          page_finish(words, plan->word_count), plan->cluster_count);
    free(words);
    return result == SCREE_OK ? cook_advance(pager->cook, triangle_count) : result;
}

static ScreeResult page_all(Pager *pager, Hierarchy *hierarchies, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(place_mesh(pager, &hierarchies[i], true));
    pager->asset->root_page_count = (uint32_t)pager->plans.count;
    for (size_t i = 0; i < count; i++)
        TRY(place_mesh(pager, &hierarchies[i], false));
    for (uint32_t i = 0; i < pager->plans.count; i++)
        TRY(add_page(pager, i));
    return jobs_for(pager->cook->jobs, (uint32_t)pager->plans.count, store_page, pager);
}

ScreeResult pages_build(Cook *cook, Hierarchy *hierarchies, size_t count, ScreeAsset *asset) {
    Pager pager = {.cook = cook, .asset = asset};
    ScreeResult result = page_all(&pager, hierarchies, count);
    for (size_t i = 0; i < pager.plans.count; i++)
        free(pager.plans.items[i].entries.items);
    free(pager.plans.items);
    return result;
}
