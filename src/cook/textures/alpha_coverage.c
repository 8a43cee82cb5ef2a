#include "cook/textures/alpha_coverage.h"

#include "asset/texture_table.h"

static const double TOLERANCE = 0.06; /* relative error in alpha coverage */

/* A fine, regular pattern averages to one value that no scale can split, so each mip is also measured with dither. */
typedef struct MipAlpha {
    uint64_t counts[2][256]; /* of bilinearly filtered alpha: plain, and dithered */
    uint8_t *rows;           /* the last two rows of each of those */
    bool is_dithered;
    uint32_t found; /* the cutoff at which the mip has the image's coverage; 0 to leave it alone */
} MipAlpha;

struct AlphaCoverage {
    uint32_t width, height, mip_count;
    uint8_t cutoff;
    uint64_t covered; /* texels of the image */
    MipAlpha mips[TEXTURE_MAX_MIPS];
};

ScreeResult alpha_coverage_create(uint32_t width, uint32_t height, uint8_t cutoff, AlphaCoverage **out) {
    TRY(ALLOCATE(*out, 1));
    AlphaCoverage *coverage = *out;
    coverage->width = width;
    coverage->height = height;
    coverage->mip_count = bit_width(MAX(width, height));
    coverage->cutoff = cutoff;
    for (uint32_t mip = 1; mip < coverage->mip_count; mip++)
        TRY(ALLOCATE(coverage->mips[mip].rows, (size_t)4 * texture_mip_size(width, mip)));
    return SCREE_OK;
}

void alpha_coverage_destroy(AlphaCoverage *coverage) {
    for (size_t mip = 0; coverage && mip < TEXTURE_MAX_MIPS; mip++)
        free(coverage->mips[mip].rows);
    free(coverage);
}

/* The noise is evenly spread over any patch of texels: Roberts's R2 sequence. */
static uint8_t dither(uint8_t alpha, uint32_t x, uint32_t y) {
    float noise = (float)((x * 49471 + y * 37345) % 65536) / 65536 - 0.5F;
    return (uint8_t)((float)alpha + 2 * noise * (float)MIN(alpha, 255 - alpha));
}

/* Filters at four points between each texel and its neighbours. */
static void count_filtered(const uint8_t *row, const uint8_t *below, size_t width, uint64_t counts[256]) {
    for (size_t x = 0; x < width; x++) {
        size_t right = MIN(x + 1, width - 1);
        uint32_t ring[4] = {row[x], row[right], below[right], below[x]};
        for (int i = 0; i < 4; i++)
            counts[(9 * ring[i] + 3 * (ring[(i + 1) % 4] + ring[(i + 3) % 4]) + ring[(i + 2) % 4] + 8) / 16]++;
    }
}

ScreeResult alpha_coverage_measure(void *user, uint32_t mip, uint32_t y, const uint8_t *rgba) {
    AlphaCoverage *coverage = user;
    size_t width = texture_mip_size(coverage->width, mip);
    if (!mip) {
        for (size_t x = 0; x < width; x++)
            coverage->covered += rgba[4 * x + 3] >= coverage->cutoff;
        return SCREE_OK;
    }
    MipAlpha *alpha = &coverage->mips[mip];
    for (size_t is_dithered = 0; is_dithered < 2; is_dithered++) {
        uint8_t *pair = alpha->rows + is_dithered * 2 * width, *row = pair + y % 2 * width;
        for (size_t x = 0; x < width; x++)
            row[x] = is_dithered ? dither(rgba[4 * x + 3], (uint32_t)x, y) : rgba[4 * x + 3];
        if (y)
            count_filtered(pair + (y - 1) % 2 * width, row, width, alpha->counts[is_dithered]);
        if (y + 1 == texture_mip_size(coverage->height, mip))
            count_filtered(row, row, width, alpha->counts[is_dithered]);
    }
    return SCREE_OK;
}

/* Returns the cutoff that passes closest to `target` samples, with its relative error in `miss`. Keeps the given cutoff
 * if that is within tolerance, as a change moves every soft edge. */
static uint32_t find_cutoff(const uint64_t counts[256], uint8_t cutoff, double target, double *miss) {
    uint64_t passing = 0;
    uint32_t best = cutoff;
    *miss = INFINITY;
    for (uint32_t tried = 255; tried > 0; tried--) {
        passing += counts[tried];
        double off = fabs((double)passing / target - 1);
        bool is_acceptable = tried == cutoff && off <= TOLERANCE;
        if (is_acceptable || off < *miss || (off == *miss && tried >= cutoff))
            best = tried, *miss = off;
        if (is_acceptable)
            break;
    }
    return best;
}

void alpha_coverage_solve(AlphaCoverage *coverage) {
    double share = (double)coverage->covered / ((double)coverage->width * coverage->height), miss = 0;
    for (uint32_t mip = 1; mip < coverage->mip_count && coverage->covered; mip++) {
        MipAlpha *alpha = &coverage->mips[mip];
        double target = share * 4 * texture_mip_size(coverage->width, mip) * texture_mip_size(coverage->height, mip);
        alpha->found = find_cutoff(alpha->counts[0], coverage->cutoff, target, &miss);
        alpha->is_dithered = miss > TOLERANCE;
        if (alpha->is_dithered)
            alpha->found = find_cutoff(alpha->counts[1], coverage->cutoff, target, &miss);
    }
}

void alpha_coverage_apply(const AlphaCoverage *coverage, uint32_t mip, uint32_t y, uint8_t *rgba) {
    const MipAlpha *alpha = &coverage->mips[mip];
    for (uint32_t x = 0; alpha->found && x < texture_mip_size(coverage->width, mip); x++, rgba += 4) {
        uint32_t value = alpha->is_dithered ? dither(rgba[3], x, y) : rgba[3];
        rgba[3] = (uint8_t)MIN((value * coverage->cutoff + alpha->found / 2) / alpha->found, 255);
    }
}
