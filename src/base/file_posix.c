#include "base/file.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct FileReader {
    int descriptor;
    uint64_t size, volume, number;
};

struct FileWriter {
    FILE *stream;
    char *path, *temporary_path;
};

static ScreeResult fail_with_errno(const char *action) {
    return FAIL(errno == ENOMEM ? SCREE_ERROR_MEMORY : SCREE_ERROR_IO, "cannot %s: %s", action, strerror(errno));
}

/* Looks first, as merely opening a device or a pipe has effects, and again after, as the name may have been reused. */
static ScreeResult open_regular(const char *path, FileReader *reader) {
    struct stat status;
    reader->descriptor = -1;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(SCREE_ERROR_IO, "not a regular file");
    reader->descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (reader->descriptor < 0)
        return fail_with_errno("open");
    if (fstat(reader->descriptor, &status) != 0)
        return fail_with_errno("read");
    reader->size = (uint64_t)status.st_size;
    reader->volume = status.st_dev;
    reader->number = status.st_ino;
    return S_ISREG(status.st_mode) ? SCREE_OK : FAIL(SCREE_ERROR_IO, "not a regular file");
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
        ssize_t count = pread(reader->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return FAIL(SCREE_ERROR_IO, "cannot read: the file was cut short while open");
        if (count < 0 && errno != EINTR)
            return fail_with_errno("read");
        done += count > 0 ? (size_t)count : 0;
    }
    return SCREE_OK;
}

void file_reader_close(FileReader *reader) {
    if (reader && reader->descriptor >= 0)
        close(reader->descriptor);
    free(reader);
}

static ScreeResult map_whole(const FileReader *reader, MappedFile *out) {
    if (reader->size == 0)
        return SCREE_OK;
    void *bytes = mmap(NULL, reader->size, PROT_READ, MAP_PRIVATE, reader->descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_with_errno("read");
    *out = (MappedFile){bytes, reader->size, reader->volume, reader->number};
    return SCREE_OK;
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
        munmap((void *)file->bytes, file->size);
    *file = (MappedFile){0};
}

static ScreeResult open_temporary(FileWriter *writer, const char *path) {
    size_t size = strlen(path) + 64;
    TRY(ALLOCATE(writer->path, size));
    TRY(ALLOCATE(writer->temporary_path, size));
    snprintf(writer->path, size, "%s", path);
    snprintf(writer->temporary_path, size, "%s.%ld-%p.part", path, (long)getpid(), (void *)writer);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(SCREE_ERROR_IO, "cannot write: it exists and is not a regular file");
    writer->stream = fopen(writer->temporary_path, "wbx");
    return writer->stream ? SCREE_OK : fail_with_errno("write");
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
    return !size || fwrite(bytes, 1, size, writer->stream) == size ? SCREE_OK : fail_with_errno("write");
}

ScreeResult file_writer_close(FileWriter *writer, ScreeResult result) {
    if (writer->stream) {
        if (fclose(writer->stream) != 0 && result == SCREE_OK)
            result = fail_with_errno("write");
        if (result == SCREE_OK && rename(writer->temporary_path, writer->path) != 0)
            result = fail_with_errno("write");
        if (result != SCREE_OK)
            unlink(writer->temporary_path);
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

size_t path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* `name` is the last part of `path`. */
static ScreeResult match_last_part(char *path, char *name) {
    if (!*name || access(path, F_OK) == 0)
        return SCREE_OK;
    char first = *name;
    *name = 0;
    DIR *folder = opendir(*path ? path : ".");
    *name = first;
    if (!folder)
        return errno == ENOMEM ? fail_with_errno("list") : SCREE_OK;
    const struct dirent *entry = readdir(folder);
    while (entry && strcasecmp(entry->d_name, name) != 0)
        entry = readdir(folder);
    if (entry)
        memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(folder);
    return SCREE_OK;
}

ScreeResult path_match_case(char *path) {
    char *name = path;
    for (char *slash = strchr(name, '/'); slash; slash = strchr(name, '/')) {
        *slash = 0;
        ScreeResult result = match_last_part(path, name);
        *slash = '/';
        TRY(result);
        name = slash + 1;
    }
    return match_last_part(path, name);
}
