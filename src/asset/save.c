#include "asset/container.h"
#include "asset/deferred.h"
#include "asset/page_data.h"
#include "asset/page_records.h"
#include "asset/sections.h"
#include "asset/tile_store.h"

#include <stdio.h>

typedef struct Saver {
    const ScreeAsset *asset;
    const ScreeCookDesc *desc;
    Container container;
    double tile_share;                   /* of the file */
    ByteArray stored[FILE_MAX_SECTIONS]; /* by place in the container */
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

static ScreeResult report_pages(const void *user, double fraction) {
    const Saver *saver = user;
    return report(saver, saver->tile_share + (1 - saver->tile_share) * fraction);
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
        archive.result = section_store(section, archive.bytes, &saver->stored[saver->container.section_count - 1]);
    free(archive.bytes.items);
    return archive.result;
}

/* Adds the sections that load on first use, or the others. */
static ScreeResult store_sections(Saver *saver, bool deferred) {
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++) {
        if (section_is_deferred(section_kind(i)) != deferred)
            continue;
        TRY(report(saver, 0));
        TRY(store_section(saver, i));
    }
    return SCREE_OK;
}

/* What opening reads comes first, so that a reader with slow requests can fetch it at once. */
static ScreeResult write_asset(Saver *saver, FileWriter *writer) {
    const ScreeAsset *asset = saver->asset;
    Container *container = &saver->container;
    TRY(asset_load_all(asset));
    TRY(page_records_load_all(asset));
    TRY(store_sections(saver, false));
    Section *page_records = add_section(container, PAGE_RECORDS_SECTION, SECTION_REQUIRED, 0);
    TRY(store_sections(saver, true));
    uint32_t first_data = container->section_count;
    if (asset->textures.tile_count) {
        add_section(container, TILE_INDEX_SECTION, SECTION_REQUIRED, 0)->size = tile_index_bytes(&asset->textures);
        add_section(container, TILE_DATA_SECTION, SECTION_REQUIRED, 0)->size = asset->textures.data_bytes;
    }
    Section *page_data = add_section(container, PAGE_DATA_SECTION, SECTION_REQUIRED, 0);
    page_records_plan(asset, page_records, page_data);

    TRY(container_write(container, writer));
    for (uint32_t i = 0; i < first_data; i++) {
        if (&container->sections[i] == page_records)
            TRY(page_records_write(asset, page_records, writer));
        else
            TRY(file_writer_append(writer, saver->stored[i].items, saver->stored[i].count));
    }
    saver->tile_share = (double)asset->textures.data_bytes / (double)container->file_bytes;
    TRY(asset_tiles_write(asset, writer, report_tiles, saver));
    TRY(page_data_write(asset, writer, saver->desc, (SaveProgress){report_pages, saver}));
    return report(saver, 1);
}

ScreeResult scree_asset_save(const ScreeAsset *asset, const char *path, const ScreeCookDesc *desc) {
    if (!asset || !path)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_save needs an asset and a path");
    TRY(CHECK_RESERVED(desc));
    Saver saver = {.asset = asset, .desc = desc, .container.version = FILE_VERSION};
    FileWriter *writer = NULL;
    ScreeResult result = file_writer_open(path, &writer);
    if (result == SCREE_OK)
        result = file_writer_close(writer, write_asset(&saver, writer));
    for (uint32_t i = 0; i < saver.container.section_count; i++)
        free(saver.stored[i].items);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}
