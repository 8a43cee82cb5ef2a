/* Filtering of virtual textures, against a sampler that knows nothing of tiles. */
#include "cards.h"

#include "asset/texture.h"
#include "scene/scene.h"

enum {
    WIDTH = 389, /* three tiles and a sliver; odd at several mips */
    HEIGHT = 262,
    MIP_COUNT = 9,
    SIZE = 96,
};

static Texel mips[MIP_COUNT][WIDTH * HEIGHT];

static int mip_size(int size, int mip) {
    return MAX(size >> mip, 1);
}

static int wrap(int texel, int size, MapWrap mode) {
    int folded = (texel % (2 * size) + 2 * size) % (2 * size);
    if (mode == MAP_WRAP_CLAMP)
        return CLAMP(texel, 0, size - 1);
    return mode == MAP_WRAP_REPEAT || folded < size ? folded % size : 2 * size - 1 - folded;
}

static double green_at(const AssetMap *map, int mip, int x, int y) {
    int width = mip_size(WIDTH, mip), height = mip_size(HEIGHT, mip);
    double value = mips[mip][wrap(y, height, map->wrap_v) * width + wrap(x, width, map->wrap_u)].g / 255.0;
    return pow((value + 0.055) / 1.055, 2.4);
}

static double sample_mip(const AssetMap *map, int mip, double u, double v, bool is_nearest) {
    double x = u * mip_size(WIDTH, mip) - 0.5, y = v * mip_size(HEIGHT, mip) - 0.5;
    if (is_nearest)
        return green_at(map, mip, (int)floor(x + 0.5), (int)floor(y + 0.5));
    int left = (int)floor(x), top = (int)floor(y);
    double a = x - left, b = y - top;
    return (1 - b) * ((1 - a) * green_at(map, mip, left, top) + a * green_at(map, mip, left + 1, top)) +
           b * ((1 - a) * green_at(map, mip, left, top + 1) + a * green_at(map, mip, left + 1, top + 1));
}

/* A pixel covers `minor` by `major` texels. The major axis is at `angle` in the texture, and slants in the image. */
typedef struct Case {
    double minor, major, angle;
    AssetMap map;
} Case;

/* The mean of `count` samples along the major axis, which have the variance that a square of `minor` lacks. */
static double sample_line(const Case *c, int mip, int count, double minor, double u, double v) {
    double spacing = count > 1 ? sqrt((c->major * c->major - minor * minor) / (count * count - 1)) : 0, sum = 0;
    for (int i = 0; i < count; i++) {
        double along = spacing * (i - (count - 1) / 2.0);
        sum += sample_mip(&c->map, CLAMP(mip, 0, MIP_COUNT - 1), u + along * cos(c->angle) / WIDTH,
                          v + along * sin(c->angle) / HEIGHT, c->major > 1 ? c->map.nearest_min : c->map.nearest_mag);
    }
    return sum / count;
}

static double sample(const Case *c, double u, double v) {
    double minor = MAX(MAX(c->minor, c->major / 8), 1), level = c->map.first_mip_only ? 0 : log2(minor);
    level = MIN(c->map.nearest_mip ? round(level) : level, MIP_COUNT - 1);
    int count = (int)ceil(c->major / minor), mip = (int)level;
    double linear = (1 - (level - mip)) * sample_line(c, mip, count, minor, u, v) +
                    (level - mip) * sample_line(c, mip + 1, MIN(count, 4), minor, u, v);
    return 255 * (1.055 * pow(linear, 1 / 2.4) - 0.055);
}

/* The image's centre shows the texture's first corner, so that every edge wraps. */
static void set_transform(Case *c) {
    const double SLANT = 0.6, texels[2] = {WIDTH, HEIGHT};
    const double major[2] = {cos(c->angle) * c->major, sin(c->angle) * c->major};
    const double minor[2] = {-sin(c->angle) * c->minor, cos(c->angle) * c->minor};
    for (int axis = 0; axis < 2; axis++) {
        float *row = c->map.transform[axis];
        row[0] = (float)((major[axis] * cos(SLANT) - minor[axis] * sin(SLANT)) * SIZE / texels[axis]);
        row[1] = (float)((major[axis] * sin(SLANT) + minor[axis] * cos(SLANT)) * SIZE / texels[axis]);
        row[2] = -(row[0] + row[1]) / 2;
    }
}

static void read_mips(const Studio *studio) {
    const ScreeAsset *asset = scene_model(studio->fixture.scene, studio->model.slot)->asset;
    TexelCache *cache = NULL;
    assert_ok(texel_cache_create(0, &cache));
    for (int mip = 1; mip < MIP_COUNT; mip++) {
        TexelRect rect = {(uint32_t)mip, 0, 0, (uint32_t)mip_size(WIDTH, mip), (uint32_t)mip_size(HEIGHT, mip)};
        assert_ok(texel_cache_read(cache, asset, 0, rect, &mips[mip]->r, rect.width * sizeof(Texel)));
    }
    texel_cache_destroy(cache);
}

