#include "asset/container.h"
#include "asset/deferred.h"
#include "asset/sections.h"
#include "asset/tile_store.h"

#include <stdio.h>

enum {
    PAGES_PER_REPORT = 64
};

typedef struct Saver {
    const ScreeAsset *asset;
    const ScreeCookDesc *desc;
    Container container;
    double tile_share; /* of the file */
    ByteArray stored[SECTION_KIND_COUNT];
} Saver;

static ScreeResult report(const Saver *saver, double fraction) {
    const ScreeCookDesc *desc = saver->desc;
    if (desc && desc->progress.report && !desc->progress.report(desc->progress.user, fraction))
        return FAIL(SCREE_ERROR_CANCELLED, "saving was cancelled");
    return SCREE_OK;
}

static ScreeResult report_tiles(const void *user, double fraction) {
    const Saver *saver = user;
    return report(saver, fraction * saver->tile_share);
}

static Section *add_section(Container *container, const char *name, uint32_t flags, uint32_t stride) {
    Section *section = &container->sections[container->section_count++];
    *section = (Section){.flags = flags, .stride = stride};
    snprintf(section->name, sizeof section->name, "%s", name);
    return section;
}

static ScreeResult store_section(Saver *saver, uint32_t index) {
    const SectionKind *kind = section_kind(index);
    uint32_t flags = index < REQUIRED_SECTION_COUNT ? SECTION_REQUIRED : 0;
    Section *section = add_section(&saver->container, kind->name, flags, kind->stride);
    Archive archive = {0};
    kind->transfer(&archive, (ScreeAsset *)saver->asset);
    if (archive_ok(&archive))
        archive.result = section_store(section, archive.bytes, &saver->stored[index]);
    free(archive.bytes.items);
    return archive.result;
}

static ScreeResult write_page(const ScreeAsset *asset, uint32_t index, FileWriter *writer) {
    const AssetPage *page = &asset->pages.items[index];
    if (page->stored.bytes)
        return file_writer_append(writer, page->stored.bytes, page->stored_bytes);
    uint8_t *stored = NULL;
    TRY(asset_page_read(asset, index, &stored));
    ScreeResult result = file_writer_append(writer, stored, page->stored_bytes);
    free(stored);
    return result;
}

static ScreeResult write_asset(Saver *saver, FileWriter *writer) {
    const ScreeAsset *asset = saver->asset;
    TRY(asset_load_all(asset));
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++) {
        TRY(report(saver, 0));
        TRY(store_section(saver, i));
    }
    if (asset->textures.tile_count) {
        add_section(&saver->container, TILE_INDEX_SECTION, SECTION_REQUIRED, 0)->size =
            tile_index_bytes(&asset->textures);
        add_section(&saver->container, TILE_DATA_SECTION, SECTION_REQUIRED, 0)->size = asset->textures.data_bytes;
    }
    Section *page_data = add_section(&saver->container, PAGE_DATA_SECTION, SECTION_REQUIRED, 0);
    for (size_t i = 0; i < asset->pages.count; i++)
        page_data->size += asset->pages.items[i].stored_bytes;

    TRY(container_write(&saver->container, writer));
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++)
        TRY(file_writer_append(writer, saver->stored[i].items, saver->stored[i].count));
    saver->tile_share = (double)asset->textures.data_bytes / (double)saver->container.file_bytes;
    TRY(asset_tiles_write(asset, writer, report_tiles, saver));
    for (uint32_t i = 0; i < asset->pages.count; i++) {
        if (i % PAGES_PER_REPORT == 0)
            TRY(report(saver, saver->tile_share + (1 - saver->tile_share) * i / (double)asset->pages.count));
        TRY(write_page(asset, i, writer));
    }
    return report(saver, 1);
}

ScreeResult scree_asset_save(const ScreeAsset *asset, const char *path, const ScreeCookDesc *desc) {
    if (!asset || !path)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_save needs an asset and a path");
    TRY(CHECK_RESERVED(desc));
    Saver saver = {.asset = asset, .desc = desc};
    FileWriter *writer = NULL;
    ScreeResult result = file_writer_open(path, &writer);
    if (result == SCREE_OK)
        result = file_writer_close(writer, write_asset(&saver, writer));
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++)
        free(saver.stored[i].items);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}
