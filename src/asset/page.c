/* Stores and loads pages. Loading decodes each cluster and packs it again, so the words that reach a shader always have
 * cluster_pack's layout, even if the file is corrupt. */
#include "asset/check.h"
#include "asset/cluster_deformation.h"
#include "asset/coder.h"
#include "asset/node_pages.h"
#include "asset/page_records.h"

enum {
    /* An upper bound on a cluster's data, without baked colours. A triangle takes at most a range with its face state,
     * normal offsets, two face ids and corners. A vertex takes at most 310 bits, and its deformation. */
    CLUSTER_MAX_DATA_WORDS = 7 * CLUSTER_MAX_TRIANGLES + 10 * CLUSTER_MAX_VERTICES + DEFORMATION_MAX_WORDS
};

typedef struct Storer {
    PageEncoder encoder;
    UnpackedCluster cluster;
    uint32_t repacked[PAGE_WORDS + CLUSTER_MAX_DATA_WORDS];
} Storer;

static ScreeResult reserve_streams(PageEncoder *encoder, uint32_t baked_words) {
    for (int i = 0; i < CODER_STREAMS; i++)
        TRY(ARRAY_RESERVE(encoder->streams[i], encoder->streams[i].count + CLUSTER_MAX_SYMBOLS));
    TRY(ARRAY_RESERVE(encoder->bit_words,
                      encoder->bit_words.count + baked_words + CLUSTER_MAX_BIT_BYTES / sizeof(uint32_t)));
    encoder->bits.next = encoder->bit_words.items + encoder->bit_words.count;
    return SCREE_OK;
}

static ScreeResult encode_page(Storer *storer, const uint32_t *words, uint32_t word_count, uint32_t cluster_count) {
    PageEncoder *encoder = &storer->encoder;
    uint32_t used = cluster_count * CLUSTER_WORDS;
    for (uint32_t i = 0; i < cluster_count && used < PAGE_WORDS; i++) {
        cluster_unpack(words, i, &storer->cluster);
        uint32_t baked_words = cluster_baked_words(&storer->cluster);
        if (used + baked_words >= PAGE_WORDS)
            return FAIL(SCREE_ERROR_ARGUMENT, "a page is too small for its baked colours");
        TRY(reserve_streams(encoder, baked_words));
        cluster_encode(encoder, &storer->cluster);
        if (i + 1 == cluster_count)
            bits_flush(&encoder->bits);
        encoder->bit_words.count = (size_t)(encoder->bits.next - encoder->bit_words.items);
        used += cluster_pack(&storer->cluster, storer->repacked + (size_t)i * CLUSTER_WORDS, storer->repacked + used);
    }
    if (!cluster_count || used >= PAGE_WORDS || page_finish(storer->repacked, used) != word_count ||
        memcmp(storer->repacked, words, word_count * sizeof *words) != 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "a page is not laid out as cluster_pack and page_finish would");
    return SCREE_OK;
}

static ScreeResult compress_page(const PageEncoder *encoder, uint32_t word_count, ByteArray *stored) {
    uint32_t sizes[CODER_STREAMS];
    Bytes pieces[CODER_STREAMS + 2] = {{(const uint8_t *)sizes, sizeof sizes}};
    for (int i = 0; i < CODER_STREAMS; i++) {
        sizes[i] = (uint32_t)encoder->streams[i].count;
        pieces[i + 1] = (Bytes){encoder->streams[i].items, sizes[i]};
    }
    pieces[CODER_STREAMS + 1] =
        (Bytes){(const uint8_t *)encoder->bit_words.items, encoder->bit_words.count * sizeof(uint32_t)};
    return compress_pieces(pieces, COUNT_OF(pieces), DIVIDE_UP(word_count * sizeof(uint32_t), MAX_EXPANSION), stored);
}

