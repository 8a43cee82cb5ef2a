/* Colours as OBJ and PLY files store them. Neither format says whether the maximum is 1, 255 or 65535, so it is
 * inferred from the values. */
#ifndef SCREE_IMPORT_COLOR_RANGE_H
#define SCREE_IMPORT_COLOR_RANGE_H

#include "base/memory.h"

#include <math.h>

/* Infinity is full intensity in any range, and stands for a missing alpha. */
typedef struct FileColor {
    float rgba[4];
} FileColor;

typedef Array(FileColor) FileColors;

typedef enum ColorType {
    COLOR_BYTE,
    COLOR_INTEGER, /* maximum 255 or 65535 */
    COLOR_REAL,    /* maximum 1, 255 or 65535 */
} ColorType;

#define NO_COLOR ((FileColor){{INFINITY, INFINITY, INFINITY, INFINITY}})

static inline bool color_is_missing(FileColor color) {
    return color.rgba[0] == INFINITY;
}

typedef struct Color {
    uint8_t rgba[4];
} Color;

/* What decides the range, for each channel. All zero is empty. */
typedef struct ColorSurvey {
    uint64_t count, missing_count;
    uint64_t fractions[4], bytes[4], words[4]; /* values strictly between 0 and 1, from 2 to 255, and from 256 up */
    FileColor low, high;
} ColorSurvey;

void color_survey_add(ColorSurvey *survey, const FileColor *colors, size_t count);

/* The result does not depend on the order of merging. */
void color_survey_merge(ColorSurvey *survey, const ColorSurvey *other);

/* All zero means that there are no colours. */
typedef struct ColorRange {
    bool is_present;
    bool lacks_some;     /* some are NO_COLOR */
    bool is_translucent; /* some are */
    bool is_placeholder; /* all are one opaque grey, as tools write for a mesh that was never painted */
    bool is_white;       /* and that grey is white */
    bool ignores_alpha;  /* it never exceeds 1 of 255, as tools that have no use for it write */
    float scales[4];     /* to 0..255 */
} ColorRange;

/* Infers the range of RGB and, separately, of alpha. */
ColorRange color_range_infer(const ColorSurvey *survey, const ColorType types[4]);

/* Rounds a value from 0 to 255. */
static inline uint8_t color_byte(float value) {
    return value > 0 ? (uint8_t)(value < 255 ? value + 0.5F : 255) : 0;
}

static inline Color color_range_narrow(const ColorRange *range, FileColor color) {
    Color out;
    for (int channel = 0; channel < 4; channel++)
        out.rgba[channel] = color_byte(color.rgba[channel] * range->scales[channel]);
    out.rgba[3] = range->ignores_alpha ? 255 : out.rgba[3];
    return out;
}

#endif
