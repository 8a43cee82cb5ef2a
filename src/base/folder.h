/* Listing folders, and helpers for one that many processes share, such as a cache: touching files, and inter-process
 * locks. */
#ifndef SCREE_BASE_FOLDER_H
#define SCREE_BASE_FOLDER_H

#include "base/memory.h"

typedef struct FolderFile {
    const char *path;
    uint64_t size_bytes;
    int64_t changed_ns; /* since the system's epoch */
} FolderFile;

typedef struct FolderListing {
    Array(FolderFile) files;
    Arena paths;
} FolderListing;

/* The regular files whose names begin with `prefix`, in no order. With NULL, every entry, also folders, links, "." and
 * "..", but only their paths. Free the listing also after a failure. */
ScreeResult folder_list(const char *folder, const char *prefix, FolderListing *out);
void folder_listing_free(FolderListing *listing);

/* For folder_list: joins two names, for as long as the listing lasts. */
ScreeResult folder_listing_path(FolderListing *listing, const char *folder, const char *name, char **out);

/* Sets a file's modification time to now. Ignores failure. */
void file_touch(const char *path);

/* A lock file, with one inter-process lock for each `lane`. The system releases a lock when its process dies. */
typedef struct FileLock {
    int descriptor;
} FileLock;

/* Creates the file at `path` if need be; it stays empty. If that fails, or its file system has no locks, every
 * file_lock_try succeeds. */
FileLock file_lock_open(const char *path);

/* Tries to take the lock `lane`. Returns false, after a short sleep, if another process holds it. */
bool file_lock_try(FileLock lock, uint32_t lane);

/* Releases the lock. */
void file_lock_close(FileLock lock);

#endif
