#include "base/file.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/wide_windows.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_READ_BYTES = 1 << 30 /* one call counts in 32 bits */
};

struct FileReader {
    HANDLE file;
    uint64_t size;
};

struct FileWriter {
    FILE *stream;
    Wide path, temporary_path;
};

static bool is_folder(const Wide *path) {
    DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

static ScreeResult open_regular(const char *path, FileReader *reader) {
    Wide wide = wide_from_utf8(path);
    reader->file =
        CreateFileW(wide.text, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (reader->file == INVALID_HANDLE_VALUE)
        return windows_fail(SCREE_ERROR_IO, "open");
    if (GetFileType(reader->file) != FILE_TYPE_DISK || is_folder(&wide))
        return FAIL(SCREE_ERROR_IO, "not a regular file");
    LARGE_INTEGER size;
    if (!GetFileSizeEx(reader->file, &size))
        return windows_fail(SCREE_ERROR_IO, "read");
    reader->size = (uint64_t)size.QuadPart;
    return SCREE_OK;
}

ScreeResult file_reader_open(const char *path, FileReader **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = open_regular(path, *out);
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
    for (size_t done = 0; done < size;) {
        OVERLAPPED at = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD count = 0;
        if (!ReadFile(reader->file, (char *)bytes + done, (DWORD)MIN(size - done, MAX_READ_BYTES), &count, &at) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return windows_fail(SCREE_ERROR_IO, "read");
        if (!count)
            return FAIL(SCREE_ERROR_IO, "cannot read: the file was cut short while open");
        done += count;
    }
    return SCREE_OK;
}

void file_reader_close(FileReader *reader) {
    if (reader && reader->file != INVALID_HANDLE_VALUE)
        CloseHandle(reader->file);
    free(reader);
}

static ScreeResult map_whole(const FileReader *reader, MappedFile *out) {
    if (reader->size == 0)
        return SCREE_OK;
    HANDLE mapping = CreateFileMappingW(reader->file, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return windows_fail(SCREE_ERROR_IO, "read");
    const uint8_t *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, reader->size);
    ScreeResult result = bytes ? SCREE_OK : windows_fail(SCREE_ERROR_IO, "read");
    *out = (MappedFile){.bytes = bytes, .size = bytes ? reader->size : 0};
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileInformationByHandle(reader->file, &about)) {
        uint64_t number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
        out->volume = about.dwVolumeSerialNumber;
        out->number = number == UINT64_MAX ? 0 : number; /* ReFS has numbers that do not fit */
    }
    CloseHandle(mapping);
    return result;
}

ScreeResult file_map(const char *path, MappedFile *out) {
    *out = (MappedFile){0};
    FileReader *reader = NULL;
    TRY(file_reader_open(path, &reader));
    ScreeResult result = map_whole(reader, out);
    file_reader_close(reader);
    return result;
}

void file_unmap(MappedFile *file) {
    if (file->bytes)
        UnmapViewOfFile(file->bytes);
    *file = (MappedFile){0};
}

static ScreeResult fail_to_write(void) {
    return FAIL(SCREE_ERROR_IO, "cannot write: %s", strerror(errno));
}

static ScreeResult open_temporary(FileWriter *writer, const char *path) {
    writer->path = wide_from_utf8(path);
    if (!writer->path.text[0] || _snwprintf(writer->temporary_path.text, WIDE_UNITS - 1, L"%ls.%lu-%p.part",
                                            writer->path.text, GetCurrentProcessId(), (void *)writer) < 0)
        return FAIL(SCREE_ERROR_IO, "cannot write: the name is empty, too long or not UTF-8");
    if (is_folder(&writer->path))
        return FAIL(SCREE_ERROR_IO, "cannot write: it exists and is not a regular file");
    writer->stream = _wfopen(writer->temporary_path.text, L"wb");
    return writer->stream ? SCREE_OK : fail_to_write();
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
    return !size || fwrite(bytes, 1, size, writer->stream) == size ? SCREE_OK : fail_to_write();
}

ScreeResult file_writer_close(FileWriter *writer, ScreeResult result) {
    if (writer->stream) {
        if (fclose(writer->stream) != 0 && result == SCREE_OK)
            result = fail_to_write();
        if (result == SCREE_OK &&
            !MoveFileExW(writer->temporary_path.text, writer->path.text, MOVEFILE_REPLACE_EXISTING))
            result = windows_fail(SCREE_ERROR_IO, "write");
        if (result != SCREE_OK)
            DeleteFileW(writer->temporary_path.text);
    }
    free(writer);
    return result;
}

ScreeResult file_write(const char *path, const void *bytes, size_t size) {
    FileWriter *writer = NULL;
    TRY(file_writer_open(path, &writer));
    return file_writer_close(writer, file_writer_append(writer, bytes, size));
}

size_t path_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !strchr("/\\:", path[length - 1]))
        length--;
    return length;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && _stricmp(dot, extension) == 0;
}

ScreeResult path_match_case(char *path) {
    (void)path; /* Windows ignores the case of names */
    return SCREE_OK;
}
