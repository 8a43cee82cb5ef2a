/* Files that are cut, altered, newer, or wrong in content under correct checksums. */
#include "asset/container.h"
#include "asset/deferred.h"
#include "asset/migrate.h"
#include "asset/page_records.h"
#include "asset/sections.h"
#include "asset/tile_codec.h"
#include "asset/tile_store.h"
#include "sample.h"

#define BAD_NAME "bad.scree"

static ScreeResult load_grid(void *asset, uint32_t texture, uint32_t number) {
    static uint8_t texels[TILE_TEXEL_BYTES];
    TileGrid grid = texture_grid(&((ScreeAsset *)asset)->textures.list.items[texture], number);
    for (uint32_t i = 0; i < grid.columns * grid.rows; i++)
        TRY(asset_tile_load(asset, (TileAddress){texture, number, i % grid.columns, i / grid.columns}, texels));
    return SCREE_OK;
}

/* Opens the file and loads every section, page and tile. */
static ScreeResult use_file(TestPath path) {
    static uint32_t words[PAGE_WORDS];
    ScreeAsset *asset = NULL;
    ScreeResult result = asset_file_open(path.text, &asset);
    assert_true(!asset == (result != SCREE_OK));
    if (asset)
        result = asset_load_all(asset);
    for (uint32_t i = 0; asset && i < asset_page_count(asset) && result == SCREE_OK; i++)
        result = asset_page_load(asset, i, words);
    if (asset && result == SCREE_OK)
        result = texture_table_visit(&asset->textures, load_grid, asset);
    if (asset && result == SCREE_OK) {
        result = migrate_read_images(asset, &asset->description.arena);
        if (result != SCREE_OK)
            error_prefix("%s", path.text);
    }
    scree_asset_destroy(asset);
    return result;
}

static TestPath save_sample(void) {
    ScreeAsset *asset = sample_asset(3);
    assert_ok(scree_asset_save(asset, scratch_path("sample.scree").text, NULL));
    scree_asset_destroy(asset);
    return scratch_path("sample.scree");
}

static ByteArray read_sample(void) {
    MappedFile file;
    ByteArray copy = {0};
    assert_ok(file_map(save_sample().text, &file));
    assert_ok(ALLOCATE(copy.items, file.size + 1));
    memcpy(copy.items, file.bytes, file.size);
    copy.count = file.size;
    file_unmap(&file);
    return copy;
}

static void every_cut_is_refused(void **state) {
    ByteArray file = read_sample();
    for (size_t size = 0; size < file.count; size++)
        assert_fails(use_file(scratch_file(BAD_NAME, file.items, size)), SCREE_ERROR_FORMAT,
                     size == 0  ? BAD_NAME ": the file is empty"
                     : size < 8 ? BAD_NAME ": not a .scree file"
                                : BAD_NAME ": the file is cut short");
    assert_fails(use_file(scratch_file(BAD_NAME, file.items, file.count + 1)), SCREE_ERROR_FORMAT, "too long");
    free(file.items);
}

static void every_altered_byte_is_noticed(void **state) {
    ByteArray file = read_sample();
    for (size_t i = 0; i < file.count; i++) {
        file.items[i] ^= 1 << i % 8;
        ScreeResult result = use_file(scratch_file(BAD_NAME, file.items, file.count));
        assert_fails(result, i >= 8 && i < 12 ? SCREE_ERROR_UNSUPPORTED : SCREE_ERROR_FORMAT, BAD_NAME ": ");
        file.items[i] ^= 1 << i % 8;
    }
    free(file.items);
}

static void a_newer_version_is_named(void **state) {
    ByteArray file = read_sample();
    file.items[8] = 77;
    assert_fails(use_file(scratch_file(BAD_NAME, file.items, file.count)), SCREE_ERROR_UNSUPPORTED, "version 77");
    free(file.items);
}

/* The sample file in pieces, to be changed and written again with correct checksums. */
typedef struct Pieces {
    Container container;
    ByteArray contents[FILE_MAX_SECTIONS];
} Pieces;

