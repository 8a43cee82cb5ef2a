#include "cook/batches.h"

#include <string.h>

static ScreeResult put(Arena *arena, Spill *spill, const ClusterList *lists, uint32_t list_count, ClusterBatch *out) {
    size_t word_count = 0, boundary_count = 0;
    out->box = box_empty();
    for (const ClusterList *list = lists; list < lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            word_count += list->items[i].used_words;
            boundary_count += list->items[i].boundary_count;
            out->triangle_count += list->items[i].triangle_count;
            out->box = box_union(out->box, list->items[i].box);
            out->count++;
        }
    }
    size_t outline_bytes = out->count * sizeof(CookedCluster) + boundary_count * sizeof(Vec3);
    CookedCluster *outlines = arena_allocate(arena, outline_bytes, 1), *outline = outlines;
    uint32_t *words = arena_allocate(arena, word_count, sizeof *words), *word = words;
    if (!outlines || !words)
        return SCREE_ERROR_MEMORY;
    Vec3 *boundary = (Vec3 *)(outlines + out->count);
    for (const ClusterList *list = lists; list < lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            const CookedCluster *cluster = &list->items[i];
            *outline++ = *cluster;
            memcpy(word, cluster->words, cluster->used_words * sizeof *word);
            memcpy(boundary, cluster->boundary, cluster->boundary_count * sizeof *boundary);
            word += cluster->used_words;
            boundary += cluster->boundary_count;
        }
    }
    TRY(spill_put(spill, outlines, outline_bytes, &out->outlines));
    return spill_put(spill, words, word_count * sizeof *words, &out->words);
}

ScreeResult batch_put(Spill *spill, const ClusterList *lists, uint32_t list_count, ClusterBatch *out) {
    Arena arena = {0};
    ScreeResult result = put(&arena, spill, lists, list_count, out);
    arena_free(&arena);
    return result;
}

static RankedBox box_of_batch(const void *batches, uint32_t item) {
    return (RankedBox){((const ClusterBatch *)batches)[item].box, 0};
}

ScreeResult batches_finish(Jobs *jobs, ClusterBatches *batches) {
    uint32_t kept = 0;
    for (ClusterBatch *batch = batches->items; batch < batches->items + batches->count; batch++) {
        batch->first = batches->cluster_count;
        batches->cluster_count += batch->count;
        batches->triangle_count += batch->triangle_count;
        if (batch->count)
            memmove(&batches->items[kept++], batch, sizeof *batch);
    }
    batches->count = kept;
    return bvh_build(jobs, batches->items, kept, box_of_batch, &batches->bvh);
}

ScreeResult batch_get_outlines(Arena *arena, const Spill *spill, const ClusterBatch *batch, CookedCluster **out) {
    CookedCluster *clusters = *out = arena_allocate_uncleared(arena, batch->outlines.size);
    if (!clusters)
        return SCREE_ERROR_MEMORY;
    TRY(spill_read(spill, batch->outlines, 0, clusters, batch->outlines.size));
    Vec3 *boundary = (Vec3 *)(clusters + batch->count);
    for (CookedCluster *cluster = clusters; cluster < clusters + batch->count; cluster++) {
        cluster->words = NULL;
        cluster->boundary = boundary;
        cluster->owns_blocks = false;
        cluster->child_group += batch->first_child_group;
        boundary += cluster->boundary_count;
    }
    return SCREE_OK;
}

/* Copies into `arena`; `scratch` holds the whole batch. */
static ScreeResult take_from(Arena *arena, Arena *scratch, Spill *spill, ClusterBatch *batch, const uint32_t *numbers,
                             uint32_t count, CookedCluster *out) {
    CookedCluster *all = NULL;
    TRY(batch_get_outlines(scratch, spill, batch, &all));
    uint32_t *words = arena_allocate_uncleared(scratch, batch->words.size);
    if (!words)
        return SCREE_ERROR_MEMORY;
    TRY(spill_read(spill, batch->words, 0, words, batch->words.size));
    if ((batch->taken += count) == batch->count)
        spill_drop(spill, &batch->words);
    for (uint32_t i = 0; i < batch->count; words += all[i++].used_words)
        all[i].words = words;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = all[numbers[i] - batch->first];
        out[i].words = arena_copy(arena, out[i].words, out[i].used_words * sizeof *words);
        out[i].boundary = arena_copy(arena, out[i].boundary, out[i].boundary_count * sizeof *out[i].boundary);
        if (!out[i].words || !out[i].boundary)
            return SCREE_ERROR_MEMORY;
    }
    return SCREE_OK;
}

static ClusterBatch *find_batch(const ClusterBatches *batches, uint32_t cluster) {
    uint32_t low = 0;
    for (uint32_t high = batches->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(batches->items[middle].first <= cluster ? &low : &high) = middle;
    }
    return &batches->items[low];
}

ScreeResult batches_take(Arena *arena, Spill *spill, ClusterBatches *batches, const uint32_t *numbers, uint32_t count,
                         CookedCluster *out) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        ClusterBatch *batch = find_batch(batches, numbers[first]);
        while (end < count && numbers[end] < batch->first + batch->count)
            end++;
        Arena scratch = {0};
        ScreeResult result = take_from(arena, &scratch, spill, batch, numbers + first, end - first, out + first);
        arena_free(&scratch);
        TRY(result);
    }
    return SCREE_OK;
}

void batches_free(Spill *spill, ClusterBatches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        spill_drop(spill, &batches->items[i].outlines);
        spill_drop(spill, &batches->items[i].words);
    }
    free(batches->items);
    bvh_free(&batches->bvh);
    *batches = (ClusterBatches){0};
}
