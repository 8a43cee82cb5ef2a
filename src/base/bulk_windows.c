#include "base/bulk_os.h"

#include "base/wide_windows.h"

void *bulk_map(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void bulk_unmap(void *bytes, size_t size) {
    (void)size;
    VirtualFree(bytes, 0, MEM_RELEASE);
}