/* Noise with contrast at every scale, so that a wrong texel shows in any mip. */
static void make_noise(void) {
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t green = 70;
        for (uint32_t scale = 0; scale < 8; scale += 2)
            green += 45 * random_below(&(Random){(i / WIDTH >> scale) << 20 | (i % WIDTH >> scale) << 4 | scale}, 2);
        mips[0][i] = (Texel){.g = (uint8_t)green, .a = 255};
    }
}

static void assert_matches_sampler(Studio *studio, Case c) {
    make_noise();
    set_transform(&c);
    Card card = card_make(1);
    c.map.image = card_add_image(&card, WIDTH, HEIGHT, mips[0]);
    card.material->maps[MAP_BASE_COLOR] = c.map;
    studio_show(studio, card, NULL);
    read_mips(studio);
    const CapturedImage *image = studio_capture(studio, studio_frame(SIZE, SCREE_SHOW_ALBEDO));
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            double uv[2];
            for (int i = 0; i < 2; i++)
                uv[i] = (c.map.transform[i][0] * (x + 0.5) + c.map.transform[i][1] * (y + 0.5)) / SIZE +
                        c.map.transform[i][2];
            wrong += fabs(pixel_at(image, x, y).g - sample(&c, uv[0], uv[1])) > 3;
        }
    }
    bool has_steps = c.map.nearest_mag || c.map.nearest_min; /* there, rounding may pick the neighbour */
    if (wrong > (has_steps ? SIZE * SIZE / 100 : 0))
        fail_msg("%u pixels are wrong at %g by %g texels, wraps %d and %d", wrong, c.minor, c.major, c.map.wrap_u,
                 c.map.wrap_v);
}

static void trilinear_filtering_is_seamless_in_every_wrap_mode(void **state) {
    const double scales[] = {0.3, 1.4, 5.5, 40, 110, 700};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++)
        for (MapWrap mode = 0; mode < 3; mode++)
            assert_matches_sampler(*state, (Case){scales[i], scales[i], i, {.wrap_u = mode, .wrap_v = (mode + i) % 3}});
}

static void anisotropic_probes_cross_tiles_and_edges(void **state) {
    const double axes[][2] = {{0.5, 2.5}, {1.2, 8.5}, {1, 30}, {20, 90}};
    for (uint32_t i = 0; i < COUNT_OF(axes); i++)
        for (MapWrap mode = 0; mode < 3; mode++)
            assert_matches_sampler(
                *state, (Case){axes[i][0], axes[i][1], 0.4 + i + mode, {.wrap_u = mode, .wrap_v = (mode + i) % 3}});
}

static void other_filters_hold(void **state) {
    assert_matches_sampler(*state, (Case){0.4, 0.4, 1, {.nearest_mag = true}});
    assert_matches_sampler(*state, (Case){3, 3, 1, {.nearest_mag = true, .nearest_mip = true}});
    assert_matches_sampler(*state, (Case){5, 5, 2, {.nearest_min = true, .wrap_u = MAP_WRAP_MIRROR}});
    assert_matches_sampler(*state, (Case){6, 6, 3, {.first_mip_only = true}});
}

/* Rows of black and white, seen with a pixel to a row and six texels along it. */
static void a_surface_seen_at_a_slant_stays_sharp(void **state) {
    static Texel texels[SIZE][6 * SIZE];
    for (uint32_t y = 0; y < SIZE; y++)
        for (uint32_t x = 0; x < 6 * SIZE; x++)
            texels[y][x] = (Texel){.r = y % 2 ? 255 : 0, .g = x % 2 ? 255 : 0, .a = 255};
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, 6 * SIZE, SIZE, *texels);
    studio_show(*state, card, NULL);
    const CapturedImage *image = studio_capture(*state, studio_frame(SIZE, SCREE_SHOW_ALBEDO));
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        assert_pixel(image, i % SIZE, i / SIZE, 14, i / SIZE % 2 ? 255 : 0, 188, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trilinear_filtering_is_seamless_in_every_wrap_mode),
        cmocka_unit_test(anisotropic_probes_cross_tiles_and_edges),
        cmocka_unit_test(other_filters_hold),
        cmocka_unit_test(a_surface_seen_at_a_slant_stays_sharp),
    };
    const struct CMUnitTest of_the_draw_list[] = {cmocka_unit_test(anisotropic_probes_cross_tiles_and_edges)};
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown) +
           RUN_TESTS(argc, argv, of_the_draw_list, studio_setup_cpu_path, studio_teardown);
}
