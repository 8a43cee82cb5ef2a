/* A triangle's samples are differences from their mean, in YCoCg (Malvar and Sullivan, "YCoCg-R: A Color Space with RGB
 * Reversibility and Low Dynamic Range", 2003), with steps that fit their range. */
#include "asset/baked_colors.h"

#define ZERO_CODE (float)(1U << (BAKED_CHANNEL_BITS - 1))

enum {
    MAX_STEP_CODE = (1 << BAKED_STEP_BITS) - 1
};

static float step_of(uint32_t code) {
    return (float)(1U << code / 2) * (code % 2 ? 1.41421356F : 1) * BAKED_FINEST_STEP;
}

static Vec3 palette_mean(uint32_t palette) {
    return vec3_scale((Vec3){(float)(palette & 0xFF), (float)(palette >> 8 & 0xFF), (float)(palette >> 16 & 0xFF)},
                      1.0F / 255);
}

static float palette_step(uint32_t palette, uint32_t channel) {
    return step_of(palette >> (BAKED_STEPS_SHIFT + (channel ? BAKED_STEP_BITS : 0)) & MAX_STEP_CODE);
}

static Vec3 square_root(Vec3 color) {
    return (Vec3){sqrtf(color.x), sqrtf(color.y), sqrtf(color.z)};
}

static void find_differences(Vec3 color, Vec3 mean, float out[3]) {
    Vec3 d = vec3_sub(square_root(color), mean);
    out[0] = (d.x + 2 * d.y + d.z) / 4;
    out[1] = (d.x - d.z) / 2;
    out[2] = (2 * d.y - d.x - d.z) / 4;
}

static uint32_t choose_palette(const Vec3 *colors, uint32_t count) {
    Vec3 sum = {0};
    for (uint32_t i = 0; i < count; i++)
        sum = vec3_add(sum, colors[i]);
    Vec3 mean = vec3_scale(square_root(vec3_scale(sum, 1 / (float)count)), 255);
    uint32_t palette = (uint32_t)(mean.x + 0.5F) | (uint32_t)(mean.y + 0.5F) << 8 | (uint32_t)(mean.z + 0.5F) << 16;

    float low[3] = {0}, high[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        float differences[3];
        find_differences(colors[i], palette_mean(palette), differences);
        for (uint32_t channel = 0; channel < 3; channel++) {
            low[channel] = MIN(low[channel], differences[channel]);
            high[channel] = MAX(high[channel], differences[channel]);
        }
    }
    uint32_t codes[2] = {0};
    for (uint32_t channel = 0; channel < 3; channel++) {
        float needed = MAX(-low[channel] / (ZERO_CODE + 0.5F), high[channel] / (ZERO_CODE - 0.5F));
        for (uint32_t *code = &codes[channel > 0]; *code < MAX_STEP_CODE && step_of(*code) < needed;)
            ++*code;
    }
    return palette | (codes[0] | codes[1] << BAKED_STEP_BITS) << BAKED_STEPS_SHIFT;
}

/* Each sample takes over the rounding error of the one before, or a plain area beside a strong colour would be tinted.
 */
void baked_colors_encode(const Vec3 *colors, BakedTriangle *triangle) {
    uint32_t count = baked_sample_count(triangle->grid), palette = choose_palette(colors, count);
    float carried[3] = {0}, scales[3];
    for (uint32_t channel = 0; channel < 3; channel++)
        scales[channel] = 1 / palette_step(palette, channel);
    for (uint32_t i = 0; i < count; i++) {
        float differences[3];
        find_differences(colors[i], palette_mean(palette), differences);
        uint32_t sample = 0;
        for (uint32_t channel = 0; channel < 3; channel++) {
            float wanted = differences[channel] * scales[channel] + carried[channel] + ZERO_CODE;
            uint32_t code = (uint32_t)CLAMP(wanted + 0.5F, 0, 2 * ZERO_CODE - 1);
            carried[channel] = CLAMP(wanted - (float)code, -0.5F, 0.5F);
            sample |= code << channel * BAKED_CHANNEL_BITS;
        }
        triangle->samples[i] = (uint16_t)sample;
    }
    triangle->palette = palette;
}

static uint32_t first_sample(const uint32_t *words, uint32_t triangle) {
    return words[BAKED_HEADER_WORDS * triangle + 1] & BAKED_MAX_SAMPLES;
}

uint32_t baked_colors_word_count(const uint32_t *words, uint32_t triangle_count) {
    uint32_t last = triangle_count - 1;
    uint32_t sample_count = first_sample(words, last) + baked_sample_count(baked_colors_grid(words, last));
    return baked_word_count(triangle_count, sample_count);
}

static float take_channel(BitReader *reader) {
    return (float)bits_take(reader, BAKED_CHANNEL_BITS) - ZERO_CODE;
}

static float to_linear(float root) {
    root = CLAMP(root, 0, 1);
    return root * root;
}

void baked_colors_decode(const uint32_t *words, uint32_t triangle_count, uint32_t triangle, Vec3 *colors) {
    uint32_t palette = words[BAKED_HEADER_WORDS * triangle], bit = first_sample(words, triangle) * BAKED_SAMPLE_BITS;
    BitReader reader = {.next = words + BAKED_HEADER_WORDS * triangle_count + bit / 32};
    bits_take(&reader, bit % 32);
    Vec3 mean = palette_mean(palette);
    float luma_step = palette_step(palette, 0), chroma_step = palette_step(palette, 1);
    for (uint32_t i = 0, count = baked_sample_count(baked_colors_grid(words, triangle)); i < count; i++) {
        float y = luma_step * take_channel(&reader);
        float co = chroma_step * take_channel(&reader);
        float cg = chroma_step * take_channel(&reader);
        colors[i] =
            (Vec3){to_linear(mean.x + y + co - cg), to_linear(mean.y + y + cg), to_linear(mean.z + y - co - cg)};
    }
}

void baked_colors_pack(const BakedTriangle *triangles, uint32_t triangle_count, uint32_t *words) {
    BitWriter writer = {.next = words + BAKED_HEADER_WORDS * triangle_count};
    for (uint32_t t = 0, first = 0; t < triangle_count; t++) {
        BakedGrid grid = triangles[t].grid;
        *words++ = triangles[t].palette;
        *words++ = first | grid.rows << BAKED_ROWS_SHIFT | grid.aspect << BAKED_ASPECT_SHIFT |
                   grid.base_edge << BAKED_EDGE_SHIFT;
        uint32_t count = baked_sample_count(grid);
        for (uint32_t i = 0; i < count; i++)
            bits_put(&writer, triangles[t].samples[i], BAKED_SAMPLE_BITS);
        first += count;
    }
    bits_flush(&writer);
}
