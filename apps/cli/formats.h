/* The file formats that the program writes. Each writer returns false, with errno set, on failure. */
#ifndef SCREE_CLI_FORMATS_H
#define SCREE_CLI_FORMATS_H

#include "console.h"

#include <scree/renderer.h>

#include <jansson.h>
#include <stdio.h>

bool write_png(FILE *stream, const uint8_t *rgba, size_t pitch, uint32_t width, uint32_t height);

/* A NumPy array of four-byte values, such as "<f4". One channel gives two dimensions, and more give three. */
bool write_npy(FILE *stream, const void *values, const char *type, uint32_t width, uint32_t height, uint32_t channels);

/* Takes over `value`, which is NULL if memory ran out while it was built. */
bool write_json(FILE *stream, json_t *value);

/* Takes over `value` too, and puts it on standard output: as JSON, or as `print_text` shows it. */
Status print_result(json_t *value, bool as_json, void (*print_text)(json_t *value));

/* An object's keys and values in two columns. */
void print_fields(json_t *object);

/* What --stats holds. */
json_t *stats_to_json(const ScreeFrameStats *stats);

#endif
