/* Passes that upload, copy and clear. */
#ifndef SCREE_RENDER_CORE_TRANSFERS_H
#define SCREE_RENDER_CORE_TRANSFERS_H

#include "render/core/pass.h"

/* One pass. A write replaces `*to` with the new version, and writes to one buffer must not overlap. */
typedef struct Transfers Transfers;

Transfers *transfers_begin(PassBuilder *builder, const char *name);
/* `bytes` must last until the graph has executed. */
void transfers_upload(Transfers *transfers, ScreeResource *to, uint64_t offset, const void *bytes, uint64_t size);
void transfers_clear(Transfers *transfers, ScreeResource *buffer);
void transfers_clear_range(Transfers *transfers, ScreeResource *buffer, uint64_t offset, uint64_t size);
void transfers_copy(Transfers *transfers, ScreeResource *to, uint64_t offset, ScreeResource from, uint64_t from_offset,
                    uint64_t size);
/* The buffer's rows are scree_format_row_pitch() apart. */
void transfers_copy_to_texture(Transfers *transfers, ScreeResource *to, ScreeRect rect, ScreeResource from);
void transfers_copy_from_texture(Transfers *transfers, ScreeResource *to, ScreeResource from);
/* `texels` has tightly packed rows, and must last until the graph has executed. */
void transfers_upload_texels(Transfers *transfers, ScreeResource *to, uint32_t layer, ScreeRect rect,
                             const void *texels);
/* Between the same places of two textures. */
void transfers_copy_texels(Transfers *transfers, ScreeResource *to, uint32_t layer, ScreeRect rect, ScreeResource from);

/* A transient buffer that holds a copy of `bytes`. */
ScreeResource transfers_constants(Transfers *transfers, const char *name, const void *bytes, size_t size);

#endif
