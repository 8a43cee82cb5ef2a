/* Compressing baked colours, and storing clusters that have them. */
#include "asset/baked_colors.h"
#include "asset/coder.h"
#include "sample.h"

enum {
    TRIANGLES = 8 /* of sample_patch(2) */
};

static uint32_t baked[PAGE_WORDS], words[PAGE_WORDS], loaded[PAGE_WORDS];
static uint16_t samples[BAKED_MAX_SAMPLES];
static Vec3 colors[BAKED_MAX_SAMPLES], decoded[BAKED_MAX_SAMPLES];

/* Raises `errors` to a random triangle's: the root mean square and the mean. Both, and `range`, are of square roots. */
static void measure_errors(Random *random, double range, float errors[2]) {
    BakedTriangle triangle = {{1 + random_below(random, 12), 9 + random_below(random, 40)}, .samples = samples};
    uint32_t count = baked_sample_count(triangle.grid);
    double lows[3];
    for (int i = 0; i < 3; i++)
        lows[i] = random_between(random, 0, 1 - range);
    for (uint32_t i = 0; i < 3 * count; i++)
        ((float *)colors)[i] = (float)pow(lows[i % 3] + random_between(random, 0, range), 2);
    baked_colors_encode(colors, &triangle);
    baked_colors_pack((BakedTriangle[]){{{2, 9}, .samples = samples}, triangle}, 2, baked);
    baked_colors_decode(baked, 2, 1, decoded);
    float sums[3] = {0}, squares = 0;
    for (uint32_t i = 0; i < 3 * count; i++) {
        float difference = sqrtf(((float *)decoded)[i]) - sqrtf(((float *)colors)[i]);
        squares += difference * difference;
        sums[i % 3] += difference;
    }
    errors[0] = fmaxf(errors[0], sqrtf(squares / (float)(3 * count)));
    for (int i = 0; i < 3 && count >= 64; i++)
        errors[1] = fmaxf(errors[1], fabsf(sums[i]) / (float)count);
}

static void errors_follow_the_range_and_cancel_in_the_mean(void **state) {
    Random random = {1};
    const double ranges[] = {0, 0.05, 0.5};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        float errors[2] = {0};
        for (int round = 0; round < 200; round++)
            measure_errors(&random, ranges[i], errors);
        assert_true(errors[0] <= 1.0 / 255 + 0.04 * ranges[i]);
        assert_true(errors[1] <= 0.2 / 255 + 0.005 * ranges[i]);
    }
}

/* Every other triangle has this grid. Its children are in its own page. */
static UnpackedCluster baked_cluster(BakedGrid grid, uint32_t flags) {
    UnpackedCluster cluster = sample_patch(2, flags | CLUSTER_HAS_BAKED_COLORS, 0);
    BakedTriangle triangles[TRIANGLES] = {0};
    Random random = {2};
    for (uint32_t i = 0; i < BAKED_MAX_SAMPLES; i++)
        samples[i] = (uint16_t)random_below(&random, 1U << BAKED_SAMPLE_BITS);
    for (uint32_t t = 1; t < TRIANGLES; t += 2)
        triangles[t] = (BakedTriangle){grid, random_u32(&random), samples + t};
    baked_colors_pack(triangles, TRIANGLES, baked);
    cluster.baked_colors = baked;
    cluster.id = 1U << CLUSTER_LEVEL_SHIFT;
    cluster.error = 1;
    cluster.child_page = 0;
    return cluster;
}

/* Stores the cluster and loads it again, with up to three bits of the coded form flipped if `random` is given. */
static ScreeResult reload(UnpackedCluster cluster, Random *random, uint32_t *word_count) {
    Spill *spill = NULL;
    AssetPage page = {0};
    assert_ok(spill_create(NULL, UINT64_MAX, &spill));
    assert_ok(asset_page_store(spill, &page, words, pack_page(&cluster, 1, words), 1));
    ByteArray coded, stored;
    assert_ok(compress_expand((Bytes){page.stored.bytes, page.stored_bytes}, PAGE_MAX_CODED_BYTES, 0, &coded));
    spill_drop(spill, &page.stored);
    spill_destroy(spill);
    for (uint32_t i = random ? 1 + random_below(random, 3) : 0; i > 0; i--)
        coded.items[random_below(random, (uint32_t)coded.count)] ^= 1 << random_below(random, 8);
    assert_ok(compress_pieces(&(Bytes){coded.items, coded.count}, 1, 0, &stored));
    page.stored = (Blob){.bytes = stored.items, .size = stored.count};
    page.stored_bytes = (uint32_t)stored.count;
    ScreeAsset asset = {.description.materials.count = 2, .meshes.count = 1, .pages = {&page, 1}, .root_page_count = 1};
    ScreeResult result = asset_page_load(&asset, 0, loaded);
    free(coded.items);
    free(stored.items);
    *word_count = page.word_count;
    return result;
}

static void loading_gives_the_stored_words(void **state) {
    const BakedGrid grids[] = {{1, 0, 0}, {1, BAKED_MAX_ASPECT, 1}, {5, 9, 2}, {BAKED_MAX_ROWS, 32, 0}};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        uint32_t word_count = 0;
        assert_ok(reload(baked_cluster(grids[i], i % 2 ? CLUSTER_HAS_UV0 | CLUSTER_HAS_COLORS : 0), NULL, &word_count));
        assert_memory_equal(loaded, words, word_count * sizeof *words);
    }
}

static void loading_refuses_what_shaders_cannot_use(void **state) {
    uint32_t word_count = 0;
    assert_fails(reload(baked_cluster((BakedGrid){2, 9, 3}, 0), NULL, &word_count), SCREE_ERROR_FORMAT, "grid");
    assert_fails(reload(baked_cluster((BakedGrid){BAKED_MAX_ROWS, 34, 0}, 0), NULL, &word_count), SCREE_ERROR_FORMAT,
                 "grid");
    UnpackedCluster leaf = baked_cluster((BakedGrid){2, 9, 0}, 0);
    leaf.id = 0;
    leaf.error = 0;
    leaf.child_page = NO_PAGE;
    assert_fails(reload(leaf, NULL, &word_count), SCREE_ERROR_FORMAT, "source triangles");
}

static void the_samples_of_altered_pages_stay_within_them(void **state) {
    Random random = {3};
    UnpackedCluster cluster = baked_cluster((BakedGrid){3, 12, 1}, 0), found;
    int outcomes[2] = {0};
    for (int round = 0; round < 1000; round++) {
        uint32_t word_count = 0;
        bool is_loaded = reload(cluster, &random, &word_count) == SCREE_OK;
        outcomes[is_loaded]++;
        if (!is_loaded)
            continue;
        cluster_unpack(loaded, 0, &found);
        for (uint32_t t = 0; t < found.triangle_count && found.baked_colors; t++) {
            uint32_t first = found.baked_colors[BAKED_HEADER_WORDS * t + 1] & BAKED_MAX_SAMPLES;
            uint32_t end = first + baked_sample_count(baked_colors_grid(found.baked_colors, t));
            assert_true(found.baked_colors + baked_word_count(found.triangle_count, end) < loaded + word_count);
        }
    }
    assert_true(outcomes[0] > 100 && outcomes[1] > 100);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_follow_the_range_and_cancel_in_the_mean),
        cmocka_unit_test(loading_gives_the_stored_words),
        cmocka_unit_test(loading_refuses_what_shaders_cannot_use),
        cmocka_unit_test(the_samples_of_altered_pages_stay_within_them),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
