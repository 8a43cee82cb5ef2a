#include "base/file_os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Checks the file's type before opening, since merely opening a device or a pipe has side effects, and again
 * afterwards, since the path may have been replaced in between. */
ScreeResult os_file_open(const char *path, OsFile *file) {
    file->descriptor = -1;
    if (os_file_is_special(path))
        return FAIL(SCREE_ERROR_IO, "not a regular file");
    file->descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file->descriptor < 0)
        return error_from_errno("open");
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return error_from_errno("read");
    file->size = (uint64_t)status.st_size;
    file->volume = status.st_dev;
    file->number = status.st_ino;
    return S_ISREG(status.st_mode) ? SCREE_OK : FAIL(SCREE_ERROR_IO, "not a regular file");
}

void os_file_close(const OsFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
}

ScreeResult os_file_read(const OsFile *file, uint64_t offset, void *bytes, size_t size, size_t *count) {
    ssize_t taken = 0;
    do
        taken = pread(file->descriptor, bytes, size, (off_t)offset);
    while (taken < 0 && errno == EINTR);
    *count = (size_t)taken;
    return taken < 0 ? error_from_errno("read") : SCREE_OK;
}

ScreeResult os_file_create_unnamed(const char *folder, OsFile *out) {
#ifdef O_TMPFILE /* it never has a name, so no signal can come before the unlink below */
    out->descriptor = open(*folder ? folder : ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (out->descriptor >= 0)
        return SCREE_OK;
#endif
    char path[PATH_MAX_BYTES];
    snprintf(path, sizeof path, "%s/.scree-XXXXXX", *folder ? folder : ".");
    out->descriptor = mkostemp(path, O_CLOEXEC);
    if (out->descriptor < 0)
        return error_from_errno("write");
    unlink(path);
    return SCREE_OK;
}

void os_file_empty(const OsFile *file) {
    while (ftruncate(file->descriptor, 0) != 0 && errno == EINTR)
        continue;
}

ScreeResult os_file_write(const OsFile *file, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return error_from_errno("write");
        done += count > 0 ? (size_t)count : 0;
    }
    return SCREE_OK;
}

/* /tmp is often in memory. */
const char *os_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

ScreeResult os_file_map(const OsFile *file, const uint8_t **out) {
    void *bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
    if (bytes == MAP_FAILED)
        return error_from_errno("read");
    *out = bytes;
    return SCREE_OK;
}

void os_file_unmap(const MappedFile *file) {
    munmap((void *)file->bytes, file->size);
}

FILE *os_file_overwrite(const char *path) {
    return fopen(path, "r+be");
}

void file_remove(const char *path) {
    unlink(path);
}

size_t path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

PathKind path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_ABSENT;
    if (S_ISDIR(status.st_mode))
        return PATH_FOLDER;
    return S_ISREG(status.st_mode) ? PATH_FILE : PATH_SPECIAL;
}

ScreeResult path_resolve(const char *path, char out[PATH_MAX_BYTES]) {
    _Static_assert(PATH_MAX <= PATH_MAX_BYTES, "realpath needs more room");
    return realpath(path, out) ? SCREE_OK : error_from_errno("open");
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
        return errno == ENOMEM ? error_from_errno("list") : SCREE_OK;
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