/* The page records and the page data have no stride, and are taken as they are stored. */
static Pieces *read_pieces(TestPath path) {
    Pieces *pieces = calloc(1, sizeof *pieces);
    FileReader *reader = NULL;
    assert_ok(file_reader_open(path.text, &reader));
    assert_ok(container_read(reader, &pieces->container));
    for (uint32_t i = 0; i < pieces->container.section_count; i++) {
        const Section *section = &pieces->container.sections[i];
        ByteArray *content = &pieces->contents[i];
        if (section->stride) {
            assert_ok(section_load(section, reader, content));
            continue;
        }
        assert_ok(ALLOCATE(content->items, content->count = section->size));
        assert_ok(file_reader_read(reader, section->offset, content->items, section->size));
    }
    file_reader_close(reader);
    return pieces;
}

static int take_apart(void **state) {
    *state = read_pieces(save_sample());
    return 0;
}

static int take_apart_version_2(void **state) {
    *state = read_pieces(source_path("tests/asset/version2.scree"));
    return 0;
}

static int free_pieces(void **state) {
    Pieces *pieces = *state;
    for (size_t i = 0; i < COUNT_OF(pieces->contents); i++)
        free(pieces->contents[i].items);
    free(pieces);
    return 0;
}

/* The sample has one block of page records. */
static void seal_records(const Section *section, ByteArray block) {
    size_t size = block.count - sizeof(uint64_t);
    memcpy(block.items + size, &(uint64_t){bytes_checksum(block.items, size) + section->checksum}, sizeof(uint64_t));
}

static ScreeResult use_pieces(Pieces *pieces) {
    Container *container = &pieces->container;
    ByteArray stored[FILE_MAX_SECTIONS] = {0};
    for (uint32_t i = 0; i < container->section_count; i++) {
        Section *section = &container->sections[i];
        section->stride = MIN(section->stride, 1);
        if (section->stride)
            assert_ok(section_store(section, pieces->contents[i], &stored[i]));
        else if (strcmp(section->name, PAGE_RECORDS_SECTION) == 0)
            seal_records(section, pieces->contents[i]);
    }
    FileWriter *writer = NULL;
    assert_ok(file_writer_open(scratch_path(BAD_NAME).text, &writer));
    assert_ok(container_write(container, writer));
    for (uint32_t i = 0; i < container->section_count; i++) {
        const ByteArray *bytes = stored[i].items ? &stored[i] : &pieces->contents[i];
        assert_ok(file_writer_append(writer, bytes->items, container->sections[i].size));
        free(stored[i].items);
    }
    assert_ok(file_writer_close(writer, SCREE_OK));
    return use_file(scratch_path(BAD_NAME));
}

static void unknown_sections_are_skipped_unless_required(void **state) {
    Pieces *pieces = *state;
    assert_ok(ALLOCATE(pieces->contents[pieces->container.section_count].items, 10));
    Section *section = &pieces->container.sections[pieces->container.section_count++];
    *section = (Section){.name = "hair\n", .size = 10};
    assert_ok(use_pieces(pieces));
    section->flags = SECTION_REQUIRED;
    assert_fails(use_pieces(pieces), SCREE_ERROR_UNSUPPORTED, "needs section 'hair?'");
    *section = (Section){.name = "lights"};
    assert_fails(use_pieces(pieces), SCREE_ERROR_FORMAT, "'lights' appears twice");
    pieces->container.sections[0] = (Section){.name = "other"};
    assert_fails(use_pieces(pieces), SCREE_ERROR_FORMAT, "'general' is missing");
}

static void huge_counts_are_refused_before_allocating(void **state) {
    Pieces *pieces = *state;
    for (uint32_t i = 1; strcmp(pieces->container.sections[i].name, "surfaces") != 0;
         i++) { /* these begin with a count */
        uint32_t count = 0;
        memcpy(&count, pieces->contents[i].items, 4);
        memset(pieces->contents[i].items, 0xFF, 4);
        assert_fails(use_pieces(pieces), SCREE_ERROR_FORMAT, "claims more than it holds");
        assert_non_null(strstr(scree_error_message(), pieces->container.sections[i].name));
        memcpy(pieces->contents[i].items, &count, 4);
    }
}

static void data_that_expands_too_far_is_refused(void **state) {
    static const uint8_t zeros[1 << 20];
    ByteArray stored;
    assert_ok(compress_pieces(&(Bytes){zeros, sizeof zeros}, 1, 0, &stored));
    Section section = {.stride = 1, .size = stored.count, .checksum = bytes_checksum(stored.items, stored.count)};
    FileReader *reader = NULL;
    assert_ok(file_reader_open(scratch_file(BAD_NAME, stored.items, stored.count).text, &reader));
    assert_fails(section_load(&section, reader, &(ByteArray){0}), SCREE_ERROR_FORMAT, "claim to hold more");
    file_reader_close(reader);
    free(stored.items);
}

