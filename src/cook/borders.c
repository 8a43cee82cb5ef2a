#include "cook/borders.h"

#include "cook/deformation/mesh_borders.h"
#include "cook/hash.h"

enum {
    MAX_NEIGHBOUR_CLUSTERS = 1 << 16 /* a region that overlaps more is in a tangle, and locks all its boundaries */
};

/* A hash table. A slot's high bits are from a position's hash, and its low bits are the owner: a group + 1, or
 * SEVERAL_GROUPS. */
#define OWNER_MASK UINT64_C(0xFFFF)
#define SEVERAL_GROUPS OWNER_MASK

static uint64_t key_of(Vec3 position) {
    return hash_mix(hash_corner(position)) & ~OWNER_MASK;
}

/* Returns the slot that has the key, or the empty one where it belongs. */
static uint64_t *find_slot(const Borders *borders, uint64_t key) {
    size_t slot = (size_t)((key >> 32) * borders->slot_count >> 32);
    while (borders->slots[slot] && (borders->slots[slot] & ~OWNER_MASK) != key)
        slot = slot + 1 == borders->slot_count ? 0 : slot + 1;
    return &borders->slots[slot];
}

static void claim(const Borders *borders, Vec3 position, uint64_t owner) {
    uint64_t key = key_of(position), *slot = find_slot(borders, key);
    *slot = key | (!*slot || *slot == (key | owner) ? owner : SEVERAL_GROUPS);
}

void borders_claim(const Borders *borders, Vec3 position, uint32_t owner) {
    claim(borders, position, owner % (SEVERAL_GROUPS - 1) + 1);
}

static void claim_boundary(const Borders *borders, const CookedCluster *cluster, uint64_t owner) {
    for (uint32_t v = 0; v < cluster->boundary_count; v++)
        claim(borders, cluster->boundary[v], owner);
}

static ScreeResult share_with_batch(Arena *arena, const Spill *spill, const ClusterBatch *batch, const Region *region,
                                    Box box, const Borders *borders) {
    CookedCluster *clusters = NULL;
    TRY(batch_get_outlines(arena, spill, batch, &clusters));
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!boxes_touch(clusters[i].box, box) || region_has(region, batch->first + i))
            continue;
        for (uint32_t v = 0; v < clusters[i].boundary_count; v++) {
            uint64_t *slot = find_slot(borders, key_of(clusters[i].boundary[v]));
            *slot |= *slot ? SEVERAL_GROUPS : 0;
        }
    }
    return SCREE_OK;
}

static bool is_in_tangle(const ClusterBatches *level, Box box) {
    size_t count = 0;
    BvhQuery query = bvh_query(&level->bvh, box, 0);
    for (uint32_t batch = 0; count <= MAX_NEIGHBOUR_CLUSTERS && bvh_query_next(&query, &batch);)
        count += level->items[batch].count;
    return count > MAX_NEIGHBOUR_CLUSTERS;
}

ScreeResult borders_find(Arena *arena, const Spill *spill, const ClusterBatches *level, const Region *region,
                         const uint32_t *members, const GroupList *groups, Borders *out) {
    size_t boundary_count = 0;
    Box box = box_empty();
    for (uint32_t i = 0; i < region->count; i++) {
        boundary_count += region->clusters[i].boundary_count;
        box = box_union(box, region->clusters[i].box);
    }
    out->slot_count = 3 * boundary_count + 1; /* sparse, as most lookups of neighbours miss */
    TRY(ARENA_ALLOCATE(arena, out->slots, out->slot_count));
    bool locks_all = is_in_tangle(level, box);
    for (size_t g = 0; g < groups->count; g++)
        for (uint32_t i = 0; i < groups->items[g].member_count; i++)
            claim_boundary(out, &region->clusters[members[groups->items[g].first_member + i]],
                           locks_all ? SEVERAL_GROUPS : g + 1);
    if (locks_all || region->count == level->cluster_count)
        return SCREE_OK;
    BvhQuery query = bvh_query(&level->bvh, box, 0);
    for (uint32_t batch = 0; bvh_query_next(&query, &batch);) {
        Arena own = {0};
        ScreeResult result = share_with_batch(&own, spill, &level->items[batch], region, box, out);
        arena_free(&own);
        TRY(result);
    }
    return SCREE_OK;
}

bool borders_are_shared(const Borders *borders, Vec3 position) {
    return borders->slots && (*find_slot(borders, key_of(position)) & OWNER_MASK) == SEVERAL_GROUPS;
}

bool borders_contain(const Borders *borders, Vec3 position) {
    return borders_are_shared(borders, position) ||
           (borders->deformed && mesh_borders_contain(borders->deformed, position));
}
