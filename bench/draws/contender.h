/* One way to record draws. Each has a device of its own, and the same meshes, materials and pipelines. Lists are never
 * submitted, so buffers need no contents. Any failure ends the program. */
#ifndef SCREE_BENCH_CONTENDER_H
#define SCREE_BENCH_CONTENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PIPELINES = 4, /* bit 0 of the number: back faces are culled; bit 1: front faces are clockwise */
    MATERIALS = 64,
    MESHES = 64,
    BUFFER_BYTES = 4096, /* of each material, vertex and index buffer */
    VERTEX_BYTES = 12,
    INDEX_COUNT = 384,
    TARGET_SIDE = 256,
    KEEP = -1,
};

typedef struct Draw {
    float transform[16];
    int32_t pipeline, material, mesh; /* to bind first, or KEEP */
} Draw;

typedef struct Contender {
    const char *name;
    /* Opens the device of that name. `validate` turns on the API's validation. */
    void (*open)(const char *device_name, bool validate);
    void (*begin)(void);                             /* a list, and a render pass in it */
    void (*record)(const Draw *draws, size_t count); /* the part that is timed */
    void (*end)(void);
    void (*close)(void);
} Contender;

extern const Contender vulkan_contender, rhi_contender, sdl_contender;

_Noreturn void give_up(const char *who, const char *cause);

#endif
