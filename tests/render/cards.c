#include "cards.h"

#include "cook/cook.h"

#include <png.h>
#include <stdio.h>

Card card_make(uint32_t cells) {
    size_t side = cells + 1, count = side * side;
    float (*positions)[3] = test_calloc(count, sizeof *positions), (*uvs)[2] = test_calloc(2 * count, sizeof *uvs);
    uint32_t (*indices)[6] = test_calloc((size_t)cells * cells, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % side, y = i / side, below = i + (uint32_t)side;
        float u = (float)x / (float)cells, v = (float)y / (float)cells;
        positions[i][0] = 2 * u - 1, positions[i][1] = 1 - 2 * v;
        uvs[i][0] = u, uvs[i][1] = v;
        uvs[count + i][0] = 1 - u, uvs[count + i][1] = 1 - v;
        if (x < cells && y < cells)
            memcpy(indices[y * cells + x], (uint32_t[]){i, below, below + 1, i, below + 1, i + 1}, sizeof *indices);
    }
    ScreeMeshDesc mesh = {(uint32_t)count, 2 * cells * cells, *positions, .uvs = {*uvs, uvs[count]},
                          .indices = *indices};
    ScreeMaterialDesc white = scree_material_default();
    white.base_color[0] = white.base_color[1] = white.base_color[2] = 1;
    Card card;
    assert_ok(source_from_mesh(&mesh, &white, NULL, &card.source));
    card.material = card.source.description.materials.items;
    card.mesh = card.source.meshes.items;
    test_free(positions);
    test_free(uvs);
    test_free(indices);
    return card;
}

uint32_t card_add_image(Card *card, uint32_t width, uint32_t height, const Texel *texels) {
    SceneDescription *description = &card->source.description;
    png_image png = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *bytes = arena_allocate(&description->arena, size, 1);
    assert_true(png_image_write_to_memory(&png, bytes, &size, false, texels, 0, NULL));
    assert_ok(ARRAY_PUSH(description->images, (AssetImage){"card.png", bytes, size}));
    return (uint32_t)description->images.count - 1;
}

AssetMap *card_add_map(Card *card, MapKind kind, uint32_t width, uint32_t height, const Texel *texels) {
    card->material->maps[kind].image = card_add_image(card, width, height, texels);
    return &card->material->maps[kind];
}

static void *repeated(const void *item, size_t item_bytes, size_t count) {
    uint8_t *items = memory_allocate(count, item_bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(items + i * item_bytes, item, item_bytes);
    return items;
}

void card_set_color(Card *card, Texel color) {
    card->mesh->colors = repeated(&color, sizeof color, card->mesh->vertex_count);
}

void card_set_tangent(Card *card, const float tangent[4]) {
    card->mesh->tangents = repeated(tangent, 4 * sizeof(float), card->mesh->vertex_count);
}

static void keep_warning(void *user, const char *message) {
    Studio *studio = user;
    studio->warning_count++;
    snprintf(studio->warning, sizeof studio->warning, "%s", message);
}

Studio *studio_open(uint64_t texture_bytes, ScreeCapabilities disabled) {
    Studio *studio = test_calloc(1, sizeof *studio);
    Fixture *fixture = &studio->fixture;
    ScreeDeviceDesc device = fixture_device();
    device.disabled |= disabled;
    assert_ok(scree_device_create(&device, &fixture->device));
    assert_ok(scree_scene_create(&fixture->scene));
    ScreeRendererDesc desc = {fixture->device, fixture->scene, .texture_bytes = texture_bytes,
                              .logger = {keep_warning, studio}};
    assert_ok(scree_renderer_create(&desc, &fixture->renderer));
    return studio;
}

void studio_close(Studio *studio) {
    scree_renderer_destroy(studio->fixture.renderer);
    assert_ok(scree_device_wait_idle(studio->fixture.device));
    scree_device_destroy(studio->fixture.device);
    scree_scene_destroy(studio->fixture.scene);
    test_free(studio);
}

int studio_setup(void **state) {
    *state = studio_open(0, 0);
    return 0;
}

int studio_setup_cpu_path(void **state) {
    Studio *studio = *state = studio_open(0, 0);
    studio->path = SCREE_PATH_CPU;
    return 0;
}

int studio_teardown(void **state) {
    studio_close(*state);
    return 0;
}

void studio_show(Studio *studio, Card card, const ScreeTransform *transform) {
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, &(ScreeCookDesc){.threads = 1}, &asset));
    studio_show_asset(studio, asset, transform);
}

void studio_show_asset(Studio *studio, ScreeAsset *asset, const ScreeTransform *transform) {
    ScreeScene *scene = studio->fixture.scene;
    assert_ok(scree_model_remove(scene, studio->model));
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){.asset = asset, .meshes_only = true}, &studio->model));
    scree_asset_destroy(asset);
    ScreeInstanceDesc instance = {.transform = transform};
    assert_ok(scree_model_mesh(scene, studio->model, 0, &instance.mesh));
    assert_ok(scree_instance_add(scene, &instance, &studio->instance));
}

ScreeFrameDesc studio_frame(uint32_t size, ScreeShow show) {
    static const float black[3] = {0};
    return (ScreeFrameDesc){.width = size,
                            .height = size,
                            .camera = {.eye = {0, 0, 5}, .ortho_height = 2},
                            .full_detail = true,
                            .raster = SCREE_RASTER_COMPUTE,
                            .show = show,
                            .tonemap = SCREE_TONEMAP_NONE,
                            .background = black};
}

const CapturedImage *studio_capture(Studio *studio, ScreeFrameDesc frame) {
    frame.path = studio->path;
    fixture_capture(&studio->fixture, &frame, &studio->image);
    return &studio->image;
}

Texel pixel_at(const CapturedImage *image, uint32_t x, uint32_t y) {
    const uint8_t *rgba = image->rgba[y * image->width + x];
    return (Texel){rgba[0], rgba[1], rgba[2], rgba[3]};
}

void check_pixel(const CapturedImage *image, uint32_t x, uint32_t y, int tolerance, Texel expected, const char *file,
                 int line) {
    Texel got = pixel_at(image, x, y);
    if (abs(got.r - expected.r) > tolerance || abs(got.g - expected.g) > tolerance ||
        abs(got.b - expected.b) > tolerance)
        fail_msg("%s:%d: pixel (%u, %u) is %d %d %d, not %d %d %d", file, line, x, y, got.r, got.g, got.b, expected.r,
                 expected.g, expected.b);
}
