#include "base/file_os.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

struct FileReader {
    char *path; /* NULL unless it reads a file */
    OsFile file;
    bool is_open;
    ScreeInput input;
    _Atomic size_t retained; /* the reference count, less one */
};

static ScreeResult open_file(FileReader *reader, const char *path) {
    TRY(ALLOCATE(reader->path, strlen(path) + 1));
    memcpy(reader->path, path, strlen(path) + 1);
    reader->is_open = true;
    return os_file_open(path, &reader->file);
}

ScreeResult file_reader_open(const char *path, FileReader **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = open_file(*out, path);
    if (result != SCREE_OK) {
        file_reader_close(*out);
        *out = NULL;
    }
    return result;
}

static ScreeResult check_input(const ScreeInput *input) {
    if (input->size_bytes && !input->bytes && !input->read)
        return FAIL(SCREE_ERROR_ARGUMENT, "the input has neither bytes nor a read function");
    return CHECK_RESERVED(input);
}

ScreeResult file_reader_from_input(const ScreeInput *input, FileReader **out) {
    *out = NULL;
    ScreeResult result = check_input(input);
    if (result == SCREE_OK)
        result = ALLOCATE(*out, 1);
    if (result == SCREE_OK)
        (*out)->input = *input;
    else if (input->release)
        input->release(input->user);
    return result;
}

ScreeResult file_reader_open_from(ScreeFileProvider provider, const char *path, FileReader **out) {
    if (!provider.open)
        return file_reader_open(path, out);
    *out = NULL;
    ScreeInput input = {0};
    if (!provider.open(provider.user, path, &input))
        return FAIL(SCREE_ERROR_IO, "cannot open: it was not supplied (ScreeCookDesc.provider)");
    return file_reader_from_input(&input, out);
}

uint64_t file_reader_size(const FileReader *reader) {
    return reader->path ? reader->file.size : reader->input.size_bytes;
}

static ScreeResult read_input(const ScreeInput *input, uint64_t offset, void *bytes, size_t size) {
    if (offset > input->size_bytes || size > input->size_bytes - offset)
        return FAIL(SCREE_ERROR_IO, "cannot read past the end of the input");
    if (input->bytes)
        memcpy(bytes, (const uint8_t *)input->bytes + offset, size);
    else if (!input->read(input->user, offset, bytes, size))
        return FAIL(SCREE_ERROR_IO, "cannot read: the read function failed for %zu bytes at %" PRIu64, size, offset);
    return SCREE_OK;
}

static ScreeResult read_parked(const FileReader *reader, uint64_t offset, void *bytes, size_t size) {
    OsFile file = {0};
    ScreeResult result = os_file_open(reader->path, &file);
    if (result == SCREE_OK && (file.size != reader->file.size || file.number != reader->file.number))
        result = FAIL(SCREE_ERROR_IO, "cannot read: the file has changed since it was opened");
    if (result == SCREE_OK)
        result = os_file_read_fully(&file, offset, bytes, size);
    os_file_close(&file);
    return result;
}

ScreeResult file_reader_read(const FileReader *reader, uint64_t offset, void *bytes, size_t size) {
    if (!size)
        return SCREE_OK;
    if (!reader->path)
        return read_input(&reader->input, offset, bytes, size);
    return reader->is_open ? os_file_read_fully(&reader->file, offset, bytes, size)
                           : read_parked(reader, offset, bytes, size);
}

ScreeResult file_reader_map(const FileReader *reader, MappedFile *out) {
    if (reader->path)
        return file_map(reader->path, out);
    *out = (MappedFile){0};
    size_t size = reader->input.size_bytes;
    if (!size)
        return SCREE_OK;
    uint8_t *copy = NULL;
    TRY(ALLOCATE(copy, size));
    *out = (MappedFile){.bytes = copy, .size = size, .is_copy = true};
    ScreeResult result = read_input(&reader->input, 0, copy, size);
    if (result != SCREE_OK)
        file_unmap(out);
    return result;
}

bool file_reader_is_same(const FileReader *a, const FileReader *b) {
    return a->file.number && a->file.number == b->file.number && a->file.volume == b->file.volume;
}

bool file_reader_identify(const FileReader *reader, uint64_t out[2]) {
    out[0] = reader->file.volume;
    out[1] = reader->file.number;
    return reader->file.number;
}

void file_reader_park(FileReader *reader) {
    if (reader->is_open)
        os_file_close(&reader->file);
    reader->is_open = false;
}

FileReader *file_reader_retain(FileReader *reader) {
    reader->retained++;
    return reader;
}

void file_reader_close(FileReader *reader) {
    if (!reader || reader->retained-- > 0)
        return;
    file_reader_park(reader);
    if (reader->input.release)
        reader->input.release(reader->input.user);
    free(reader->path);
    free(reader);
}
