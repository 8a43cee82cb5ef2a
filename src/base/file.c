#include "base/file_os.h"
#include "base/memory.h"

#include <string.h>

struct FileWriter {
    FILE *stream;
    char *path, *temporary_path;
};

ScreeResult file_reader_open(const char *path, FileReader **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = os_file_open(path, *out);
    if (result != SCREE_OK) {
        file_reader_close(*out);
        *out = NULL;
    }
    return result;
}

uint64_t file_reader_size(const FileReader *reader) {
    return reader->size;
}

ScreeResult file_reader_read(const FileReader *reader, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        TRY(os_file_read(reader, offset + done, (char *)bytes + done, size - done, &count));
        if (!count)
            return FAIL(SCREE_ERROR_IO, "cannot read: the file was cut short while open");
    }
    return SCREE_OK;
}

void file_reader_close(FileReader *reader) {
    if (reader)
        os_file_close(reader);
    free(reader);
}

ScreeResult file_map(const char *path, MappedFile *out) {
    *out = (MappedFile){0};
    FileReader reader = {0};
    ScreeResult result = os_file_open(path, &reader);
    if (result == SCREE_OK && reader.size)
        result = os_file_map(&reader, &out->bytes);
    if (out->bytes)
        *out = (MappedFile){out->bytes, reader.size, reader.volume, reader.number};
    os_file_close(&reader);
    return result;
}

void file_unmap(MappedFile *file) {
    if (file->bytes)
        os_file_unmap(file);
    *file = (MappedFile){0};
}

static ScreeResult open_temporary(FileWriter *writer, const char *path) {
    size_t size = strlen(path) + 64;
    TRY(ALLOCATE(writer->path, size));
    TRY(ALLOCATE(writer->temporary_path, size));
    snprintf(writer->path, size, "%s", path);
    snprintf(writer->temporary_path, size, "%s.%lu-%p.part", path, os_process_id(), (void *)writer);
    if (os_file_is_special(path))
        return FAIL(SCREE_ERROR_IO, "cannot write: it exists and is not a regular file");
    writer->stream = os_file_create(writer->temporary_path);
    return writer->stream ? SCREE_OK : error_from_errno("write");
}

ScreeResult file_writer_open(const char *path, FileWriter **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = open_temporary(*out, path);
    if (result != SCREE_OK) {
        file_writer_close(*out, result);
        *out = NULL;
    }
    return result;
}

ScreeResult file_writer_append(FileWriter *writer, const void *bytes, size_t size) {
    return !size || fwrite(bytes, 1, size, writer->stream) == size ? SCREE_OK : error_from_errno("write");
}

ScreeResult file_writer_close(FileWriter *writer, ScreeResult result) {
    if (writer->stream) {
        if (fclose(writer->stream) != 0 && result == SCREE_OK)
            result = error_from_errno("write");
        if (result == SCREE_OK)
            result = os_file_replace(writer->path, writer->temporary_path);
        if (result != SCREE_OK)
            file_remove(writer->temporary_path);
    }
    free(writer->path);
    free(writer->temporary_path);
    free(writer);
    return result;
}

ScreeResult file_write(const char *path, const void *bytes, size_t size) {
    FileWriter *writer = NULL;
    TRY(file_writer_open(path, &writer));
    return file_writer_close(writer, file_writer_append(writer, bytes, size));
}