ScreeResult asset_page_store(Spill *spill, AssetPage *page, const uint32_t *words, uint32_t word_count,
                             uint32_t cluster_count) {
    Storer *storer = NULL;
    TRY(ALLOCATE(storer, 1));
    ByteArray stored = {0};
    ScreeResult result = encode_page(storer, words, word_count, cluster_count);
    if (result == SCREE_OK)
        result = compress_page(&storer->encoder, word_count, &stored);
    for (int i = 0; i < CODER_STREAMS; i++)
        free(storer->encoder.streams[i].items);
    free(storer->encoder.bit_words.items);
    free(storer);
    if (result == SCREE_OK)
        result = spill_put(spill, stored.items, stored.count, &page->stored);
    if (result == SCREE_OK) {
        page->word_count = word_count;
        page->cluster_count = cluster_count;
        page->stored_bytes = (uint32_t)stored.count;
        page->checksum = bytes_checksum(stored.items, stored.count);
    }
    free(stored.items);
    return result;
}

static ScreeResult begin_decoding(ByteArray coded, PageDecoder *decoder) {
    uint32_t sizes[CODER_STREAMS];
    memcpy(sizes, coded.items, sizeof sizes);
    size_t offset = sizeof sizes;
    for (int i = 0; i < CODER_STREAMS; i++) {
        REQUIRE(offset + sizes[i] <= coded.count, "its streams claim more than it holds");
        decoder->streams[i] = coded.items + offset;
        offset += sizes[i];
        decoder->stream_ends[i] = coded.items + offset;
    }
    decoder->bits = coded.items + offset;
    decoder->bit_count = (coded.count - offset) * 8;
    return SCREE_OK;
}

static bool has_overrun(const PageDecoder *decoder) {
    bool overrun = decoder->bits_read > decoder->bit_count;
    for (int i = 0; i < CODER_STREAMS; i++)
        overrun |= decoder->streams[i] > decoder->stream_ends[i];
    return overrun;
}

static ScreeResult check_deformation(const ScreeAsset *asset, const UnpackedCluster *cluster) {
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        for (int i = 0; cluster->is_skinned && i < MESH_MAX_INFLUENCES; i++)
            REQUIRE(cluster->skins[v].joints[i] < asset->max_joint_count,
                    "a cluster has joint %u, which does not exist", cluster->skins[v].joints[i]);
        REQUIRE(!cluster->is_morphed || cluster->morph_vertices[v] < asset->max_morphed_vertices,
                "a cluster is morphed like vertex %u, which does not exist", cluster->morph_vertices[v]);
    }
    return SCREE_OK;
}

static ScreeResult check_cluster(const ScreeAsset *asset, uint32_t page, const UnpackedCluster *cluster) {
    REQUIRE(lod_is_valid(cluster->lod_sphere, cluster->error), "a cluster has an impossible sphere or error");
    bool is_leaf = cluster->id >> CLUSTER_LEVEL_SHIFT == 0;
    REQUIRE(is_leaf == (cluster->error == 0) && is_leaf == (cluster->child_page == NO_PAGE),
            "a cluster's level, error and children disagree");
    REQUIRE(!is_leaf || !(cluster->flags & CLUSTER_HAS_BAKED_COLORS),
            "a cluster of source triangles has baked colours");
    REQUIRE(is_leaf || (!asset_is_node_page(asset, cluster->child_page) &&
                        (cluster->child_page >= page || page < asset->root_page_count)),
            "a cluster's children are in a page that cannot hold them");
    uint32_t highest = 0, last_member = 0;
    for (const FaceState *face_state = cluster->face_states;
         face_state < cluster->face_states + cluster->triangle_count; face_state++) {
        highest = MAX(highest, MAX(face_state->material, face_state->back_material));
        last_member = MAX(last_member, face_state->member);
    }
    REQUIRE(last_member < asset->meshes.count, "a cluster has triangles of mesh %u, which does not exist", last_member);
    REQUIRE(highest < asset->description.materials.count, "a cluster has material %u, which does not exist", highest);
    return cluster->flags & CLUSTER_HAS_DEFORMATION ? check_deformation(asset, cluster) : SCREE_OK;
}

