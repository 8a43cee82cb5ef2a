/* Scales the alpha of a mask's mips so that each covers as much as the image does (Castaño, "Computing Alpha Mipmaps",
 * 2010). It takes two passes over the rows: one to measure, and one to apply. */
#ifndef SCREE_COOK_TEXTURES_ALPHA_COVERAGE_H
#define SCREE_COOK_TEXTURES_ALPHA_COVERAGE_H

#include "base/error.h"

typedef struct AlphaCoverage AlphaCoverage;

/* `out` needs destroying even after a failure. */
ScreeResult alpha_coverage_create(uint32_t width, uint32_t height, uint8_t cutoff, AlphaCoverage **out);
void alpha_coverage_destroy(AlphaCoverage *coverage);

/* A RowSink whose user is the AlphaCoverage. */
ScreeResult alpha_coverage_measure(void *user, uint32_t mip, uint32_t y, const uint8_t *rgba);

/* Call between the passes. */
void alpha_coverage_solve(AlphaCoverage *coverage);

void alpha_coverage_apply(const AlphaCoverage *coverage, uint32_t mip, uint32_t y, uint8_t *rgba);

#endif
