/* Blended draws that change block, textures and shader all the time must not cost a descriptor set each. */
#include "sheets.h"

#include "cook/cook.h"

#include "dim_green.shader.h"

#include <stdatomic.h>

/* Each pixel has a pile of sheets, and each sheet a mesh and a material of its own. */
enum {
    SIDE = 100,
    PIXELS = SIDE * SIDE,
    LAYERS = 10,
    SHEETS = PIXELS * LAYERS,
    IMAGES = 7,
};

static atomic_uint sets_made;

void __real_scree_cmd_bind(ScreeCommands *commands, uint32_t set, const ScreeBinding *bindings, uint32_t count);
ScreeResult __real_scree_set_create(ScreeDevice *device, const ScreeSetDesc *desc, ScreeSet *out);

void __wrap_scree_cmd_bind(ScreeCommands *commands, uint32_t set, const ScreeBinding *bindings, uint32_t count) {
    sets_made++;
    __real_scree_cmd_bind(commands, set, bindings, count);
}

ScreeResult __wrap_scree_set_create(ScreeDevice *device, const ScreeSetDesc *desc, ScreeSet *out) {
    sets_made++;
    return __real_scree_set_create(device, desc, out);
}

typedef struct Sheet {
    float color[3];
    uint32_t image;
    bool halves_green;
} Sheet;

static Sheet sheets[LAYERS][PIXELS]; /* from the back */

/* The bits of an image's number say which of its channels are on. */
static bool has_channel(uint32_t image, int channel) {
    return (image + 1) >> channel & 1;
}

/* A card, and a material for each sheet. */
static ScreeAsset *cook_materials(Random *random) {
    Card card = card_make(1);
    for (uint32_t i = 0; i < IMAGES; i++)
        card_add_image(&card, 1, 1,
                       &(Texel){255 * has_channel(i, 0), 255 * has_channel(i, 1), 255 * has_channel(i, 2), 255});
    for (uint32_t i = 0; i < SHEETS; i++) {
        Sheet *sheet = &sheets[i / PIXELS][i % PIXELS];
        for (int channel = 0; channel < 3; channel++)
            sheet->color[channel] = (float)random_between(random, 0.2, 1);
        sheet->image = random_below(random, IMAGES);
        sheet->halves_green = random_below(random, 2);
        AssetMaterial material = asset_material_default();
        material.factors = paint(sheet->color[0], sheet->color[1], sheet->color[2], 0.5F);
        material.maps[MAP_BASE_COLOR].image = sheet->image;
        assert_ok(ARRAY_PUSH(card.source.description.materials, material));
    }
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, &(ScreeCookDesc){.threads = 1}, &asset));
    return asset;
}

static void add_sheets(ScreeScene *scene) {
    Random random = {1};
    ScreeAsset *asset = cook_materials(&random);
    ScreeModel model;
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){.asset = asset, .meshes_only = true}, &model));
    scree_asset_destroy(asset);
    for (uint32_t step = 0; step < SHEETS; step++) {
        uint32_t i = step * 7919 % SHEETS, layer = i / PIXELS, column = i % SIDE, row = i % PIXELS / SIDE;
        ScreeMaterial material;
        assert_ok(scree_model_material(scene, model, 1 + i, &material));
        if (sheets[layer][i % PIXELS].halves_green)
            assert_ok(scree_material_set_shader(scene, material, &dim_green));
        add_instance(scene, add_mesh(scene, &SHEET, material),
                     placed_at(column + 0.5, -0.5 - row, layer + random_between(&random, 0, 0.9), 0.5));
    }
}

static Texel blended_color(uint32_t pixel) {
    double color[3] = {0};
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        const Sheet *sheet = &sheets[layer][pixel];
        for (int channel = 0; channel < 3; channel++) {
            double own = has_channel(sheet->image, channel) ? sheet->color[channel] : 0;
            color[channel] = (color[channel] + own * (sheet->halves_green && channel == 1 ? 0.5 : 1)) / 2;
        }
    }
    return (Texel){srgb_byte(color[0]), srgb_byte(color[1]), srgb_byte(color[2])};
}

static void a_hundred_thousand_blended_meshes_draw_in_order(void **state) {
    Studio *studio = *state;
    add_sheets(studio->fixture.scene);
    ScreeFrameDesc frame = {SIDE,
                            SIDE,
                            {{SIDE / 2.0, -SIDE / 2.0, 20}, {SIDE / 2.0, -SIDE / 2.0, 0}, .ortho_height = SIDE},
                            .background = (float[3]){0},
                            .lighting = SCREE_LIGHTING_UNLIT};
    CapturedImage *captured = &studio->image;
    captured->width = captured->height = SIDE;
    assert_ok(scree_renderer_capture(studio->fixture.renderer, &frame, &(ScreePicture){*captured->rgba}));
    assert_true(scree_renderer_stats(studio->fixture.renderer).draw_calls >= SHEETS);
    assert_uint_in_range(sets_made, 1, SHEETS / 50);
    for (uint32_t i = 0; i < PIXELS; i++)
        assert_pixel_is(captured, i % SIDE, i / SIDE, 1, blended_color(i));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_blended_meshes_draw_in_order),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
}
