/* Textures that a program gives to materials, against values worked out by hand. */
#include "cards.h"

enum {
    SIZE = 16
};

static const Texel QUARTERS[] = {{255, 0, 0, 255}, {0, 255, 0, 0}, {0, 0, 255, 255}, {255, 255, 255, 255}};
static const Texel YELLOW = {255, 255, 0, 255}, WHITE = {255, 255, 255, 255};

static ScreeAsset *cook_pixels(const Texel *texels, uint32_t side, ScreeImageUse use) {
    ScreeAsset *asset;
    ScreeImageDesc image = {.rgba = &texels->r, .width = side, .height = side, .use = use};
    assert_ok(scree_asset_from_image(&image, NULL, &asset));
    return asset;
}

/* The scene is left with the only reference. */
static void set_map(Studio *studio, ScreeMaterial material, ScreeMap map, ScreeAsset *asset) {
    assert_ok(scree_material_set_map(studio->fixture.scene, material, map,
                                     &(ScreeMapDesc){.asset = asset, .nearest_mag = true}));
    scree_asset_destroy(asset);
}

static ScreeMaterial show_card(Studio *studio, bool is_yellow) {
    Card card = card_make(3);
    if (is_yellow)
        card_add_map(&card, MAP_BASE_COLOR, 1, 1, &YELLOW);
    studio_show(studio, card, NULL);
    ScreeMaterial material;
    assert_ok(scree_model_material(studio->fixture.scene, studio->model, 0, &material));
    return material;
}

static const CapturedImage *albedo(Studio *studio) {
    return studio_capture(studio, studio_frame(SIZE, SCREE_SHOW_ALBEDO));
}

/* `order` gives, in reading order, which of QUARTERS each quarter of the image shows. */
static void assert_shows_quarters(Studio *studio, const char *order) {
    const CapturedImage *image = albedo(studio);
    for (uint32_t i = 0; i < 4; i++)
        assert_pixel_is(image, 4 + i % 2 * 8, 4 + i / 2 * 8, 0, QUARTERS[order[i] - '0']);
}

static void an_untextured_model_takes_a_map(void **state) {
    Studio *studio = *state;
    ScreeMaterial material = show_card(studio, false);
    set_map(studio, material, SCREE_MAP_BASE_COLOR, cook_pixels(QUARTERS, 2, SCREE_IMAGE_COLOR));
    assert_shows_quarters(studio, "0123");

    ScreeMapDesc map;
    assert_ok(scree_material_describe_map(studio->fixture.scene, material, SCREE_MAP_BASE_COLOR, &map));
    map.uv_set = 1;
    map.transform[0][2] = 0.5F;
    assert_ok(scree_material_set_map(studio->fixture.scene, material, SCREE_MAP_BASE_COLOR, &map));
    assert_shows_quarters(studio, "2301");
}

static void a_models_map_is_replaced_removed_and_restored(void **state) {
    Studio *studio = *state;
    ScreeMaterial material = show_card(studio, true);
    set_map(studio, material, SCREE_MAP_BASE_COLOR, cook_pixels(QUARTERS, 2, SCREE_IMAGE_COLOR));
    assert_shows_quarters(studio, "0123");
    set_map(studio, material, SCREE_MAP_BASE_COLOR, NULL);
    assert_pixel_is(albedo(studio), 4, 4, 0, WHITE);
    assert_ok(scree_material_set_map(studio->fixture.scene, material, SCREE_MAP_BASE_COLOR, NULL));
    assert_pixel_is(albedo(studio), 4, 4, 0, YELLOW);
}

