/* Writes NumPy's array files. Each writer returns false, with errno set, on failure. */
#ifndef SCREE_CLI_NPY_H
#define SCREE_CLI_NPY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* An array of four-byte values, such as "<f4". One channel gives two dimensions, and more give three. */
bool write_npy(FILE *stream, const void *values, const char *type, uint32_t width, uint32_t height, uint32_t channels);

/* The same for "<u4" in two channels, which come from an array each. */
bool write_npy_pairs(FILE *stream, const uint32_t *firsts, const uint32_t *seconds, uint32_t width, uint32_t height);

#endif
