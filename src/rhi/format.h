/* What the RHI knows about formats. */
#ifndef SCREE_RHI_FORMAT_H
#define SCREE_RHI_FORMAT_H

#include <scree/rhi.h>

typedef struct FormatInfo {
    const char *name;
    uint32_t bytes;
    ScreeTextureUsage usage; /* what a texture of it may be */
    bool integer, attribute;
} FormatInfo;

/* An unknown format gives the entry of SCREE_FORMAT_NONE, which allows nothing. */
const FormatInfo *format_info(ScreeFormat format);

/* Of all its texels, tightly packed. */
uint64_t format_texture_bytes(const ScreeTextureDesc *desc);

#endif
