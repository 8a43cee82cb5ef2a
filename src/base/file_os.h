/* What file.c needs of each operating system. */
#ifndef SCREE_BASE_FILE_OS_H
#define SCREE_BASE_FILE_OS_H

#include "base/file.h"

#include <stdio.h>

typedef struct OsFile {
    union {
        int descriptor;
        void *handle;
    };
    uint64_t size, volume, number; /* see MappedFile */
} OsFile;

/* Opens a regular file. Close it also after a failure. */
ScreeResult os_file_open(const char *path, OsFile *file);
void os_file_close(const OsFile *file);

/* Reads up to `size` bytes. A count of zero means the end of the file. */
ScreeResult os_file_read(const OsFile *file, uint64_t offset, void *bytes, size_t size, size_t *count);

/* Reads all of them, or fails. */
ScreeResult os_file_read_fully(const OsFile *file, uint64_t offset, void *bytes, size_t size);

/* An empty file to write and read, which is removed when it is closed or the process ends. */
ScreeResult os_file_create_unnamed(const char *folder, OsFile *out);
void os_file_empty(const OsFile *file);
ScreeResult os_file_write(const OsFile *file, uint64_t offset, const void *bytes, size_t size);

/* One that is on a disk, if the system has a choice. */
const char *os_temporary_folder(void);

/* The file is not empty. */
ScreeResult os_file_map(const OsFile *file, const uint8_t **out);
void os_file_unmap(const MappedFile *file);

static inline bool os_file_is_special(const char *path) {
    PathKind kind = path_kind(path);
    return kind == PATH_FOLDER || kind == PATH_SPECIAL;
}

/* Opens a file that exists for writing. NULL, with errno set, on failure. */
FILE *os_file_overwrite(const char *path);

#endif
