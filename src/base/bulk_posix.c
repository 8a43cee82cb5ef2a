#include "base/bulk_os.h"

#include <sys/mman.h>

void *bulk_map(size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void bulk_unmap(void *bytes, size_t size) {
    munmap(bytes, size);
}
