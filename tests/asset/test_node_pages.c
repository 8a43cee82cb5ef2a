/* Hierarchies whose lower rows and page records load on demand. */
#include "asset/page_records.h"
#include "quadtree.h"
#include "support/test.h"

/* Three rows in pages at depth 5, with several nodes' children to a page. */
static const NodePaging TIGHT = {.max_page_nodes = 80};

static uint64_t read_bytes, read_count;

__typeof__(file_reader_read) __real_file_reader_read;

ScreeResult __wrap_file_reader_read(const FileReader *reader, uint64_t offset, void *bytes, size_t size) {
    read_bytes += size;
    read_count++;
    return __real_file_reader_read(reader, offset, bytes, size);
}

/* Destroys the asset. */
static TestPath save(ScreeAsset *asset) {
    TestPath path = scratch_path("quadtree.scree");
    assert_ok(scree_asset_save(asset, path.text, NULL));
    scree_asset_destroy(asset);
    return path;
}

static ScreeAsset *open_file(TestPath path) {
    ScreeAsset *asset = NULL;
    assert_ok(asset_file_open(path.text, &asset));
    return asset;
}

static void assert_same_groups(const ScreeAsset *paged, const ScreeAsset *whole) {
    for (size_t i = 0; i < whole->levels.count; i++) {
        NodeArray groups;
        NodeRow row = level_entry_row(whole, &whole->levels.items[i]);
        assert_ok(level_groups(paged, &paged->levels.items[i], NULL, &groups));
        assert_true(row.height == 0 && groups.count == row.count);
        assert_memory_equal(groups.items, &whole->nodes.items[row.first], row.count * sizeof(Node));
        free(groups.items);
    }
}

static void opening_reads_no_more_of_a_larger_file(void **state) {
    uint64_t bytes[2];
    for (uint32_t i = 0; i < 2; i++) {
        ScreeAsset *cooked = quadtree_asset(6 + 2 * i, NULL);
        ScreeAssetInfo expected = scree_asset_info(cooked);
        TestPath path = save(cooked);
        read_bytes = 0;
        ScreeAsset *asset = open_file(path);
        ScreeAssetInfo info = scree_asset_info(asset);
        bytes[i] = read_bytes;
        assert_true(info.pages == expected.pages && info.geometry_bytes == expected.geometry_bytes);
        assert_int_equal(info.clusters, ((16U << 2 * (6 + 2 * i)) - 4) / 3);
        assert_true(asset->nodes.count < 4000);
        scree_asset_destroy(asset);
    }
    assert_uint_in_range(bytes[1], 1, bytes[0] + 8192); /* for 16 times the nodes and pages */
    assert_uint_in_range(bytes[1], 1, 64 << 10);
}

static void groups_come_back_from_memory_and_from_a_file(void **state) {
    ScreeAsset *whole = quadtree_asset(5, NULL), *paged = quadtree_asset(5, &TIGHT);
    assert_int_equal(whole->page_totals.node_pages, 0);
    assert_int_equal(paged->nodes.count, paged->levels.count);
    assert_same_groups(paged, whole);
    paged = open_file(save(paged));
    assert_same_groups(paged, whole);

    TestPath again = scratch_path("again.scree");
    assert_ok(scree_asset_save(paged, again.text, NULL));
    scree_asset_destroy(paged);
    paged = open_file(again);
    assert_same_groups(paged, whole);
    scree_asset_destroy(paged);
    scree_asset_destroy(whole);
}

static void a_member_loads_only_the_pages_that_it_touches(void **state) {
    ScreeAsset *asset = open_file(save(quadtree_asset(5, &TIGHT)));
    NodeArray groups;
    read_count = 0;
    assert_ok(level_groups(asset, asset->levels.items, &(AssetMember){.low = {1, 1}, .high = {3, 1}}, &groups));
    assert_int_equal(groups.count, 2);
    assert_uint_in_range(read_count, 1, 6);
    free(groups.items);
    scree_asset_destroy(asset);
}

