/* Writes PNG files, many times as fast as libpng does. Each writer returns false, with errno set, on failure. */
#ifndef SCREE_CLI_PNG_H
#define SCREE_CLI_PNG_H

#include "scratch.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct ColorImage {
    const uint8_t *rgba;
    size_t pitch; /* the bytes from one row to the next */
    uint32_t width, height;
    bool has_alpha; /* otherwise the file is RGB */
} ColorImage;

bool write_color_png(FILE *stream, const ColorImage *image, Scratch *scratch);

/* Pixels that hit a surface and were written as 0, because their depth does not round to a step from 1 to 65535. */
typedef struct UnfitDepths {
    uint64_t too_near, too_far;
} UnfitDepths;

typedef struct DepthImage {
    const float *depth;
    uint32_t width, height;
    double scale;       /* steps in a scene unit */
    UnfitDepths *unfit; /* is added to */
} DepthImage;

/* 16-bit grey. */
bool write_depth_png(FILE *stream, const DepthImage *image, Scratch *scratch);

#endif
