/* The container of a .scree file: its header and its table of sections. */
#ifndef SCREE_ASSET_CONTAINER_H
#define SCREE_ASSET_CONTAINER_H

#include "asset/archive.h"
#include "base/file.h"

#define PAGE_DATA_SECTION "page data"

enum {
    FILE_VERSION = 4,
    FILE_MAX_SECTIONS = 256,
    SECTION_NAME_BYTES = 16,
    SECTION_REQUIRED = 1, /* a flag: a reader that does not know the section must refuse the file */
    SECTION_MAX_STRIDE = 256,
};

typedef struct Section {
    char name[SECTION_NAME_BYTES + 1];
    uint32_t flags, stride;
    uint64_t offset, size, checksum;
} Section;

typedef struct Container {
    uint64_t file_bytes;
    uint32_t version, section_count;
    Section sections[FILE_MAX_SECTIONS];
} Container;

/* Places the sections, whose sizes are set, one after another behind the header, and writes the header. Set its version
 * first. */
ScreeResult container_write(Container *container, FileWriter *writer);

/* Reads the header, and checks that every section lies within the file. */
ScreeResult container_read(const FileReader *reader, Container *out);

/* Sets `out` to NULL if there is no such section. Fails if there are two. */
ScreeResult container_find(const Container *container, const char *name, bool is_required, const Section **out);

/* Compresses `content`, which it reorders, and sets the section's size and checksum. The caller frees stored->items. */
ScreeResult section_store(Section *section, ByteArray content, ByteArray *stored);

/* Checks the stored bytes against their checksum, without expanding them. */
ScreeResult section_verify(const Section *section, const FileReader *reader);

/* Undoes section_store. With both, the caller frees content->items, also after a failure. */
ScreeResult section_expand(Bytes stored, uint32_t stride, size_t max_bytes, ByteArray *content);
ScreeResult section_load(const Section *section, const FileReader *reader, ByteArray *content);

#endif
