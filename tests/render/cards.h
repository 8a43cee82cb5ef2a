/* What the tests of materials share: textured squares, and a renderer that looks at them straight on. */
#ifndef SCREE_TESTS_RENDER_CARDS_H
#define SCREE_TESTS_RENDER_CARDS_H

#include "fixture.h"

#include "import/source.h"

typedef struct Texel {
    uint8_t r, g, b, a;
} Texel;

/* A square from -1 to 1 in the plane z = 0, facing +z, with one material. UV set 0 shows an image upright, and set 1
 * turned half round. Change `source` as a test needs. */
typedef struct Card {
    Source source;
    AssetMaterial *material; /* white, with no maps */
    PlainMesh *mesh;
} Card;

/* Of `cells` by `cells` pairs of triangles. */
Card card_make(uint32_t cells);
/* Stores the texels as a PNG, and returns its number. */
uint32_t card_add_image(Card *card, uint32_t width, uint32_t height, const Texel *texels);
AssetMap *card_add_map(Card *card, MapKind kind, uint32_t width, uint32_t height, const Texel *texels);
/* Gives every vertex this colour, or this tangent. */
void card_set_color(Card *card, Texel color);
void card_set_tangent(Card *card, const float tangent[4]);

typedef struct Studio {
    Fixture fixture; /* only its device, scene and renderer */
    ScreePath path;  /* of every capture */
    ScreeModel model;
    ScreeInstance instance;
    uint32_t warning_count;
    char warning[256]; /* the last */
    CapturedImage image;
} Studio;

Studio *studio_open(uint64_t texture_bytes, ScreeCapabilities disabled);
void studio_close(Studio *studio);

/* For RUN_TESTS: a studio with the defaults. */
int studio_setup(void **state);
int studio_setup_cpu_path(void **state);
int studio_teardown(void **state);

/* Cooks the card, and puts it in the place of the last one. `transform` may be NULL. */
void studio_show(Studio *studio, Card card, const ScreeTransform *transform);
/* The same for a card that is cooked. It takes the reference. */
void studio_show_asset(Studio *studio, ScreeAsset *asset, const ScreeTransform *transform);

/* An orthographic view from +z that a card just fills, at full detail, over black. */
ScreeFrameDesc studio_frame(uint32_t size, ScreeShow show);
const CapturedImage *studio_capture(Studio *studio, ScreeFrameDesc frame);

/* Red, green and blue are each within `tolerance`. */
#define assert_pixel(image, x, y, tolerance, ...)                                                                      \
    check_pixel(image, x, y, tolerance, (Texel){__VA_ARGS__}, __FILE__, __LINE__)
#define assert_pixel_is(image, x, y, tolerance, texel) check_pixel(image, x, y, tolerance, texel, __FILE__, __LINE__)
void check_pixel(const CapturedImage *image, uint32_t x, uint32_t y, int tolerance, Texel expected, const char *file,
                 int line);
Texel pixel_at(const CapturedImage *image, uint32_t x, uint32_t y);

#endif
