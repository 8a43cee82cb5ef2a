#include "import/color_range.h"

#include <math.h>

/* How many values lie strictly between 0 and 1, from 2 to 255, and above. */
typedef struct Census {
    size_t fractions, bytes, words;
} Census;

/* Reals go by the majority, as reconstructed colours overshoot their range here and there. */
static float scale_of(Census census, ColorType type) {
    bool is_real = type == COLOR_REAL;
    if (is_real && census.fractions >= census.bytes + census.words)
        return 255;
    return type != COLOR_BYTE && census.words > (is_real ? census.bytes : 0) ? 1.0F / 257 : 1;
}

void color_range_narrow(FileColors colors, const ColorType types[4], uint8_t (*out)[4]) {
    Census censuses[2][COLOR_TYPE_COUNT] = {0}; /* colours, then alpha */
    for (int channel = 0; channel < 4; channel++) {
        Census census = censuses[channel == 3][types[channel]];
        for (size_t i = 0; i < colors.count; i++) {
            float value = colors.items[i].rgba[channel];
            census.fractions += (value > 0) & (value < 1);
            census.bytes += (value >= 2) & (value < 256);
            census.words += (value >= 256) & (value < INFINITY);
        }
        censuses[channel == 3][types[channel]] = census;
    }
    float scales[4];
    for (int channel = 0; channel < 4; channel++)
        scales[channel] = scale_of(censuses[channel == 3][types[channel]], types[channel]);
    for (size_t i = 0; i < colors.count; i++)
        for (int channel = 0; channel < 4; channel++)
            out[i][channel] = color_byte(colors.items[i].rgba[channel] * scales[channel]);
}
