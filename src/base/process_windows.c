#include "base/process.h"

#include "base/wide_windows.h"

#include <io.h>
#include <process.h>

uint32_t process_id(void) {
    return (uint32_t)_getpid();
}

uint64_t process_memory_limit(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

void process_close_descriptor(int descriptor) {
    _close(descriptor);
}
