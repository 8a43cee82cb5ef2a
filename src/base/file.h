/* Reading regular files through a mapping or by offset, and writing files atomically. Messages give the cause alone;
 * the caller adds the file's name with error_prefix. */
#ifndef SCREE_BASE_FILE_H
#define SCREE_BASE_FILE_H

#include "base/error.h"

enum {
    PATH_MAX_BYTES = 4096 /* with the closing zero */
};

typedef struct MappedFile {
    const uint8_t *bytes; /* not terminated; NULL for an empty file */
    size_t size;
    uint64_t volume, number; /* device and inode; the number is 0 where the system has none */
    bool is_copy;            /* on the heap, since it came from a ScreeInput */
} MappedFile;

/* Refuses anything but a regular file, without blocking on a pipe. */
ScreeResult file_map(const char *path, MappedFile *out);
void file_unmap(MappedFile *file);

/* Reads a file, a block of memory or a caller's function at any offset, from any number of threads at once. Unlike a
 * mapping, it reports a file that shrinks while open. */
typedef struct FileReader FileReader;

/* Refuses what file_map refuses. */
ScreeResult file_reader_open(const char *path, FileReader **out);

/* Releases the input when it is closed, or at once on failure. */
ScreeResult file_reader_from_input(const ScreeInput *input, FileReader **out);

/* Asks `provider` for the path or, if that has no function, opens it on disk. */
ScreeResult file_reader_open_from(ScreeFileProvider provider, const char *path, FileReader **out);

uint64_t file_reader_size(const FileReader *reader); /* when it was opened */
ScreeResult file_reader_read(const FileReader *reader, uint64_t offset, void *bytes, size_t size);

/* All of the content. The result outlives the reader. */
ScreeResult file_reader_map(const FileReader *reader, MappedFile *out);

/* Whether both are known to be one file on disk, under any names. */
bool file_reader_is_same(const FileReader *a, const FileReader *b);

/* The device and the inode, to look such files up by. False where there are none. */
bool file_reader_identify(const FileReader *reader, uint64_t out[2]);

/* Gives up the file descriptor, so that any number of readers can be kept. From then on each read opens the file again,
 * and fails if it was replaced or changed its size. No other thread may be using the reader. */
void file_reader_park(FileReader *reader);

/* Adds a reference, which file_reader_close drops. Safe on any thread. */
FileReader *file_reader_retain(FileReader *reader);
void file_reader_close(FileReader *reader);

/* Writes through a ScreeOutput. */
typedef struct FileWriter FileWriter;

ScreeResult file_writer_open(const char *path, FileWriter **out);
ScreeResult file_writer_append(FileWriter *writer, const void *bytes, size_t size);

/* Frees the writer. If `result` is SCREE_OK the file is committed; otherwise it is removed and `result` returned. */
ScreeResult file_writer_close(FileWriter *writer, ScreeResult result);

ScreeResult file_write(const char *path, const void *bytes, size_t size);

/* Ignores failure. */
void file_remove(const char *path);

/* The length of all but the last part of `path`, to which a relative path can be appended. */
size_t path_folder_length(const char *path);

/* `extension` is lower case and has its dot; the path may have any letter case. */
bool path_has_extension(const char *path, const char *extension);

typedef enum PathKind {
    PATH_ABSENT, /* or inaccessible */
    PATH_FILE,
    PATH_FOLDER,
    PATH_SPECIAL, /* a pipe, socket or device */
} PathKind;

/* Follows links. */
PathKind path_kind(const char *path);

/* The absolute path, with slashes, of what exists at `path`, after links are followed. */
ScreeResult path_resolve(const char *path, char out[PATH_MAX_BYTES]);

/* Case-insensitive lookup: replaces each part of `path` that does not exist with an entry that differs only in ASCII
 * letter case, if there is one. Fails only if memory runs out. */
ScreeResult path_match_case(char *path);

#endif