/* Returns how many changes made a number that is not finite. Under the sanitizers, this also shows that no change makes
 * the reader overrun or leak. */
static int change_every_word(Pieces *pieces, ByteArray content) {
    int not_finite = 0;
    for (uint8_t *word = content.items; word + 4 <= content.items + content.count; word += 4) {
        uint32_t original = 0;
        memcpy(&original, word, 4);
        const uint32_t changes[] = {original + 1, original - 1, 0, 0x7FFFFFFF};
        for (size_t k = 0; k < COUNT_OF(changes); k++) {
            memcpy(word, &changes[k], 4);
            ScreeResult result = use_pieces(pieces);
            if (result != SCREE_OK)
                assert_fails(result, SCREE_ERROR_FORMAT, BAD_NAME ": ");
            not_finite += result != SCREE_OK && strstr(scree_error_message(), "not finite");
        }
        memcpy(word, &original, 4);
    }
    return not_finite;
}

static void any_changed_word_is_accepted_or_named(void **state) {
    Pieces *pieces = *state;
    int not_finite = 0;
    for (uint32_t i = 0; i < pieces->container.section_count; i++)
        if (pieces->container.sections[i].stride ||
            strcmp(pieces->container.sections[i].name, PAGE_RECORDS_SECTION) == 0)
            not_finite += change_every_word(pieces, pieces->contents[i]);
    assert_true(not_finite > 300);
}

static void any_changed_word_of_an_old_table_of_pages_is_accepted_or_named(void **state) {
    Pieces *pieces = *state;
    assert_ok(use_pieces(pieces));
    for (int i = 0; i < 2; i++) {
        const Section *section = NULL;
        assert_ok(container_find(&pieces->container, i ? "pages" : "page parents", true, &section));
        change_every_word(pieces, pieces->contents[section - pieces->container.sections]);
    }
}

static ScreeResult use_asset(ScreeAsset *asset) {
    assert_ok(scree_asset_save(asset, scratch_path(BAD_NAME).text, NULL));
    scree_asset_destroy(asset);
    return use_file(scratch_path(BAD_NAME));
}

/* Saves the sample asset with one member changed. */
#define assert_refused_in(version, change, text)                                                                       \
    do {                                                                                                               \
        ScreeAsset *asset = sample_asset(version);                                                                     \
        asset->change;                                                                                                 \
        assert_fails(use_asset(asset), SCREE_ERROR_FORMAT, text);                                                      \
    } while (0)
#define assert_refused(change, text) assert_refused_in(1, change, text)

static void a_wrong_member_is_named(void **state) {
    assert_refused_in(2, members.items[0].mesh = 0, "member 0 is out of order");
    assert_refused_in(2, members.items[1].mesh = 3, "member 1 is out of order");
    assert_refused_in(2, members.items[1].mesh = 5, "member 1 is out of order");
    assert_refused_in(2, members.items[1].joined = 6, "member 1 is out of order");
    assert_refused_in(2, members.items[1].from_joined.rows[0][0] = 0, "impossible bounds or axes");
    assert_refused_in(2, description.instances.items[4].mesh = 5, "instance 4 has a mesh");
}

static void a_wrong_description_is_named(void **state) {
    assert_refused_in(3, textures.materials.items[1].of_map[2] = 2, "material 1 has a texture");
    assert_refused(description.nodes.items[1].parent = 1, "node 1 does not come after");
    assert_refused(description.nodes.items[1].weight_count = 1, "wrong width");
    assert_refused(description.nodes.items[1].scale[0] = 1e308, "beyond the range");
    assert_refused(description.instances.items[1].mesh = 3, "instance 1 has a mesh");
    assert_refused(description.instances.items[1].node = 2, "instance 1 has a mesh");
    assert_refused(description.instances.items[1].skin = 1, "instance 1 has a mesh");
    assert_refused(description.instances.items[2].node = 0, "weight for each morph");
    assert_refused(description.skins.items[0].joint_count = 1, "too few joints");
    assert_refused(description.nodes.count = 1, "skin 0 has a joint");
    assert_refused(description.cameras.items[0].node = 2, "camera 0");
    assert_refused(description.lights.items[0].node = 2, "light 0");
}