static void an_override_is_masked_by_a_saved_image(void **state) {
    Studio *studio = *state;
    ScreeScene *scene = studio->fixture.scene;
    show_card(studio, true);
    ScreeAsset *asset = cook_pixels(QUARTERS, 2, SCREE_IMAGE_MASK);
    TestPath path = scratch_path("mask.scree");
    assert_ok(scree_asset_save(asset, path.text, NULL));
    scree_asset_destroy(asset);
    assert_ok(scree_asset_open(path.text, NULL, &asset));

    ScreeMaterialDesc desc = scree_material_default();
    desc.alpha_mode = SCREE_ALPHA_MASK;
    ScreeMaterial material;
    assert_ok(scree_material_add(scene, &desc, &material));
    assert_ok(scree_instance_set_material(scene, studio->instance, material));
    set_map(studio, material, SCREE_MAP_BASE_COLOR, asset);
    const CapturedImage *image = albedo(studio);
    assert_int_equal(image->covered, SIZE * SIZE * 3 / 4);
    assert_true(image->depth[4 * SIZE + 12] == 0);

    assert_ok(scree_instance_set_material(scene, studio->instance, (ScreeMaterial){0}));
    assert_ok(scree_material_remove(scene, material));
    assert_pixel_is(albedo(studio), 12, 4, 0, YELLOW);
}

static void data_is_not_decoded_as_srgb(void **state) {
    Studio *studio = *state;
    /* (0.6, 0, 0.8) in tangent space, which on a card is also the world's. */
    set_map(studio, show_card(studio, false), SCREE_MAP_NORMAL,
            cook_pixels(&(Texel){204, 128, 230, 0}, 1, SCREE_IMAGE_DATA));
    assert_pixel(studio_capture(studio, studio_frame(SIZE, SCREE_SHOW_NORMALS)), 8, 8, 2, 204, 128, 230, 255);
}

static void an_image_file_gives_the_same_as_its_pixels(void **state) {
    Studio *studio = *state;
    Card card = card_make(1);
    card_add_image(&card, 2, 2, QUARTERS);
    const AssetImage *png = card.source.description.images.items;
    ScreeAsset *asset;
    ScreeImageDesc image = {.encoded = png->bytes, .encoded_bytes = png->size};
    assert_ok(scree_asset_from_image(&image, NULL, &asset));
    set_map(studio, show_card(studio, false), SCREE_MAP_BASE_COLOR, asset);
    assert_shows_quarters(studio, "0123");
    image.encoded_bytes /= 2;
    assert_fails(scree_asset_from_image(&image, NULL, &asset), SCREE_ERROR_FORMAT, "PNG");
    assert_null(asset);
    source_free(&card.source);
}

static void bad_images_and_maps_are_refused(void **state) {
    Studio *studio = *state;
    ScreeScene *scene = studio->fixture.scene;
    ScreeAsset *asset;
    assert_fails(scree_asset_from_image(&(ScreeImageDesc){0}, NULL, &asset), SCREE_ERROR_ARGUMENT, "exactly one");
    assert_fails(scree_asset_from_image(&(ScreeImageDesc){.path = "absent.png"}, NULL, &asset), SCREE_ERROR_IO,
                 "absent.png");
    ScreeImageDesc huge = {.rgba = &YELLOW.r, .width = 30000, .height = 30000};
    assert_fails(scree_asset_from_image(&huge, NULL, &asset), SCREE_ERROR_LIMIT, "30000 by 30000");

    ScreeMaterial material = show_card(studio, true);
    asset = cook_pixels(QUARTERS, 2, SCREE_IMAGE_COLOR);
    assert_fails(scree_material_set_map(scene, material, SCREE_MAP_NORMAL, &(ScreeMapDesc){.asset = asset}),
                 SCREE_ERROR_ARGUMENT, "SCREE_IMAGE_DATA");
    assert_fails(
        scree_material_set_map(scene, material, SCREE_MAP_BASE_COLOR, &(ScreeMapDesc){.asset = asset, .texture = 1}),
        SCREE_ERROR_ARGUMENT, "no texture 1");
    scree_asset_destroy(asset);
    assert_pixel_is(albedo(studio), 4, 4, 0, YELLOW);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untextured_model_takes_a_map),
        cmocka_unit_test(a_models_map_is_replaced_removed_and_restored),
        cmocka_unit_test(an_override_is_masked_by_a_saved_image),
        cmocka_unit_test(data_is_not_decoded_as_srgb),
        cmocka_unit_test(an_image_file_gives_the_same_as_its_pixels),
        cmocka_unit_test(bad_images_and_maps_are_refused),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown) +
           RUN_TESTS(argc, argv, tests, studio_setup_cpu_path, studio_teardown);
}
