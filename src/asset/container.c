#include "asset/container.h"

#include "base/maths.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define MAGIC "\x89SCREE\r\n"

enum {
    MAGIC_BYTES = 8,
    START_BYTES = 24,
    ENTRY_BYTES = 48,
    CHECKSUM_BYTES = 8,
    MAX_HEADER_BYTES = START_BYTES + FILE_MAX_SECTIONS * ENTRY_BYTES + CHECKSUM_BYTES,
    BLOCK_ROWS = 16000, /* with a power of two, the columns would compete for the same cache lines */
    TILE_ROWS = 64,     /* a cache line of each column */
};

static size_t header_bytes(const Container *container) {
    return START_BYTES + (size_t)container->section_count * ENTRY_BYTES + CHECKSUM_BYTES;
}

static void transfer_start(Archive *archive, Container *container) {
    char magic[] = MAGIC;
    archive_bytes(archive, magic, MAGIC_BYTES);
    archive_u32(archive, &container->version);
    archive_u32(archive, &container->section_count);
    archive_u64(archive, &container->file_bytes);
}

static void transfer_table(Archive *archive, Container *container) {
    for (uint32_t i = 0; i < container->section_count; i++) {
        Section *section = &container->sections[i];
        archive_bytes(archive, section->name, SECTION_NAME_BYTES);
        archive_u32(archive, &section->flags);
        archive_u32(archive, &section->stride);
        archive_u64(archive, &section->offset);
        archive_u64(archive, &section->size);
        archive_u64(archive, &section->checksum);
    }
}

ScreeResult container_write(Container *container, FileWriter *writer) {
    container->file_bytes = header_bytes(container);
    for (uint32_t i = 0; i < container->section_count; i++) {
        container->sections[i].offset = container->file_bytes;
        container->file_bytes += container->sections[i].size;
    }
    Archive archive = {0};
    transfer_start(&archive, container);
    transfer_table(&archive, container);
    uint64_t checksum = bytes_checksum(archive.bytes.items, archive.bytes.count);
    archive_u64(&archive, &checksum);
    if (archive_ok(&archive))
        archive.result = file_writer_append(writer, archive.bytes.items, archive.bytes.count);
    free(archive.bytes.items);
    return archive.result;
}

static ScreeResult read_header(Archive *archive, Container *out) {
    if (archive->bytes.count == 0)
        return FAIL(SCREE_ERROR_FORMAT, "the file is empty");
    if (archive->bytes.count < MAGIC_BYTES || memcmp(archive->bytes.items, MAGIC, MAGIC_BYTES) != 0)
        return FAIL(SCREE_ERROR_FORMAT, "not a .scree file: it lacks the signature");
    transfer_start(archive, out);
    uint32_t version = out->version;
    if (version > FILE_VERSION)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the file has version %u, and this Scree reads up to version %d", version,
                    FILE_VERSION);
    if (archive_ok(archive) && (!version || out->section_count > FILE_MAX_SECTIONS))
        return FAIL(SCREE_ERROR_FORMAT, "the header is damaged: version %u, %u sections", version, out->section_count);
    if (archive->bytes.count < header_bytes(out))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in its header");
    transfer_table(archive, out);
    uint64_t checksum = 0;
    archive_u64(archive, &checksum);
    if (checksum != bytes_checksum(archive->bytes.items, header_bytes(out) - CHECKSUM_BYTES))
        return FAIL(SCREE_ERROR_FORMAT, "the header is damaged: its checksum does not match");
    return SCREE_OK;
}

ScreeResult container_read(const FileReader *reader, Container *out) {
    *out = (Container){0};
    uint64_t size = file_reader_size(reader);
    uint8_t bytes[MAX_HEADER_BYTES];
    Archive archive = {.reading = true, .bytes = {.items = bytes, .count = MIN(size, sizeof bytes)}};
    TRY(file_reader_read(reader, 0, bytes, archive.bytes.count));
    TRY(read_header(&archive, out));
    if (size != out->file_bytes)
        return FAIL(SCREE_ERROR_FORMAT, "the file is %s: it has %" PRIu64 " bytes instead of %" PRIu64,
                    size < out->file_bytes ? "cut short" : "too long", size, out->file_bytes);
    for (uint32_t i = 0; i < out->section_count; i++) {
        Section *section = &out->sections[i];
        for (char *letter = section->name; *letter; letter++)
            *letter = isprint((unsigned char)*letter) ? *letter : '?';
        if (section->offset > size || section->size > size - section->offset)
            return FAIL(SCREE_ERROR_FORMAT, "section '%s' lies outside the file", section->name);
    }
    return SCREE_OK;
}