/* Returns the new count. */
static uint32_t drop_morphs(PlainMesh *mesh) {
    plain_mesh_free(&(PlainMesh){.morph_count = mesh->morph_count, .morphs = mesh->morphs});
    mesh->morphs = NULL;
    return 0;
}

static void a_wrong_mesh_is_named(void **state) {
    assert_refused_in(4, meshes.items[1].plain.morph_count = drop_morphs(&asset->meshes.items[1].plain),
                      "morphed like vertex 0, which does not exist");
    assert_refused(meshes.items[0].source_triangle_count = (1U << 30) + 1, "than face ids can number");
    assert_refused(meshes.items[0].grid_step = 3, "no power of two");
    assert_refused(meshes.items[0].bounds.max.y = -9, "empty bounds");
    assert_refused(meshes.items[0].level_count = 3, "too many levels");
    assert_refused(meshes.items[0].level_count = 1, "root group");
    assert_refused(meshes.items[0].level_count = 0, "do not account");
    assert_refused(meshes.items[1].plain.indices[5] = 3, "vertex that does not exist");
    assert_refused(meshes.items[1].plain.parts[1].material = 2, "material that does not exist");
    assert_refused(meshes.items[1].plain.parts[1].first_triangle = 0, "out of order");
    assert_refused(meshes.items[1].plain.parts[1].triangle_count = 2, "do not cover");
}

static void a_wrong_hierarchy_is_named(void **state) {
    assert_refused(levels.items[0].height = 99, "too deep");
    assert_refused(levels.items[0].height = 2, "wrong kind");
    assert_refused(levels.items[0].node_count = 4, "outside its tree");
    assert_refused(levels.items[1].root_node = UINT32_MAX, "outside their table");
    assert_refused(levels.items[0].cluster_count = 5, "do not fit");
    assert_refused_in(3, levels.items[0].height = 4, "too many rows in pages");
    assert_refused_in(3, levels.items[0].height = 0, "wrong kind");
    assert_refused_in(3, nodes.items[0].first = 1, "do not exist");
    assert_refused(nodes.items[0].first = 0, "out of place");
    assert_refused(nodes.items[0].count = 33, "33 members");
    assert_refused(nodes.items[1].page = 3, "clusters that do not exist");
    assert_refused(nodes.items[1].first = UINT32_MAX, "clusters that do not exist");
    assert_refused(nodes.items[2].lod_sphere[3] = -1, "impossible bounds");
    assert_refused(nodes.items[3].page = 1, "root page");
    assert_refused(nodes.items[3].error = 5, "root group");
}

static void a_wrong_table_of_pages_is_named(void **state) {
    assert_refused(pages.items[1].word_count = PAGE_WORDS + 4, "impossible sizes");
    assert_refused(pages.items[1].word_count -= 4, "page 1: it is larger");
    assert_refused(pages.items[1].word_count += 4, "page 1: it is smaller");
    assert_refused(page_parents.items[0] = 1, "after its parents");
    assert_refused_in(3, page_parents.items[1] = 4, "after its parents");
    assert_refused_in(3, pages.items[3].word_count += 4, "impossible sizes");
    assert_refused_in(3, page_totals.words = UINT64_MAX, "too small for its count");
    assert_refused_in(3, page_totals.words = 0, "do not account");
    assert_refused(root_page_count = 2, "lack parents");
    assert_refused(root_page_count = 4, "more root pages");
}

#define WITH_PIECES(test) cmocka_unit_test_setup_teardown(test, take_apart, free_pieces)
#define WITH_OLD_PIECES(test) cmocka_unit_test_setup_teardown(test, take_apart_version_2, free_pieces)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(every_altered_byte_is_noticed),
        cmocka_unit_test(a_newer_version_is_named),
        WITH_PIECES(unknown_sections_are_skipped_unless_required),
        WITH_OLD_PIECES(huge_counts_are_refused_before_allocating),
        cmocka_unit_test(data_that_expands_too_far_is_refused),
        WITH_PIECES(any_changed_word_is_accepted_or_named),
        WITH_OLD_PIECES(any_changed_word_of_an_old_table_of_pages_is_accepted_or_named),
        cmocka_unit_test(a_wrong_description_is_named),
        cmocka_unit_test(a_wrong_mesh_is_named),
        cmocka_unit_test(a_wrong_member_is_named),
        cmocka_unit_test(a_wrong_hierarchy_is_named),
        cmocka_unit_test(a_wrong_table_of_pages_is_named),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
