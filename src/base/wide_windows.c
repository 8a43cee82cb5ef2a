#include "base/wide_windows.h"

#include "base/memory.h"

Wide wide_from_utf8(const char *text) {
    Wide wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide.text, WIDE_UNITS))
        wide.text[0] = 0;
    return wide;
}

ScreeResult windows_fail(ScreeResult code, const char *action) {
    DWORD error = GetLastError();
    wchar_t wide[256] = {0};
    char cause[3 * COUNT_OF(wide)] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   error, 0, wide, COUNT_OF(wide), NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, cause, sizeof cause, NULL, NULL);
    return FAIL(error == ERROR_NOT_ENOUGH_MEMORY ? SCREE_ERROR_MEMORY : code, "cannot %s: %s(error %lu)", action, cause,
                error);
}