static ScreeResult decode_page(const ScreeAsset *asset, uint32_t index, PageDecoder *decoder, uint32_t *words) {
    const AssetPage *page = asset_page(asset, index);
    UnpackedCluster cluster;
    uint32_t used = page->cluster_count * CLUSTER_WORDS;
    for (uint32_t i = 0; i < page->cluster_count; i++) {
        TRY(cluster_decode(decoder, &cluster));
        REQUIRE(!has_overrun(decoder), "its clusters run past the end of its streams");
        TRY(check_cluster(asset, index, &cluster));
        REQUIRE(used + CLUSTER_MAX_DATA_WORDS + cluster_baked_words(&cluster) < page->word_count ||
                    used + cluster_data_words(&cluster) < page->word_count,
                "it is larger than the table of pages says");
        used += cluster_pack(&cluster, words + (size_t)i * CLUSTER_WORDS, words + used);
    }
    REQUIRE(page_finish(words, used) == page->word_count, "it is smaller than the table of pages says");
    return SCREE_OK;
}

static ScreeResult name_page(const ScreeAsset *asset, uint32_t page, ScreeResult result) {
    if (result != SCREE_OK)
        error_prefix("%s: page %u", asset_name(asset), page);
    return result;
}

ScreeResult asset_page_find(const ScreeAsset *asset, uint32_t page, const AssetPage **out) {
    TRY(name_page(asset, page, page_records_load(asset, page)));
    *out = asset_page(asset, page);
    return SCREE_OK;
}

ScreeResult asset_page_read_into(const ScreeAsset *asset, uint32_t page, uint8_t *bytes) {
    const AssetPage *entry = asset_page(asset, page);
    ScreeResult result = entry->stored.size
                             ? spill_read(asset->spill, entry->stored, 0, bytes, entry->stored_bytes)
                             : file_reader_read(asset->file, entry->file_offset, bytes, entry->stored_bytes);
    if (result == SCREE_OK && bytes_checksum(bytes, entry->stored_bytes) != entry->checksum)
        result = FAIL(SCREE_ERROR_FORMAT, "it is damaged: its checksum does not match");
    return name_page(asset, page, result);
}

ScreeResult asset_page_read(const ScreeAsset *asset, uint32_t page, uint8_t **out) {
    const AssetPage *entry = NULL;
    *out = NULL;
    TRY(asset_page_find(asset, page, &entry));
    TRY(name_page(asset, page, ALLOCATE(*out, entry->stored_bytes)));
    ScreeResult result = asset_page_read_into(asset, page, *out);
    if (result != SCREE_OK) {
        free(*out);
        *out = NULL;
    }
    return result;
}

static ScreeResult expand_clusters(const ScreeAsset *asset, uint32_t page, Bytes stored, uint32_t *words) {
    ByteArray coded = {0};
    ScreeResult result = compress_expand(stored, PAGE_MAX_CODED_BYTES, CLUSTER_MAX_BIT_BYTES, &coded);
    PageDecoder decoder = {0};
    if (result == SCREE_OK)
        result = begin_decoding(coded, &decoder);
    if (result == SCREE_OK)
        result = decode_page(asset, page, &decoder, words);
    free(decoder.baked_colors);
    free(coded.items);
    return result;
}

ScreeResult asset_page_load(const ScreeAsset *asset, uint32_t page, uint32_t *words) {
    const AssetPage *entry = NULL;
    TRY(asset_page_find(asset, page, &entry));
    uint8_t *read = NULL;
    if (!entry->stored.bytes)
        TRY(asset_page_read(asset, page, &read));
    Bytes stored = {read ? read : entry->stored.bytes, entry->stored_bytes};
    ScreeResult result = asset_is_node_page(asset, page) ? node_page_decode(asset, entry, stored, words)
                                                         : expand_clusters(asset, page, stored, words);
    free(read);
    return name_page(asset, page, result);
}
