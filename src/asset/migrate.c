#include "asset/migrate.h"

#include "asset/check.h"
#include "asset/page_records.h"

#include <string.h>

enum {
    PAGE_BYTES = 28,
    IMAGE_BYTES = 12, /* at least */
};

static void transfer_pages(Archive *archive, ScreeAsset *asset) {
    ARCHIVE_COUNT(archive, asset->pages, PAGE_BYTES);
    for (size_t i = 0; i < asset->pages.count; i++) {
        AssetPage *page = &asset->pages.items[i];
        archive_u32(archive, &page->word_count);
        archive_u32(archive, &page->cluster_count);
        archive_u32(archive, &page->first_parent);
        archive_u32(archive, &page->parent_count);
        archive_u32(archive, &page->stored_bytes);
        archive_u64(archive, &page->checksum);
    }
}

static void transfer_page_parents(Archive *archive, ScreeAsset *asset) {
    ARCHIVE_COUNT(archive, asset->page_parents, sizeof(uint32_t));
    archive_bytes(archive, asset->page_parents.items, asset->page_parents.count * sizeof(uint32_t));
}

static void transfer_images(Archive *archive, ScreeAsset *asset) {
    ARCHIVE_COUNT(archive, asset->description.images, IMAGE_BYTES);
    for (size_t i = 0; i < asset->description.images.count && archive_ok(archive); i++) {
        AssetImage *image = &asset->description.images.items[i];
        uint64_t size = 0;
        archive_name(archive, &image->name);
        archive_u64(archive, &size);
        image->size = size;
        ARCHIVE_ALLOCATE(archive, archive->arena, image->bytes, size, 1);
        archive_bytes(archive, (uint8_t *)image->bytes, size);
    }
}

static const SectionKind IMAGES = {"images", 1, transfer_images};

static const SectionKind OLD_KINDS[] = {
    {"pages", PAGE_BYTES, transfer_pages},
    {"page parents", sizeof(uint32_t), transfer_page_parents},
};

uint32_t migrate_required_count(uint32_t version) {
    return version == 1 ? VERSION_1_SECTION_COUNT : version == 2 ? VERSION_2_SECTION_COUNT : REQUIRED_SECTION_COUNT;
}

bool migrate_knows(const char *name) {
    return strcmp(name, OLD_KINDS[0].name) == 0 || strcmp(name, OLD_KINDS[1].name) == 0 ||
           strcmp(name, IMAGES.name) == 0;
}

static ScreeResult locate_pages(const Section *data, ScreeAsset *asset) {
    uint64_t size = 0, parents = 0, clusters = 0;
    for (uint32_t i = 0; i < asset->pages.count; i++) {
        AssetPage *page = &asset->pages.items[i];
        parents += page->parent_count;
        REQUIRE((uint64_t)page->first_parent + page->parent_count <= asset->page_parents.count &&
                    parents <= asset->page_parents.count,
                "the parents of page %u lie outside their table", i);
        TRY(asset_check_page(asset, i, page, asset_page_parents(asset, i)));
        page->file_offset = data->offset + size;
        size += page->stored_bytes;
        clusters += page->cluster_count;
    }
    REQUIRE(size == data->size, "the pages' sizes do not add up to their data");
    REQUIRE(clusters == asset_cluster_count(asset),
            "the levels do not account for exactly the clusters that there are");
    return SCREE_OK;
}

ScreeResult migrate_read_pages(const Container *container, const Section *data, ScreeAsset *asset) {
    asset->page_totals = (PageTotals){0};
    for (size_t i = 0; i < COUNT_OF(OLD_KINDS); i++) {
        const Section *section = NULL;
        TRY(container_find(container, OLD_KINDS[i].name, true, &section));
        TRY(section_read(&OLD_KINDS[i], section, &asset->description.arena, asset));
    }
    page_records_total(asset);
    return locate_pages(data, asset);
}

ScreeResult migrate_read_images(ScreeAsset *asset, Arena *arena) {
    Container container;
    const Section *section = NULL;
    TRY(container_read(asset->file, &container));
    if (container.version > 2)
        return SCREE_OK;
    TRY(container_find(&container, IMAGES.name, true, &section));
    TRY(section_read(&IMAGES, section, arena, asset));
    const SceneDescription *description = &asset->description;
    for (size_t i = 0; i < description->materials.count; i++) {
        for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
            uint32_t image = description->materials.items[i].maps[kind].image;
            REQUIRE(image == NO_INDEX || image < description->images.count,
                    "material %zu has an image that does not exist", i);
        }
    }
    return SCREE_OK;
}
