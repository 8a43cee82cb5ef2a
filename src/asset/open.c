#include "asset/check.h"
#include "asset/container.h"
#include "asset/deferred.h"
#include "asset/migrate.h"
#include "asset/page_records.h"
#include "asset/sections.h"
#include "asset/tile_store.h"

#include <string.h>

static bool is_known(const Section *section) {
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++)
        if (strcmp(section->name, section_kind(i)->name) == 0)
            return true;
    static const char *const raw_names[] = {PAGE_RECORDS_SECTION, PAGE_DATA_SECTION, TILE_INDEX_SECTION,
                                            TILE_DATA_SECTION};
    for (size_t i = 0; i < COUNT_OF(raw_names); i++)
        if (strcmp(section->name, raw_names[i]) == 0)
            return true;
    return migrate_knows(section->name);
}

static ScreeResult read_section(const Container *container, uint32_t index, ScreeAsset *asset) {
    const SectionKind *kind = section_kind(index);
    const Section *section = NULL;
    TRY(container_find(container, kind->name, index < migrate_required_count(container->version), &section));
    if (!section)
        return SCREE_OK;
    bool is_deferred = false;
    TRY(asset_defer(asset, kind, section, &is_deferred));
    return is_deferred ? SCREE_OK : section_read(kind, section, &asset->description.arena, asset);
}

static ScreeResult locate_pages(const Container *container, ScreeAsset *asset) {
    const Section *data = NULL, *records = NULL;
    TRY(container_find(container, PAGE_DATA_SECTION, true, &data));
    if (container->version <= 2)
        return migrate_read_pages(container, data, asset);
    TRY(container_find(container, PAGE_RECORDS_SECTION, true, &records));
    return page_records_open(asset, records, data);
}

static ScreeResult locate_tiles(const Container *container, ScreeAsset *asset) {
    const Section *index = NULL, *data = NULL;
    TRY(container_find(container, TILE_INDEX_SECTION, false, &index));
    TRY(container_find(container, TILE_DATA_SECTION, false, &data));
    return tiles_locate(asset, index, data);
}

static ScreeResult read_asset(const char *path, ScreeAsset *asset) {
    asset->path = arena_string(&asset->description.arena, path);
    if (!asset->path)
        return SCREE_ERROR_MEMORY;
    Container container;
    TRY(container_read(asset->file, &container));
    for (uint32_t i = 0; i < container.section_count; i++) {
        const Section *section = &container.sections[i];
        if ((section->flags & SECTION_REQUIRED) && !is_known(section))
            return FAIL(SCREE_ERROR_UNSUPPORTED, "the file needs section '%s', which only a newer Scree reads",
                        section->name);
    }
    for (uint32_t i = 0; i < SECTION_KIND_COUNT; i++)
        TRY(read_section(&container, i, asset));
    TRY(locate_pages(&container, asset));
    TRY(locate_tiles(&container, asset));
    TRY(asset_check(asset));
    TRY(asset_summarize(asset));
    asset->summary.file_bytes = container.file_bytes;
    return SCREE_OK;
}

ScreeResult asset_reader_open(const char *path, FileReader *reader, ScreeAsset **out) {
    ScreeResult result = ALLOCATE(*out, 1);
    if (result == SCREE_OK) {
        (*out)->file = reader;
        result = read_asset(path, *out);
    } else {
        file_reader_close(reader);
    }
    if (result != SCREE_OK) {
        scree_asset_destroy(*out);
        *out = NULL;
        error_prefix("%s", path);
    }
    return result;
}

ScreeResult asset_file_open(const char *path, ScreeAsset **out) {
    FileReader *reader = NULL;
    *out = NULL;
    ScreeResult result = file_reader_open(path, &reader);
    return result == SCREE_OK ? asset_reader_open(path, reader, out)
                              : FAIL(result, "%s: %s", path, scree_error_message());
}