/* Otherwise a resident page could hide its parents' clusters while its own groups are out of reach. */
static void a_page_depends_on_every_node_page_that_names_it(void **state) {
    static Node nodes[PAGE_MAX_NODES];
    ScreeAsset *asset = open_file(save(quadtree_asset(5, &(NodePaging){.max_page_nodes = NODE_MAX_CHILDREN})));
    assert_true(asset->page_totals.node_pages > 40);
    for (uint32_t page = asset_page_count(asset); asset_is_node_page(asset, --page);) {
        assert_ok(asset_page_load(asset, page, (uint32_t *)nodes));
        for (const Node *node = nodes; node < nodes + asset_page(asset, page)->cluster_count; node++) {
            bool is_listed = node->page == page;
            for (uint32_t i = 0; i < asset_page(asset, node->page)->parent_count; i++)
                is_listed |= asset_page_parents(asset, node->page)[i] == page;
            assert_true(is_listed);
        }
    }
    scree_asset_destroy(asset);
}

static void many_large_meshes_keep_short_entry_rows(void **state) {
    ScreeAsset *asset = quadtree_unfinished(5);
    assert_true(node_paging_default(asset).max_entry_groups >= 1024);
    for (int i = 0; i < 64; i++) {
        AssetLevel finest = asset->levels.items[0];
        assert_ok(ARRAY_PUSH(asset->levels, finest));
    }
    assert_int_equal(node_paging_default(asset).max_entry_groups, NODE_MAX_CHILDREN);
    scree_asset_destroy(asset);
}

static ScreeResult list_finest_groups(TestPath path) {
    ScreeAsset *asset = open_file(path);
    NodeArray groups;
    ScreeResult result = level_groups(asset, asset->levels.items, NULL, &groups);
    free(groups.items);
    scree_asset_destroy(asset);
    return result;
}

static void damaged_records_are_reported_when_they_are_needed(void **state) {
    TestPath path = save(quadtree_asset(5, &TIGHT));
    static Container container;
    const Section *records = NULL;
    FileReader *reader = NULL;
    ByteArray file = {0};
    assert_ok(file_reader_open(path.text, &reader));
    assert_ok(container_read(reader, &container));
    assert_ok(container_find(&container, PAGE_RECORDS_SECTION, true, &records));
    assert_ok(ALLOCATE(file.items, container.file_bytes));
    assert_ok(file_reader_read(reader, 0, file.items, container.file_bytes));
    file_reader_close(reader);
    file.items[records->offset + records->size / 2] ^= 1;
    path = scratch_file("damaged.scree", file.items, container.file_bytes);
    assert_fails(list_finest_groups(path), SCREE_ERROR_FORMAT, "of the page records: it is damaged");
    assert_non_null(strstr(scree_error_message(), "damaged.scree: page "));
    free(file.items);
}

/* Changes the last group of the finest level, and saves that with correct checksums. */
#define assert_group_refused(change, text)                                                                             \
    do {                                                                                                               \
        ScreeAsset *asset = quadtree_unfinished(3);                                                                    \
        asset->nodes.items[asset->levels.items->node_count - 1].change;                                                \
        assert_ok(node_pages_build(asset, TIGHT));                                                                     \
        assert_fails(list_finest_groups(save(asset)), SCREE_ERROR_FORMAT, text);                                       \
    } while (0)

static void a_wrong_node_in_a_page_is_named(void **state) {
    assert_group_refused(low_y = -INFINITY, "impossible bounds");
    assert_group_refused(error = NAN, "impossible bounds");
    assert_group_refused(count = 33, "33 members");
    assert_group_refused(first = 13, "do not exist");
    assert_group_refused(first = UINT32_MAX, "do not exist");
    assert_group_refused(page = 1000, "do not exist");
    assert_group_refused(page = NO_PAGE, "names no page");
    assert_group_refused(page = 22, "do not form its tree"); /* its own page, which makes a cycle */
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_reads_no_more_of_a_larger_file),
        cmocka_unit_test(groups_come_back_from_memory_and_from_a_file),
        cmocka_unit_test(a_member_loads_only_the_pages_that_it_touches),
        cmocka_unit_test(a_page_depends_on_every_node_page_that_names_it),
        cmocka_unit_test(many_large_meshes_keep_short_entry_rows),
        cmocka_unit_test(damaged_records_are_reported_when_they_are_needed),
        cmocka_unit_test(a_wrong_node_in_a_page_is_named),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
