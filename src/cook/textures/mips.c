#include "cook/textures/mips.h"

#include <string.h>

enum {
    RECENT_ROWS = 3
};

/* The box filter's taps along one axis: two texels, or parts of three if the size is odd. */
typedef struct Taps {
    uint32_t first, count;
    float weights[RECENT_ROWS];
} Taps;

static float srgb_to_linear(float value) {
    return value > 0.04045F ? powf((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F;
}

void transfer_function_init(TransferFunction *function, bool is_srgb) {
    float *values = function->to_linear;
    for (int i = 0; i < 256; i++) {
        values[i] = is_srgb ? srgb_to_linear((float)i / 255) : (float)i / 255;
        function->to_eighths[i] = (uint16_t)lroundf(values[i] * LINEAR_STEPS * 8);
    }
    for (int step = 0, nearest = 0; step <= LINEAR_STEPS; step++) {
        while (nearest < 255 && values[nearest] + values[nearest + 1] < 2.0F * (float)step / LINEAR_STEPS)
            nearest++;
        function->from_steps[step] = (uint8_t)nearest;
    }
}

static Taps taps_for(uint32_t index, uint32_t size) {
    if (size == 1)
        return (Taps){0, 1, {1}};
    if (size % 2 == 0)
        return (Taps){2 * index, 2, {0.5F, 0.5F}};
    uint32_t half = size / 2;
    float inverse = 1 / (float)size;
    return (Taps){2 * index, 3, {(float)(half - index) * inverse, (float)half * inverse, (float)(index + 1) * inverse}};
}

static uint8_t *recent_row(const MipBuilder *builder, uint32_t mip, uint32_t y) {
    return builder->recent[mip] + (size_t)(y % RECENT_ROWS) * texture_mip_size(builder->width, mip) * 4;
}

static void average(const MipBuilder *builder, const uint8_t *const *rows, Taps across, Taps down, uint8_t out[4]) {
    float color[3] = {0}, alpha = 0, total = 0;
    for (uint32_t y = 0; y < down.count; y++) {
        const uint8_t *texel = rows[y] + (size_t)across.first * 4;
        for (uint32_t x = 0; x < across.count; x++, texel += 4) {
            float area = down.weights[y] * across.weights[x];
            float weight = builder->weighs_alpha ? area * ((float)texel[3] + 0.01F) : area;
            for (int i = 0; i < 3; i++)
                color[i] += weight * builder->function->to_linear[texel[i]];
            alpha += area * (float)texel[3];
            total += weight;
        }
    }
    float scale = LINEAR_STEPS / total;
    for (int i = 0; i < 3; i++)
        out[i] = builder->function->from_steps[(size_t)(color[i] * scale + 0.5F)];
    out[3] = (uint8_t)(alpha + 0.5F); /* NOLINT(bugprone-incorrect-roundings): never negative */
}

/* The common case, four texels of equal weight, in integers. */
static void average_four(const TransferFunction *function, const uint8_t *above, const uint8_t *below, uint8_t out[4]) {
    const uint16_t *linear = function->to_eighths;
    for (int i = 0; i < 3; i++)
        out[i] =
            function
                ->from_steps[(linear[above[i]] + linear[above[4 + i]] + linear[below[i]] + linear[below[4 + i]] + 16) /
                             32];
    out[3] = (uint8_t)((above[3] + above[7] + below[3] + below[7] + 2) / 4);
}

/* Makes a row of the mip after `mip`. */
static void halve(const MipBuilder *builder, uint32_t mip, Taps down, uint8_t *out) {
    const uint8_t *rows[RECENT_ROWS];
    for (uint32_t i = 0; i < RECENT_ROWS; i++)
        rows[i] = recent_row(builder, mip, down.first + i);
    uint32_t width = texture_mip_size(builder->width, mip), half = texture_mip_size(width, 1);
    bool is_even = width % 2 == 0 && down.count == 2;
    for (uint32_t x = 0; x < half; x++, out += 4) {
        const uint8_t *above = rows[0] + (size_t)x * 8, *below = rows[1] + (size_t)x * 8;
        if (is_even && (!builder->weighs_alpha || (above[3] & above[7] & below[3] & below[7]) == 255))
            average_four(builder->function, above, below, out);
        else
            average(builder, rows, taps_for(x, width), down, out);
    }
}

ScreeResult mips_begin(MipBuilder *builder) {
    for (uint32_t mip = 0; mip < bit_width(MAX(builder->width, builder->height)); mip++)
        TRY(ALLOCATE(builder->recent[mip], (size_t)RECENT_ROWS * texture_mip_size(builder->width, mip) * 4));
    return SCREE_OK;
}

ScreeResult mips_add_row(MipBuilder *builder, uint32_t y, const uint8_t *rgba) {
    memcpy(recent_row(builder, 0, y), rgba, (size_t)builder->width * 4);
    for (uint32_t mip = 0;; mip++) {
        TRY(builder->sink.take(builder->sink.user, mip, y, recent_row(builder, mip, y)));
        uint32_t height = texture_mip_size(builder->height, mip), next_y = y ? (y - 1) / 2 : 0;
        Taps down = taps_for(next_y, height);
        if (mip + 1 == bit_width(MAX(builder->width, builder->height)) || y + 1 != down.first + down.count)
            return SCREE_OK;
        y = next_y;
        halve(builder, mip, down, recent_row(builder, mip + 1, y));
    }
}

void mips_free(MipBuilder *builder) {
    for (size_t mip = 0; mip < TEXTURE_MAX_MIPS; mip++)
        free(builder->recent[mip]);
}
