#include "base/file_os.h"
#include "base/memory.h"

#include <scree/output.h>

struct FileWriter {
    FILE *stream;
    ScreeOutput *output;
};

ScreeResult os_file_read_fully(const OsFile *file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0, count = 0; done < size; done += count) {
        TRY(os_file_read(file, offset + done, (char *)bytes + done, size - done, &count));
        if (!count)
            return FAIL(SCREE_ERROR_IO, "cannot read: the file was cut short while open");
    }
    return SCREE_OK;
}

ScreeResult file_map(const char *path, MappedFile *out) {
    *out = (MappedFile){0};
    OsFile file = {0};
    ScreeResult result = os_file_open(path, &file);
    if (result == SCREE_OK && file.size)
        result = os_file_map(&file, &out->bytes);
    if (out->bytes)
        *out = (MappedFile){.bytes = out->bytes, .size = file.size, .volume = file.volume, .number = file.number};
    os_file_close(&file);
    return result;
}

void file_unmap(MappedFile *file) {
    if (file->is_copy)
        free((void *)file->bytes);
    else if (file->bytes)
        os_file_unmap(file);
    *file = (MappedFile){0};
}

static ScreeResult open_temporary(FileWriter *writer, const char *path) {
    TRY(scree_output_begin(&(ScreeOutputDesc){.path = path}, &writer->output));
    writer->stream = os_file_overwrite(scree_output_temporary_path(writer->output));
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
    if (writer->stream && fclose(writer->stream) != 0 && result == SCREE_OK)
        result = error_from_errno("write");
    if (result == SCREE_OK)
        result = scree_output_commit(writer->output);
    scree_output_destroy(writer->output);
    free(writer);
    return result;
}

ScreeResult file_write(const char *path, const void *bytes, size_t size) {
    FileWriter *writer = NULL;
    TRY(file_writer_open(path, &writer));
    return file_writer_close(writer, file_writer_append(writer, bytes, size));
}
