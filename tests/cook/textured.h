/* Cooks images on a triangle, and reads the textures back. */
#ifndef SCREE_TESTS_COOK_TEXTURED_H
#define SCREE_TESTS_COOK_TEXTURED_H

#include "asset/texture.h"
#include "cook/cook.h"
#include "import/image.h"
#include "support/test.h"

/* One triangle whose UVs repeat its textures, with one material and no maps. */
Source textured_source(void);

/* Encodes the pixels, as PNG or else as JPEG of that quality with halved chroma. Returns the image's number. */
uint32_t textured_add_image(Source *source, Image image, int jpeg_quality);

/* The image as the base colour of such a source. */
Source textured_with(Image image, int jpeg_quality);

ScreeAsset *textured_cook(Source source, ScreeCookDesc desc);

/* Smooth colours with grain, like a photograph. Free the pixels of all these images. */
Image image_photograph(uint32_t width, uint32_t height);
Image image_noise(uint32_t width, uint32_t height);
Image textured_read_mip(const ScreeAsset *asset, uint32_t texture, uint32_t mip);

static inline uint8_t *pixel_of(Image image, size_t x, size_t y) {
    return image.rgba + (y * image.width + x) * 4;
}

#endif
