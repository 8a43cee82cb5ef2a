/* Writes OpenEXR files. */
#ifndef SCREE_CLI_EXR_H
#define SCREE_CLI_EXR_H

#include "scratch.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* One channel of 32-bit floats, compressed without loss. Returns false, with errno set, on failure. */
bool write_exr(FILE *stream, const float *values, uint32_t width, uint32_t height, Scratch *scratch);

#endif
