#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

uint32_t process_id(void) {
    return (uint32_t)getpid();
}

/* A container's limit is in the root of its own cgroup tree. */
uint64_t process_memory_limit(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit data;
    if (getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur < bytes)
        bytes = data.rlim_cur;
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file)
        return bytes;
    char text[32];
    uint64_t group_bytes = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return group_bytes && group_bytes < bytes ? group_bytes : bytes;
}

void process_close_descriptor(int descriptor) {
    close(descriptor);
}
