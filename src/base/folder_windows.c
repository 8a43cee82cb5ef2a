#include "base/folder.h"

#include "base/wide_windows.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utime.h>

#define TICKS_FROM_1601_TO_1970 INT64_C(116444736000000000) /* of 100 ns */

static ScreeResult add_file(const char *folder, const char *prefix, const WIN32_FIND_DATAW *entry,
                            FolderListing *listing) {
    char name[3 * MAX_PATH] = "", *path = NULL;
    WideCharToMultiByte(CP_UTF8, 0, entry->cFileName, -1, name, sizeof name, NULL, NULL);
    if (prefix && (strncmp(name, prefix, strlen(prefix)) != 0 ||
                   entry->dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)))
        return SCREE_OK;
    TRY(folder_listing_path(listing, folder, name, &path));
    int64_t ticks = (int64_t)entry->ftLastWriteTime.dwHighDateTime << 32 | entry->ftLastWriteTime.dwLowDateTime;
    return ARRAY_PUSH(listing->files, (FolderFile){path, (uint64_t)entry->nFileSizeHigh << 32 | entry->nFileSizeLow,
                                                   (ticks - TICKS_FROM_1601_TO_1970) * 100});
}

ScreeResult folder_list(const char *folder, const char *prefix, FolderListing *out) {
    *out = (FolderListing){0};
    char pattern[WIDE_UNITS + 1];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_from_utf8(pattern).text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return windows_fail(SCREE_ERROR_IO, "list");
    ScreeResult result = add_file(folder, prefix, &entry, out);
    while (result == SCREE_OK && FindNextFileW(search, &entry))
        result = add_file(folder, prefix, &entry, out);
    FindClose(search);
    return result;
}

void file_touch(const char *path) {
    _wutime(wide_from_utf8(path).text, NULL);
}

FileLock file_lock_open(const char *path) {
    return (FileLock){_wopen(wide_from_utf8(path).text, _O_RDWR | _O_CREAT | _O_NOINHERIT, _S_IREAD | _S_IWRITE)};
}

bool file_lock_try(FileLock lock, uint32_t lane) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
    if (lock.descriptor < 0 || LockFile((HANDLE)_get_osfhandle(lock.descriptor), lane, 0, 1, 0) ||
        GetLastError() != ERROR_LOCK_VIOLATION)
        return true;
    Sleep(50);
    return false;
}

void file_lock_close(FileLock lock) {
    if (lock.descriptor >= 0)
        _close(lock.descriptor);
}
