#include "base/file_os.h"
#include "base/maths.h"
#include "base/wide_windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_READ_BYTES = 1 << 30 /* one call counts in 32 bits */
};

ScreeResult os_file_open(const char *path, OsFile *file) {
    file->handle = CreateFileW(wide_from_utf8(path).text, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING,
                               FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file->handle == INVALID_HANDLE_VALUE)
        return windows_fail(SCREE_ERROR_IO, "open");
    if (GetFileType(file->handle) != FILE_TYPE_DISK || os_file_is_special(path))
        return FAIL(SCREE_ERROR_IO, "not a regular file");
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(file->handle, &about))
        return windows_fail(SCREE_ERROR_IO, "read");
    uint64_t number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
    file->size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    file->volume = about.dwVolumeSerialNumber;
    file->number = number == UINT64_MAX ? 0 : number; /* ReFS has numbers that do not fit */
    return SCREE_OK;
}

void os_file_close(const OsFile *file) {
    if (file->handle != INVALID_HANDLE_VALUE)
        CloseHandle(file->handle);
}

ScreeResult os_file_read(const OsFile *file, uint64_t offset, void *bytes, size_t size, size_t *count) {
    OVERLAPPED at = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD taken = 0;
    if (!ReadFile(file->handle, bytes, (DWORD)MIN(size, MAX_READ_BYTES), &taken, &at) &&
        GetLastError() != ERROR_HANDLE_EOF)
        return windows_fail(SCREE_ERROR_IO, "read");
    *count = taken;
    return SCREE_OK;
}

ScreeResult os_file_create_unnamed(const char *folder, OsFile *out) {
    wchar_t path[MAX_PATH];
    if (!GetTempFileNameW(wide_from_utf8(*folder ? folder : ".").text, L"scr", 0, path))
        return windows_fail(SCREE_ERROR_IO, "write");
    out->handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return out->handle != INVALID_HANDLE_VALUE ? SCREE_OK : windows_fail(SCREE_ERROR_IO, "write");
}

void os_file_empty(const OsFile *file) {
    SetFileInformationByHandle(file->handle, FileEndOfFileInfo, &(FILE_END_OF_FILE_INFO){0},
                               sizeof(FILE_END_OF_FILE_INFO));
}

ScreeResult os_file_write(const OsFile *file, uint64_t offset, const void *bytes, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED at = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        if (!WriteFile(file->handle, (const char *)bytes + done, (DWORD)MIN(size - done, MAX_READ_BYTES), &count, &at))
            return windows_fail(SCREE_ERROR_IO, "write");
    }
    return SCREE_OK;
}

const char *os_temporary_folder(void) {
    const char *folder = getenv("TEMP");
    return folder ? folder : ".";
}

ScreeResult os_file_map(const OsFile *file, const uint8_t **out) {
    HANDLE mapping = CreateFileMappingW(file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return windows_fail(SCREE_ERROR_IO, "read");
    *out = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, file->size);
    ScreeResult result = *out ? SCREE_OK : windows_fail(SCREE_ERROR_IO, "read");
    CloseHandle(mapping);
    return result;
}

void os_file_unmap(const MappedFile *file) {
    UnmapViewOfFile(file->bytes);
}

FILE *os_file_overwrite(const char *path) {
    Wide wide = wide_from_utf8(path);
    errno = EINVAL;
    return wide.text[0] ? _wfopen(wide.text, L"r+b") : NULL;
}

void file_remove(const char *path) {
    DeleteFileW(wide_from_utf8(path).text);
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

PathKind path_kind(const char *path) {
    DWORD attributes = GetFileAttributesW(wide_from_utf8(path).text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return PATH_ABSENT;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

ScreeResult path_resolve(const char *path, char out[PATH_MAX_BYTES]) {
    HANDLE file =
        CreateFileW(wide_from_utf8(path).text, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return windows_fail(SCREE_ERROR_IO, "open");
    Wide final;
    DWORD length = GetFinalPathNameByHandleW(file, final.text, WIDE_UNITS, 0);
    ScreeResult result = length ? SCREE_OK : windows_fail(SCREE_ERROR_IO, "open");
    CloseHandle(file);
    TRY(result);
    if (length >= WIDE_UNITS || !WideCharToMultiByte(CP_UTF8, 0, final.text, -1, out, PATH_MAX_BYTES, NULL, NULL))
        return FAIL(SCREE_ERROR_IO, "cannot open: its path is too long");
    for (char *at = strchr(out, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return SCREE_OK;
}

ScreeResult path_match_case(char *path) {
    (void)path; /* Windows ignores the case of names */
    return SCREE_OK;
}
