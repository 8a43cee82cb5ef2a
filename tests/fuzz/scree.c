/* Opens an input as a .scree file. Few random changes would get past checksums and compression, so the mutator unpacks
 * one section or page, changes that, and seals the file again. */
#include "asset/page_records.h"
#include "cook/textures/old_images.h"
#include "support/test.h"
#include "target.h"
#include "use.h"

/* From docs/file-format.md. */
enum {
    FILE_SIZE_AT = 16,
    TABLE_AT = 24,
    ENTRY_BYTES = 48,
    ENTRY_OFFSET_AT = 24,
    RECORD_BYTES = 24,
    OLD_RECORD_BYTES = 28,
    RECORD_END_BYTES = 12, /* both end with the page's stored size and checksum */
};

enum {
    GROWTH_BYTES = 256
};

struct FileReader {
    Bytes bytes;
};

REPLACES(file_reader_open);
REPLACES(file_reader_size);
REPLACES(file_reader_read);
REPLACES(file_reader_close);

static FileReader input;

ScreeResult __wrap_file_reader_open(const char *path, FileReader **out) {
    *out = &input;
    return SCREE_OK;
}

uint64_t __wrap_file_reader_size(const FileReader *reader) {
    return reader->bytes.size;
}

ScreeResult __wrap_file_reader_read(const FileReader *reader, uint64_t offset, void *bytes, size_t size) {
    EXPECT(offset <= reader->bytes.size && size <= reader->bytes.size - offset);
    memcpy(bytes, reader->bytes.start + offset, size);
    return SCREE_OK;
}

void __wrap_file_reader_close(FileReader *reader) {
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    input.bytes = (Bytes){bytes, size};
    ScreeAsset *asset = NULL;
    was_accepted = succeeded(asset_file_open("model.scree", &asset)) &&
                   succeeded(old_images_cook(asset, &(ScreeCookDesc){.threads = 1})) && use_asset(asset);
    scree_asset_destroy(asset);
    return 0;
}

/* A file in pieces. */
typedef struct Unsealed {
    Container container;
    ByteArray replacements[FILE_MAX_SECTIONS]; /* stored bytes; empty to keep the input's */
    ByteArray content, table, page;            /* scratch */
} Unsealed;

static ScreeResult mutate(ByteArray *content) {
    TRY(ARRAY_RESERVE(*content, content->count + GROWTH_BYTES));
    content->count = LLVMFuzzerMutate(content->items, content->count, content->count + GROWTH_BYTES);
    return SCREE_OK;
}

static ScreeResult mutate_section(Unsealed *file, uint32_t index) {
    Section *section = &file->container.sections[index];
    TRY(section_load(section, &input, &file->content));
    TRY(mutate(&file->content));
    return section_store(section, file->content, &file->replacements[index]);
}

static ScreeResult append(ByteArray *array, const uint8_t *bytes, size_t size) {
    Archive archive = {.bytes = *array};
    archive_bytes(&archive, (void *)bytes, size);
    *array = archive.bytes;
    return archive.result;
}

/* Takes the page records for one block, which is all that a small file has. */
static ScreeResult load_table(Unsealed *file, const Section *section) {
    if (section->stride)
        return section_load(section, &input, &file->table);
    return section->size < 2 * sizeof(uint64_t)
               ? SCREE_ERROR_FORMAT
               : append(&file->table, input.bytes.start + section->offset, section->size);
}

static ScreeResult store_table(Unsealed *file, uint32_t index) {
    Section *section = &file->container.sections[index];
    if (section->stride)
        return section_store(section, file->table, &file->replacements[index]);
    size_t size = file->table.count - sizeof(uint64_t);
    uint64_t checksum = bytes_checksum(file->table.items, size) + section->checksum;
    TRY(append(&file->replacements[index], file->table.items, size));
    return append(&file->replacements[index], (const uint8_t *)&checksum, sizeof checksum);
}

static ScreeResult mutate_records(Unsealed *file, uint32_t index) {
    TRY(load_table(file, &file->container.sections[index]));
    LLVMFuzzerMutate(file->table.items, file->table.count, file->table.count);
    return store_table(file, index);
}

