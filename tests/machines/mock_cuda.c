/* CUDA's driver, for the GPUs in MOCK_CUDA: each is 32 hex digits of a UUID and a comma. Device memory is the
 * host's, and an import maps what lavapipe exported. Like the real one, it does not start in the fork of a process in
 * which it had, needs a current context, and runs queued work only when that is waited for. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    NOT_INITIALIZED = 3,
    INVALID_CONTEXT = 201,
    UUID_CHARS = 33,
    MAX_QUEUED = 16,
};

typedef struct ImportDesc {
    int type;
    struct {
        int fd;
        void *unused;
    } handle;
    unsigned long long size;
} ImportDesc;

typedef struct Import {
    char *file;
    size_t file_bytes;
} Import;

static pid_t process;
static _Thread_local int context_depth;
static _Atomic int live_objects;
static struct {
    void *to;
    const void *from;
    size_t size;
} queued[MAX_QUEUED];
static int queued_count;

static const char *gpus(void) {
    const char *list = getenv("MOCK_CUDA");
    return list ? list : "";
}

#pragma GCC visibility push(default)

/* Contexts, imports, mappings and allocations. */
int mock_cuda_live_objects(void) {
    return live_objects;
}

/* A consumer's work on some stream. */
void mock_cuda_queue_copy(void *to, const void *from, size_t size) {
    queued[queued_count++] = (__typeof__(*queued)){to, from, size};
}

int cuInit(unsigned flags) {
    process = process ? process : getpid();
    return process == getpid() ? SUCCESS : NOT_INITIALIZED;
}

int cuGetErrorString(int result, const char **text) {
    *text = "mock failure";
    return SUCCESS;
}

int cuDeviceGetCount(int *count) {
    *count = (int)(strlen(gpus()) / UUID_CHARS);
    return SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return SUCCESS;
}

int cuDeviceGetUuid_v2(uint8_t *uuid, int device) {
    for (size_t i = 0; i < 16; i++) {
        const char *digits = gpus() + (size_t)device * UUID_CHARS + 2 * i;
        uuid[i] = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
    }
    return SUCCESS;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &process;
    live_objects++;
    return SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    live_objects--;
    return SUCCESS;
}

int cuCtxPushCurrent_v2(void *context) {
    context_depth++;
    return SUCCESS;
}

int cuCtxPopCurrent_v2(void **context) {
    context_depth--;
    return SUCCESS;
}

#define NEED_CONTEXT()                                                                                                 \
    if (context_depth != 1)                                                                                            \
    return INVALID_CONTEXT

int cuCtxSynchronize(void) {
    NEED_CONTEXT();
    for (int i = 0; i < queued_count; i++)
        memcpy(queued[i].to, queued[i].from, queued[i].size);
    queued_count = 0;
    return SUCCESS;
}

int cuImportExternalMemory(Import **out, const ImportDesc *desc) {
    NEED_CONTEXT();
    struct stat status;
    if (fstat(desc->handle.fd, &status) != 0 || (size_t)status.st_size < desc->size)
        return INVALID_VALUE;
    *out = malloc(sizeof **out);
    **out =
        (Import){mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, desc->handle.fd, 0), status.st_size};
    close(desc->handle.fd);
    live_objects++;
    return SUCCESS;
}

/* Lavapipe's file starts with its size, and then the offset of the memory. */
int cuExternalMemoryGetMappedBuffer(char **address, const Import *import, const unsigned long long *offset) {
    NEED_CONTEXT();
    *address = import->file + ((const size_t *)import->file)[1] + *offset;
    live_objects++;
    return SUCCESS;
}

int cuDestroyExternalMemory(Import *import) {
    NEED_CONTEXT();
    munmap(import->file, import->file_bytes);
    free(import);
    live_objects--;
    return SUCCESS;
}

int cuMemAlloc_v2(void **address, size_t size) {
    NEED_CONTEXT();
    *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    live_objects++;
    return SUCCESS;
}

/* It cannot tell a mapping from an allocation, so it only counts. */
int cuMemFree_v2(void *address) {
    NEED_CONTEXT();
    live_objects--;
    return SUCCESS;
}

int cuMemcpyDtoD_v2(void *to, const void *from, size_t size) {
    NEED_CONTEXT();
    memcpy(to, from, size);
    return SUCCESS;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) {
    return cuMemcpyDtoD_v2(to, from, size);
}
