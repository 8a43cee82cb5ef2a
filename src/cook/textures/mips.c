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

static uint8_t *recent_weights(const MipBuilder *builder, uint32_t mip, uint32_t y) {
    return builder->weights[mip] + (size_t)(y % RECENT_ROWS) * texture_mip_size(builder->width, mip);
}

uint8_t *mips_row_weights(const MipBuilder *builder, uint32_t y) {
    return recent_weights(builder, 0, y);
}

/* Consecutive rows of one mip. */
typedef struct Rows {
    const uint8_t *texels[RECENT_ROWS], *weights[RECENT_ROWS];
    Taps down;
} Rows;

static Rows rows_under(const MipBuilder *builder, uint32_t mip, Taps down) {
    Rows rows = {.down = down};
    for (uint32_t i = 0; i < RECENT_ROWS; i++) {
        rows.texels[i] = recent_row(builder, mip, down.first + i);
        rows.weights[i] = recent_weights(builder, mip, down.first + i);
    }
    return rows;
}

/* Returns the mean weight, rounded up so that it is 0 only if all are. Texels without weight still count a little, and
 * so give a plain average where there are no others. */
static uint8_t average(const MipBuilder *builder, const Rows *rows, Taps across, uint8_t out[4]) {
    float color[3] = {0}, alpha = 0, total = 0, used = 0;
    for (uint32_t y = 0; y < rows->down.count; y++) {
        const uint8_t *texel = rows->texels[y] + (size_t)across.first * 4, *weights = rows->weights[y] + across.first;
        for (uint32_t x = 0; x < across.count; x++, texel += 4) {
            float area = rows->down.weights[y] * across.weights[x];
            float weight = area * (builder->weighs_alpha ? (float)texel[3] + 0.01F : (float)weights[x] + 0.0001F);
            for (int i = 0; i < 3; i++)
                color[i] += weight * builder->function->to_linear[texel[i]];
            alpha += area * (float)texel[3];
            used += area * (float)weights[x];
            total += weight;
        }
    }
    float scale = LINEAR_STEPS / total;
    for (int i = 0; i < 3; i++)
        out[i] = builder->function->from_steps[(size_t)(color[i] * scale + 0.5F)];
    out[3] = (uint8_t)(alpha + 0.5F); /* NOLINT(bugprone-incorrect-roundings): never negative */
    return (uint8_t)MIN(ceilf(used), 255);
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

/* Makes row `y` of the mip after `mip`. */
static void halve(const MipBuilder *builder, uint32_t mip, Taps down, uint32_t y) {
    Rows rows = rows_under(builder, mip, down);
    uint8_t *out = recent_row(builder, mip + 1, y), *out_weights = recent_weights(builder, mip + 1, y);
    uint32_t width = texture_mip_size(builder->width, mip), half = texture_mip_size(width, 1);
    bool is_even = width % 2 == 0 && down.count == 2, weighs_alpha = builder->weighs_alpha;
    for (size_t x = 0; x < half; x++, out += 4) {
        const uint8_t *above = rows.texels[0] + x * 8, *below = rows.texels[1] + x * 8;
        const uint8_t *upper = rows.weights[0] + x * 2, *lower = rows.weights[1] + x * 2;
        if (is_even && (weighs_alpha ? (above[3] & above[7] & below[3] & below[7]) == 255
                                     : !((upper[0] ^ upper[1]) | (upper[0] ^ lower[0]) | (upper[0] ^ lower[1])))) {
            average_four(builder->function, above, below, out);
            out_weights[x] = upper[0];
        } else {
            out_weights[x] = average(builder, &rows, taps_for((uint32_t)x, width), out);
        }
    }
}

static Taps taps_around(uint32_t index, uint32_t size) {
    uint32_t first = MAX(index, 1) - 1, count = MIN(index + 2, size) - first;
    return (Taps){first, count, {1 / (float)count, 1 / (float)count, 1 / (float)count}};
}

static bool has_any_weight(const Rows *rows, Taps across) {
    uint8_t any = 0;
    for (uint32_t y = 0; y < rows->down.count; y++)
        for (uint32_t x = 0; x < across.count; x++)
            any |= rows->weights[y][across.first + x];
    return any;
}

/* Needs the row below too, if there is one. */
static ScreeResult give_dilated(const MipBuilder *builder, uint32_t mip, uint32_t y) {
    uint32_t width = texture_mip_size(builder->width, mip);
    Rows rows = rows_under(builder, mip, taps_around(y, texture_mip_size(builder->height, mip)));
    const uint8_t *weights = recent_weights(builder, mip, y);
    memcpy(builder->dilated, recent_row(builder, mip, y), (size_t)width * 4);
    for (uint32_t x = 0; x < width; x++)
        if (!weights[x] && has_any_weight(&rows, taps_around(x, width)))
            average(builder, &rows, taps_around(x, width), builder->dilated + (size_t)x * 4);
    return builder->sink.take(builder->sink.user, mip, y, builder->dilated);
}

/* Passes on the rows that row `y` completes. */
static ScreeResult give_rows(const MipBuilder *builder, uint32_t mip, uint32_t y) {
    if (!builder->has_weights || !mip)
        return builder->sink.take(builder->sink.user, mip, y, recent_row(builder, mip, y));
    if (y)
        TRY(give_dilated(builder, mip, y - 1));
    return y + 1 == texture_mip_size(builder->height, mip) ? give_dilated(builder, mip, y) : SCREE_OK;
}

ScreeResult mips_begin(MipBuilder *builder) {
    size_t texels = 0;
    uint32_t mip_count = bit_width(MAX(builder->width, builder->height));
    for (uint32_t mip = 0; mip < mip_count; mip++)
        texels += (size_t)RECENT_ROWS * texture_mip_size(builder->width, mip);
    TRY(ALLOCATE(builder->dilated, (size_t)builder->width * 4 + texels * 5));
    uint8_t *next = builder->dilated + (size_t)builder->width * 4;
    for (uint32_t mip = 0; mip < mip_count; mip++) {
        texels = (size_t)RECENT_ROWS * texture_mip_size(builder->width, mip);
        builder->recent[mip] = next;
        builder->weights[mip] = next + texels * 4;
        next += texels * 5;
    }
    return SCREE_OK;
}

ScreeResult mips_add_row(MipBuilder *builder, uint32_t y, const uint8_t *rgba) {
    memcpy(recent_row(builder, 0, y), rgba, (size_t)builder->width * 4);
    for (uint32_t mip = 0;; mip++) {
        TRY(give_rows(builder, mip, y));
        uint32_t height = texture_mip_size(builder->height, mip), next_y = y ? (y - 1) / 2 : 0;
        Taps down = taps_for(next_y, height);
        if (mip + 1 == bit_width(MAX(builder->width, builder->height)) || y + 1 != down.first + down.count)
            return SCREE_OK;
        y = next_y;
        halve(builder, mip, down, y);
    }
}

void mips_free(MipBuilder *builder) {
    free(builder->dilated);
}