/* Also changes the page's size and checksum in the table of pages. */
static ScreeResult mutate_page(Unsealed *file, uint32_t data_index, Random *random) {
    Section *sections = file->container.sections, *data = &sections[data_index];
    bool is_old = file->container.version < 3;
    size_t records_at = is_old ? sizeof(uint32_t) : sizeof(uint64_t),
           record_bytes = is_old ? OLD_RECORD_BYTES : RECORD_BYTES;
    const Section *table = NULL;
    TRY(container_find(&file->container, is_old ? "pages" : PAGE_RECORDS_SECTION, true, &table));
    TRY(load_table(file, table));
    if (file->table.count < records_at + record_bytes)
        return SCREE_ERROR_FORMAT;
    uint32_t chosen = random_below(random, (file->table.count - records_at) / record_bytes), size = 0;
    uint8_t *record_end = NULL;
    uint64_t end = 0;
    for (size_t i = 0; i <= chosen; i++, end += size) {
        record_end = file->table.items + records_at + (i + 1) * record_bytes - RECORD_END_BYTES;
        memcpy(&size, record_end, sizeof size);
    }
    if (end > data->size)
        return SCREE_ERROR_FORMAT;

    const uint8_t *pages = input.bytes.start + data->offset;
    TRY(compress_expand((Bytes){pages + end - size, size}, PAGE_MAX_CODED_BYTES, 0, &file->content));
    TRY(mutate(&file->content));
    TRY(compress_pieces(&(Bytes){file->content.items, file->content.count}, 1, 0, &file->page));
    ByteArray *stored = &file->replacements[data_index];
    TRY(append(stored, pages, end - size));
    TRY(append(stored, file->page.items, file->page.count));
    TRY(append(stored, pages + end, data->size - end));
    data->size = stored->count;
    memcpy(record_end, &(uint32_t){file->page.count}, sizeof(uint32_t));
    memcpy(record_end + sizeof size, &(uint64_t){bytes_checksum(file->page.items, file->page.count)}, sizeof end);
    return store_table(file, (uint32_t)(table - sections));
}

static size_t header_checksum_at(const Container *container) {
    return TABLE_AT + (size_t)container->section_count * ENTRY_BYTES;
}

/* All but the header's checksum. */
static ScreeResult assemble(const Unsealed *file, ByteArray *out) {
    TRY(append(out, input.bytes.start, header_checksum_at(&file->container) + sizeof(uint64_t)));
    for (size_t i = 0; i < file->container.section_count; i++) {
        const Section *section = &file->container.sections[i];
        const uint64_t entry[] = {out->count, section->size, section->checksum};
        memcpy(out->items + TABLE_AT + i * ENTRY_BYTES + ENTRY_OFFSET_AT, entry, sizeof entry);
        const uint8_t *replacement = file->replacements[i].items;
        TRY(append(out, replacement ? replacement : input.bytes.start + section->offset, section->size));
    }
    memcpy(out->items + FILE_SIZE_AT, &(uint64_t){out->count}, sizeof(uint64_t));
    return SCREE_OK;
}

/* Changes the header, a section or, about as often as all those, a page. */
static ScreeResult mutate_file(Unsealed *file, Random *random, ByteArray *out) {
    TRY(container_read(&input, &file->container));
    uint32_t count = file->container.section_count, choice = random_below(random, 2 * count);
    uint32_t index = MIN(choice, count - 1);
    if (choice != count) {
        const char *name = file->container.sections[index].name;
        TRY(strcmp(name, PAGE_DATA_SECTION) == 0      ? mutate_page(file, index, random)
            : strcmp(name, PAGE_RECORDS_SECTION) == 0 ? mutate_records(file, index)
                                                      : mutate_section(file, index));
    }
    TRY(assemble(file, out));
    size_t checksum_at = header_checksum_at(&file->container);
    if (choice == count)
        LLVMFuzzerMutate(out->items, checksum_at, checksum_at);
    memcpy(out->items + checksum_at, &(uint64_t){bytes_checksum(out->items, checksum_at)}, sizeof(uint64_t));
    return SCREE_OK;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    input.bytes = (Bytes){bytes, size};
    Unsealed file = {0};
    ByteArray out = {0};
    if (mutate_file(&file, &(Random){seed}, &out) == SCREE_OK && out.count <= capacity)
        memcpy(bytes, out.items, size = out.count);
    else
        size = LLVMFuzzerMutate(bytes, size, capacity);
    for (size_t i = 0; i < FILE_MAX_SECTIONS; i++)
        free(file.replacements[i].items);
    free(file.content.items);
    free(file.table.items);
    free(file.page.items);
    free(out.items);
    return size;
}
