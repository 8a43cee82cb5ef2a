/* Cooks the assets of test_tiers, and draws its reference images with the full tier. */
#include "tier_fixture.h"

#include "base/file.h"
#include "cook/cook.h"
#include "render/sheets.h"
#include "scene/puppet.h"
#include "support/shapes.h"

enum {
    SIDE = 16
};

static void save(const char *name, ScreeAsset *asset) {
    assert_ok(scree_asset_save(asset, tier_file(name, ".scree").text, NULL));
    scree_asset_destroy(asset);
}

static void save_shape(const char *name, Shape shape) {
    ScreeMeshDesc mesh = shape_desc(&shape);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&mesh, NULL, &(ScreeCookDesc){.face_ids = true}, &asset));
    shape_free(&shape);
    save(name, asset);
}

static void add_checks(Card *card, MapKind kind, Texel even, Texel odd) {
    Texel texels[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        texels[i] = (i % SIDE / 2 + i / SIDE / 2) % 2 ? odd : even;
    card_add_map(card, kind, SIDE, SIDE, texels);
}

static void save_card(const char *name, Card card) {
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, &(ScreeCookDesc){.face_ids = true}, &asset));
    save(name, asset);
}

static void save_sheer_card(const char *name, uint32_t cells, ScreeAlphaMode mode, Texel even, Texel odd) {
    Card card = card_make(cells);
    card.material->factors.alpha_mode = mode;
    card.material->factors.two_sided = true;
    add_checks(&card, MAP_BASE_COLOR, even, odd);
    save_card(name, card);
}

static void cook_assets(void **state) {
    Card tiles = card_make(1);
    tiles.material->factors.metallic = tiles.material->factors.roughness = tiles.material->factors.emissive[2] = 1;
    add_checks(&tiles, MAP_BASE_COLOR, (Texel){230, 220, 190, 255}, (Texel){160, 70, 40, 255});
    add_checks(&tiles, MAP_METALLIC_ROUGHNESS, (Texel){0, 230, 0, 255}, (Texel){0, 120, 200, 255});
    add_checks(&tiles, MAP_NORMAL, (Texel){128, 128, 255, 255}, (Texel){180, 128, 240, 255});
    add_checks(&tiles, MAP_OCCLUSION, (Texel){255, 0, 0, 255}, (Texel){100, 0, 0, 255});
    add_checks(&tiles, MAP_EMISSIVE, (Texel){0, 0, 0, 255}, (Texel){0, 0, 120, 255});
    save_card("tiles", tiles);
    save_sheer_card("fine lattice", 24, SCREE_ALPHA_MASK, (Texel){20, 200, 40, 255}, (Texel){20, 200, 40, 0});
    save_sheer_card("coarse lattice", 1, SCREE_ALPHA_MASK, (Texel){240, 200, 0, 0}, (Texel){240, 200, 0, 255});
    save_sheer_card("glass", 1, SCREE_ALPHA_BLEND, (Texel){0, 80, 255, 90}, (Texel){255, 0, 200, 200});
    save("puppet", puppet_make((DVec3){0}));
    save_shape("cube", shape_cube(1));
    save_shape("blob", shape_sphere(24, 0.2F));
    save_shape("cave", shape_sphere(110, 0.2F));
}

static void draw_references(void **state) {
    static CapturedImage image;
    TierFixture fixture;
    tier_fixture_open(&fixture, &(ScreeDeviceDesc){.backend = SCREE_BACKEND_VULKAN, .required = SCREE_FULL_TIER});
    tier_fixture_add_scene(&fixture);
    for (uint32_t i = 0; i < SHOT_COUNT; i++) {
        Shot shot = tier_shot(i);
        tier_fixture_shoot(&fixture, &shot, &image);
        assert_ok(file_write(tier_file(shot.name, ".image").text, &image, sizeof image));
    }
    tier_fixture_close(&fixture);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cook_assets), cmocka_unit_test(draw_references)};
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
