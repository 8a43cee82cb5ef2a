#include "rhi/format.h"

#include "base/maths.h"
#include "base/memory.h"

enum {
    ROW_ALIGNMENT_BYTES = 256, /* what Direct3D 12 and WebGPU ask for */
    NO_STORAGE = SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_TARGET,
    ANY = NO_STORAGE | SCREE_TEXTURE_STORAGE,
};

static const FormatInfo formats[] = {
    [SCREE_FORMAT_NONE] = {"none", 0, .usage = 0},
    [SCREE_FORMAT_R8] = {"R8", 1, .usage = ANY},
    [SCREE_FORMAT_RG8] = {"RG8", 2, ANY, .attribute = true},
    [SCREE_FORMAT_RGBA8] = {"RGBA8", 4, ANY | SCREE_TEXTURE_SRGB_VIEW, .attribute = true},
    [SCREE_FORMAT_RGBA8_SRGB] = {"RGBA8_SRGB", 4, .usage = NO_STORAGE},
    [SCREE_FORMAT_BGRA8] = {"BGRA8", 4, .usage = NO_STORAGE},
    [SCREE_FORMAT_BGRA8_SRGB] = {"BGRA8_SRGB", 4, .usage = NO_STORAGE},
    [SCREE_FORMAT_RGBA8_UINT] = {"RGBA8_UINT", 4, ANY, .integer = true, .attribute = true},
    [SCREE_FORMAT_RGB10A2] = {"RGB10A2", 4, ANY, .attribute = true},
    [SCREE_FORMAT_RG11B10_FLOAT] = {"RG11B10_FLOAT", 4, .usage = ANY},
    [SCREE_FORMAT_RG16_FLOAT] = {"RG16_FLOAT", 4, ANY, .attribute = true},
    [SCREE_FORMAT_RGBA16_FLOAT] = {"RGBA16_FLOAT", 8, ANY, .attribute = true},
    [SCREE_FORMAT_RGBA16_UINT] = {"RGBA16_UINT", 8, ANY, .integer = true, .attribute = true},
    [SCREE_FORMAT_R32_UINT] = {"R32_UINT", 4, ANY, .integer = true, .attribute = true},
    [SCREE_FORMAT_RG32_UINT] = {"RG32_UINT", 8, ANY, .integer = true, .attribute = true},
    [SCREE_FORMAT_RGBA32_UINT] = {"RGBA32_UINT", 16, ANY, .integer = true, .attribute = true},
    [SCREE_FORMAT_R32_FLOAT] = {"R32_FLOAT", 4, ANY, .attribute = true},
    [SCREE_FORMAT_RG32_FLOAT] = {"RG32_FLOAT", 8, ANY, .attribute = true},
    [SCREE_FORMAT_RGB32_FLOAT] = {"RGB32_FLOAT", 12, .attribute = true},
    [SCREE_FORMAT_RGBA32_FLOAT] = {"RGBA32_FLOAT", 16, ANY, .attribute = true},
    [SCREE_FORMAT_D32] = {"D32", 4, .usage = NO_STORAGE},
};

const FormatInfo *format_info(ScreeFormat format) {
    return &formats[(size_t)format < COUNT_OF(formats) ? format : SCREE_FORMAT_NONE];
}

uint64_t format_texture_bytes(const ScreeTextureDesc *desc) {
    uint64_t texels = 0;
    for (uint32_t mip = 0; mip < desc->mips; mip++)
        texels += (uint64_t)MAX(desc->width >> mip, 1) * MAX(desc->height >> mip, 1) * desc->layers;
    return texels * format_info(desc->format)->bytes;
}

uint32_t scree_format_row_pitch(ScreeFormat format, uint32_t width) {
    return ALIGN_UP(format_info(format)->bytes * width, ROW_ALIGNMENT_BYTES);
}