ScreeResult container_find(const Container *container, const char *name, bool is_required, const Section **out) {
    *out = NULL;
    for (uint32_t i = 0; i < container->section_count; i++) {
        if (strcmp(container->sections[i].name, name) != 0)
            continue;
        if (*out)
            return FAIL(SCREE_ERROR_FORMAT, "section '%s' appears twice", name);
        *out = &container->sections[i];
    }
    return *out || !is_required ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "section '%s' is missing", name);
}

static void transpose(const uint8_t *from, uint8_t *to, size_t rows, size_t columns) {
    for (size_t top = 0; top < rows; top += TILE_ROWS)
        for (size_t left = 0; left < columns; left += TILE_ROWS)
            for (size_t column = left; column < MIN(left + TILE_ROWS, columns); column++)
                for (size_t row = top; row < MIN(top + TILE_ROWS, rows); row++)
                    to[column * rows + row] = from[row * columns + column];
}

/* Byte shuffling: transposes each block of rows, which puts the same byte of the same field side by side; or undoes
 * that. */
static ScreeResult reorder(ByteArray content, size_t stride, bool undo) {
    if (stride == 1)
        return SCREE_OK;
    size_t row_count = content.count / stride;
    uint8_t *copy = NULL;
    TRY(ALLOCATE(copy, MIN(row_count, BLOCK_ROWS) * stride));
    for (size_t first = 0; first < row_count; first += BLOCK_ROWS) {
        size_t rows = MIN(row_count - first, BLOCK_ROWS);
        uint8_t *block = content.items + first * stride;
        memcpy(copy, block, rows * stride);
        transpose(copy, block, undo ? stride : rows, undo ? rows : stride);
    }
    free(copy);
    return SCREE_OK;
}

ScreeResult section_store(Section *section, ByteArray content, ByteArray *stored) {
    TRY(reorder(content, section->stride, false));
    TRY(compress_pieces(&(Bytes){content.items, content.count}, 1, DIVIDE_UP(content.count, MAX_EXPANSION), stored));
    section->size = stored->count;
    section->checksum = bytes_checksum(stored->items, stored->count);
    return SCREE_OK;
}

/* The caller frees `stored`, also after a failure. */
static ScreeResult read_stored(const Section *section, const FileReader *reader, uint8_t **stored) {
    TRY(ALLOCATE(*stored, section->size));
    TRY(file_reader_read(reader, section->offset, *stored, section->size));
    if (bytes_checksum(*stored, section->size) != section->checksum)
        return FAIL(SCREE_ERROR_FORMAT, "it is damaged: its checksum does not match");
    return SCREE_OK;
}

ScreeResult section_verify(const Section *section, const FileReader *reader) {
    uint8_t *stored = NULL;
    ScreeResult result = read_stored(section, reader, &stored);
    free(stored);
    return result;
}

ScreeResult section_expand(Bytes stored, uint32_t stride, size_t max_bytes, ByteArray *content) {
    TRY(compress_expand(stored, max_bytes, 0, content));
    return reorder(*content, stride, true);
}

ScreeResult section_load(const Section *section, const FileReader *reader, ByteArray *content) {
    if (!section->stride || section->stride > SECTION_MAX_STRIDE)
        return FAIL(SCREE_ERROR_FORMAT, "its stride is %u", section->stride);
    uint8_t *stored = NULL;
    ScreeResult result = read_stored(section, reader, &stored);
    if (result == SCREE_OK)
        result =
            section_expand((Bytes){stored, section->size}, section->stride, section->size * MAX_EXPANSION, content);
    free(stored);
    return result;
}
