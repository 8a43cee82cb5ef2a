/* Predictive coding of a channel. Each cluster picks a predictor: the parallelogram rule (Touma and Gotsman, "Triangle
 * Mesh Compression", 1998), an edge midpoint, or a guide value. It also picks a shift that splits each residual. The
 * high parts are then distributed alike across the page, and become symbols for zstd's entropy coder; the low parts are
 * raw bits. */
#include "asset/coder.h"

#include <float.h>

typedef enum Predictor {
    PREDICT_PARALLELOGRAM,
    PREDICT_MIDPOINT,
    PREDICT_GUIDE,
    PREDICT_CONSTANT,
} Predictor;

enum {
    PREDICTOR_BITS = 2,
    WIDTH_BITS = 5,
    SYMBOL_BITS = 2, /* how many bits of a typical residual stay in its symbol */
    ESCAPE = 63,
};

static uint32_t stream_of(const Channel *channel) {
    return MIN(channel->index, CHANNEL_OF_FACE_IDS);
}

/* Zigzag coding: small residuals of either sign become small unsigned numbers. */
static uint32_t zigzag(uint32_t difference) {
    return difference << 1 ^ (0 - (difference >> 31));
}

static uint32_t unzigzag(uint32_t code) {
    return code >> 1 ^ (0 - (code & 1));
}

static inline void put_code(BitWriter *bits, uint32_t code) {
    bits_put(bits, code != 0, 1);
    if (!code)
        return;
    uint32_t top = bit_width(code) - 1;
    bits_put(bits, top, WIDTH_BITS);
    bits_put(bits, code ^ 1U << top, top);
}

static uint32_t take_code(PageDecoder *decoder) {
    if (!decoder_take_bits(decoder, 1))
        return 0;
    uint32_t top = decoder_take_bits(decoder, WIDTH_BITS);
    return 1U << top | decoder_take_bits(decoder, top);
}

void number_encode(PageEncoder *encoder, uint32_t value, uint32_t *previous) {
    put_code(&encoder->bits, zigzag(value - *previous));
    *previous = value;
}

uint32_t number_decode(PageDecoder *decoder, uint32_t *previous) {
    return *previous += unzigzag(take_code(decoder));
}

static inline uint32_t predict(Predictor predictor, const Channel *channel, const uint32_t *values, uint32_t index) {
    Neighbours from = channel->neighbours[index];
    if (predictor == PREDICT_PARALLELOGRAM)
        return values[from.left] + values[from.right] - values[from.behind];
    if (predictor == PREDICT_MIDPOINT)
        return values[from.left] + (uint32_t)((int32_t)(values[from.right] - values[from.left]) >> 1);
    return channel->guide[index];
}

/* Computes the residuals' codes, and returns the sum of their bit widths as an estimate of their cost. */
static inline uint32_t find_differences(Predictor predictor, const Channel *channel, const uint32_t *values,
                                        uint32_t *restrict codes) {
    uint32_t width_sum = 0, count = channel->count;
    for (uint32_t i = 1; i < count; i++)
        codes[i] = values[i] - predict(predictor, channel, values, i);
    for (uint32_t i = 1; i < count; i++) { /* a float's exponent gives the width in a loop that vectorizes */
        codes[i] = zigzag(codes[i]);
        float rounded = (float)(int32_t)(codes[i] >> 1) * 2 + (float)(int32_t)(codes[i] & 1) + 0.5F;
        uint32_t bits = 0;
        memcpy(&bits, &rounded, sizeof bits);
        width_sum += (bits >> (FLT_MANT_DIG - 1)) - (FLT_MAX_EXP - 2);
    }
    return width_sum;
}

void channel_encode(PageEncoder *encoder, Channel channel, const uint32_t *values) {
    number_encode(encoder, values[0], &encoder->history.first_values[channel.index]);
    if (channel.count < 2 || memcmp(values, values + 1, (channel.count - 1) * sizeof *values) == 0) {
        bits_put(&encoder->bits, PREDICT_CONSTANT, PREDICTOR_BITS);
        return;
    }
    uint32_t codes[PREDICT_CONSTANT][CLUSTER_MAX_VERTICES];
    Predictor best = PREDICT_PARALLELOGRAM;
    uint32_t min_cost = UINT32_MAX;
    for (Predictor predictor = 0; predictor <= (channel.guide ? PREDICT_GUIDE : PREDICT_MIDPOINT); predictor++) {
        uint32_t cost = find_differences(predictor, &channel, values, codes[predictor]);
        best = cost < min_cost ? predictor : best;
        min_cost = MIN(cost, min_cost);
    }
    uint32_t mean_width = min_cost / (channel.count - 1);
    uint32_t shift = CLAMP(mean_width, SYMBOL_BITS, 32) - SYMBOL_BITS;
    BitWriter own = encoder->bits, *bits = &own; /* in registers, as no symbol can overwrite it */
    bits_put(bits, best, PREDICTOR_BITS);
    bits_put(bits, shift, WIDTH_BITS);
    for (uint32_t i = 1; i < channel.count; i++) {
        uint32_t code = codes[best][i];
        encoder_put_symbol(encoder, stream_of(&channel), MIN(code >> shift, ESCAPE));
        if (code >> shift < ESCAPE)
            bits_put(bits, code & ((1U << shift) - 1), shift);
        else
            put_code(bits, code);
    }
    encoder->bits = own;
}

/* Inlined for each predictor. The bit position stays in a local, where the compiler can keep it in a register. */
static inline void decode_values(PageDecoder *decoder, Predictor predictor, const Channel *channel, uint32_t *values) {
    uint32_t shift = decoder_take_bits(decoder, WIDTH_BITS);
    const uint8_t *symbols = decoder->streams[stream_of(channel)];
    const uint8_t *bits = decoder->bits;
    size_t position = decoder->bits_read;
    for (uint32_t i = 1, count = channel->count; i < count; i++) {
        uint32_t symbol = *symbols++;
        uint32_t code = 0;
        if (symbol < ESCAPE) {
            code = symbol << shift | bits_at(bits, position, shift);
            position += shift;
        } else {
            decoder->bits_read = position;
            code = take_code(decoder);
            position = decoder->bits_read;
        }
        values[i] = predict(predictor, channel, values, i) + unzigzag(code);
    }
    decoder->bits_read = position;
    decoder->streams[stream_of(channel)] = symbols;
}

bool channel_decode(PageDecoder *decoder, Channel channel, uint32_t *values) {
    values[0] = number_decode(decoder, &decoder->history.first_values[channel.index]);
    switch (decoder_take_bits(decoder, PREDICTOR_BITS)) {
    case PREDICT_PARALLELOGRAM:
        decode_values(decoder, PREDICT_PARALLELOGRAM, &channel, values);
        return true;
    case PREDICT_MIDPOINT:
        decode_values(decoder, PREDICT_MIDPOINT, &channel, values);
        return true;
    case PREDICT_GUIDE:
        if (channel.guide)
            decode_values(decoder, PREDICT_GUIDE, &channel, values);
        return channel.guide;
    default:
        for (uint32_t i = 1; i < channel.count; i++)
            values[i] = values[0];
        return true;
    }
}
