#include "files.h"

#include "base/file.h"
#include "base/memory.h"

#include <scree/asset.h>

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

static const char *const SOURCES[] = {"hills.obj", "hills.mtl", "hills.png"};
static const char MATERIAL[] = "newmtl hills\nKd 1 1 1\nmap_Kd hills.png\nnorm hills.png\n";

void hills_make(Hills *hills, uint32_t cells, double phase) {
    uint32_t side = cells + 1;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t column = i % side, row = i / side, next = i + side;
        double x = 2.0 * column / cells - 1, z = 2.0 * row / cells - 1;
        double y = 0.1 * sin(7 * x + phase) * cos(5 * z) + 0.01 * sin(61 * x) * sin(73 * z + phase);
        memcpy(hills->positions[i], (float[]){(float)x, (float)y, (float)z}, sizeof *hills->positions);
        if (column < cells && row < cells)
            memcpy(hills->indices[row * cells + column], (uint32_t[]){i, next, next + 1, i, next + 1, i + 1},
                   sizeof *hills->indices);
    }
    hills->mesh = (ScreeMeshDesc){side * side, 2 * cells * cells, *hills->positions, .indices = *hills->indices};
}

static Path path_in(const char *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.900s/%.100s", folder, name);
    return path;
}

static ScreeResult write_obj(const char *path, const Hills *hills) {
    FILE *file = fopen(path, "w");
    if (!file)
        return FAIL(SCREE_ERROR_IO, "cannot create %s", path);
    fprintf(file, "mtllib hills.mtl\nusemtl hills\n");
    for (uint32_t i = 0; i < hills->mesh.vertex_count; i++) {
        const float *p = hills->positions[i];
        fprintf(file, "v %g %g %g\nvt %g %g\n", p[0], p[1], p[2], p[0], p[2]);
    }
    for (size_t i = 0; i < hills->mesh.triangle_count; i++) {
        const uint32_t *c = hills->mesh.indices + 3 * i;
        fprintf(file, "f %u/%u %u/%u %u/%u\n", c[0] + 1, c[0] + 1, c[1] + 1, c[1] + 1, c[2] + 1, c[2] + 1);
    }
    return fclose(file) == 0 ? SCREE_OK : FAIL(SCREE_ERROR_IO, "cannot write %s", path);
}

static ScreeResult write_png(const char *path, uint32_t size) {
    uint8_t (*texels)[3] = NULL;
    TRY(ALLOCATE(texels, (size_t)size * size));
    for (uint32_t i = 0; i < size * size; i++)
        memcpy(texels[i], (uint8_t[]){(uint8_t)(96 + i % size % 64), (uint8_t)(96 + i / size % 64), 255}, 3);
    png_image png = {.version = PNG_IMAGE_VERSION, .width = size, .height = size, .format = PNG_FORMAT_RGB};
    bool written = png_image_write_to_file(&png, path, false, texels, 0, NULL);
    free(texels);
    return written ? SCREE_OK : FAIL(SCREE_ERROR_IO, "cannot write %s: %s", path, png.message);
}

static ScreeResult make_file(Files *files, Hills *hills, uint32_t number) {
    const char *folder = files->folder.text;
    hills_make(hills, number == TERRAIN_FILE ? MAX_CELLS : number * number * 2, number);
    TRY(write_obj(path_in(folder, SOURCES[0]).text, hills));
    TRY(file_write(path_in(folder, SOURCES[1]).text, MATERIAL, strlen(MATERIAL)));
    TRY(write_png(path_in(folder, SOURCES[2]).text, 50 * (FILE_COUNT - number)));
    ScreeAsset *asset = NULL;
    TRY(scree_asset_open(path_in(folder, SOURCES[0]).text, NULL, &asset));
    char name[32];
    snprintf(name, sizeof name, "%u.scree", number);
    files->cooked[number] = path_in(folder, name);
    ScreeResult result = scree_asset_save(asset, files->cooked[number].text, NULL);
    scree_asset_destroy(asset);
    return result;
}

ScreeResult files_make(Files *files, Hills *hills) {
    const char *temporary = getenv("TMPDIR");
    Path folder = path_in(temporary ? temporary : "/tmp", "scree-soak-XXXXXX");
    if (!mkdtemp(folder.text))
        return FAIL(SCREE_ERROR_IO, "cannot create %s", folder.text);
    files->folder = folder;
    for (uint32_t number = 0; number < FILE_COUNT; number++)
        TRY(make_file(files, hills, number));
    return SCREE_OK;
}

void files_remove(const Files *files) {
    if (!*files->folder.text)
        return;
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
        remove(path_in(files->folder.text, SOURCES[i]).text);
    for (uint32_t number = 0; number < FILE_COUNT; number++)
        remove(files->cooked[number].text);
    remove(files->folder.text);
}
