/* The soak's content, which it makes itself: hills as arrays, and as .scree files in a folder of their own. */
#ifndef SCREE_BENCH_SOAK_FILES_H
#define SCREE_BENCH_SOAK_FILES_H

#include <scree/content.h>

enum {
    TERRAIN_FILE, /* of many pages; the others are small, and each has textures of another size */
    FILE_COUNT = 6,
    MAX_CELLS = 160
};

/* From -1 to 1 in x and z. */
typedef struct Hills {
    ScreeMeshDesc mesh;
    float positions[(MAX_CELLS + 1) * (MAX_CELLS + 1)][3];
    uint32_t indices[MAX_CELLS * MAX_CELLS][6];
} Hills;

void hills_make(Hills *hills, uint32_t cells, double phase);

typedef struct Path {
    char text[1024];
} Path;

typedef struct Files {
    Path folder, cooked[FILE_COUNT];
} Files;

/* Call files_remove even if this fails. `hills` is scratch. */
ScreeResult files_make(Files *files, Hills *hills);
void files_remove(const Files *files);

#endif
