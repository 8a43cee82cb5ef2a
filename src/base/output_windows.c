#include "base/output_os.h"
#include "base/wide_windows.h"

enum {
    MAX_SECURITY_BYTES = 8192
};

unsigned long os_process_id(void) {
    return GetCurrentProcessId();
}

bool os_process_exists(unsigned long id) {
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id);
    return process ? CloseHandle(process) : GetLastError() == ERROR_ACCESS_DENIED;
}

void os_host_name(char out[HOST_NAME_BYTES]) {
    GetComputerNameA(out, &(DWORD){HOST_NAME_BYTES});
}

ScreeResult os_output_create(ScreeOutput *output) {
    output->handle =
        CreateFileW(wide_from_utf8(output->temporary_path).text, GENERIC_READ, SHARE_ALL, NULL, CREATE_NEW, 0, NULL);
    output->is_pending = output->handle != INVALID_HANDLE_VALUE;
    return output->is_pending || GetLastError() == ERROR_FILE_EXISTS ? SCREE_OK : windows_fail(SCREE_ERROR_IO, "write");
}

ScreeResult os_output_rename(const ScreeOutput *output) {
    Wide path = wide_from_utf8(output->path), temporary = wide_from_utf8(output->temporary_path);
    DWORD security[MAX_SECURITY_BYTES / sizeof(DWORD)], size = 0;
    if (GetFileSecurityW(path.text, DACL_SECURITY_INFORMATION, security, sizeof security, &size))
        SetFileSecurityW(temporary.text, DACL_SECURITY_INFORMATION, security);
    return MoveFileExW(temporary.text, path.text, MOVEFILE_REPLACE_EXISTING) ? SCREE_OK
                                                                             : windows_fail(SCREE_ERROR_IO, "write");
}

void os_output_close(const ScreeOutput *output) {
    CloseHandle(output->handle);
}

/* Opening it without sharing fails while its writer has it open. */
void os_output_remove_abandoned(const char *temporary_path, bool needs_proof) {
    (void)needs_proof;
    HANDLE file = CreateFileW(wide_from_utf8(temporary_path).text, GENERIC_READ | DELETE, 0, NULL, OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
}
