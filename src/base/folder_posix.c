#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static ScreeResult add_file(const char *folder, const char *prefix, const char *name, FolderListing *listing) {
    if (prefix && strncmp(name, prefix, strlen(prefix)) != 0)
        return SCREE_OK;
    char *path = NULL;
    TRY(folder_listing_path(listing, folder, name, &path));
    if (!prefix)
        return ARRAY_PUSH(listing->files, (FolderFile){.path = path});
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return SCREE_OK;
    int64_t changed_ns = (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
    return ARRAY_PUSH(listing->files, (FolderFile){path, (uint64_t)status.st_size, changed_ns});
}

static ScreeResult add_files(DIR *stream, const char *folder, const char *prefix, FolderListing *listing) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            return errno ? error_from_errno("list") : SCREE_OK;
        TRY(add_file(folder, prefix, entry->d_name, listing));
    }
}

ScreeResult folder_list(const char *folder, const char *prefix, FolderListing *out) {
    *out = (FolderListing){0};
    DIR *stream = opendir(folder);
    if (!stream)
        return error_from_errno("list");
    ScreeResult result = add_files(stream, folder, prefix, out);
    closedir(stream);
    return result;
}

void file_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

FileLock file_lock_open(const char *path) {
    return (FileLock){open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666)};
}

/* A lock on one byte past the file's end, which also works across NFS. */
bool file_lock_try(FileLock lock, uint32_t lane) {
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = lane, .l_len = 1};
    if (lock.descriptor < 0 || fcntl(lock.descriptor, F_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES))
        return true;
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return false;
}

void file_lock_close(FileLock lock) {
    if (lock.descriptor >= 0)
        close(lock.descriptor);
}
