/* glTF's material model, against values worked out by hand. Khronos's feature tests are named where one applies. */
#include "cards.h"

/* clang-format off */
#define RED {255, 0, 0, 255}
#define GREEN {0, 255, 0, 255}
#define BLUE {0, 0, 255, 255}
#define WHITE {255, 255, 255, 255}
#define BLACK {0, 0, 0, 255}
/* clang-format on */

enum {
    SIZE = 16,
    HALF_LIGHT = 188 /* linear 0.5 in sRGB */
};

static const Texel QUARTERS[] = {RED, GREEN, BLUE, WHITE};

static const CapturedImage *image_of(Studio *studio, Card card, ScreeShow show) {
    studio_show(studio, card, NULL);
    return studio_capture(studio, studio_frame(SIZE, show));
}

static Texel shaded_centre(Studio *studio, Card card) {
    return pixel_at(image_of(studio, card, SCREE_SHOW_SHADED), SIZE / 2, SIZE / 2);
}

static AssetMap *add_quarters(Card *card) {
    AssetMap *map = card_add_map(card, MAP_BASE_COLOR, 2, 2, QUARTERS);
    map->nearest_mag = true;
    return map;
}

/* `order` gives, in reading order, which of QUARTERS each quarter of the image shows. */
static void assert_quarters(Studio *studio, Card card, const char *order) {
    const CapturedImage *image = image_of(studio, card, SCREE_SHOW_ALBEDO);
    for (uint32_t i = 0; i < 4; i++)
        assert_pixel_is(image, 4 + i % 2 * 8, 4 + i / 2 * 8, 0, QUARTERS[order[i] - '0']);
}

/* TextureCoordinateTest, MultiUVTest */
static void each_uv_set_starts_at_the_top_left(void **state) {
    for (uint32_t set = 0; set < 2; set++) {
        Card card = card_make(3);
        add_quarters(&card)->uv_set = set;
        assert_quarters(*state, card, set ? "3210" : "0123");
    }
}

/* TextureTransformTest */
static void transforms_move_and_turn_a_map(void **state) {
    Card moved = card_make(1), turned = card_make(1);
    add_quarters(&moved)->transform[0][2] = 0.5F;
    assert_quarters(*state, moved, "1032");
    memcpy(add_quarters(&turned)->transform, (float[]){0, 1, 0, -1, 0, 1}, 6 * sizeof(float));
    assert_quarters(*state, turned, "2031");
}

/* TextureSettingsTest. From 1 to 2 along one axis, the image comes again, or its edge, or its mirror image. */
static void each_axis_wraps_in_its_own_way(void **state) {
    static const char *const orders[2][3] = {{"0123", "1133", "1032"}, {"0123", "2323", "2301"}};
    for (int axis = 0; axis < 2; axis++)
        for (MapWrap wrap = MAP_WRAP_REPEAT; wrap <= MAP_WRAP_MIRROR; wrap++) {
            Card card = card_make(1);
            AssetMap *map = add_quarters(&card);
            map->transform[axis][2] = 1;
            *(axis ? &map->wrap_v : &map->wrap_u) = wrap;
            assert_quarters(*state, card, orders[axis][wrap]);
        }
}

/* TextureSettingsTest, NegativeScaleTest */
static void a_material_says_whether_its_back_shows(void **state) {
    for (uint32_t i = 0; i < 8; i++) {
        bool is_two_sided = i & 1, is_mirrored = i & 2, is_behind = i & 4;
        Card card = card_make(1);
        card.material->factors.two_sided = is_two_sided;
        ScreeTransform transform = scree_transform_compose(NULL, NULL, (double[]){is_mirrored ? -1 : 1, 1, 1});
        studio_show(*state, card, &transform);
        ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_ALBEDO);
        frame.camera.eye[2] *= is_behind ? -1 : 1;
        assert_int_equal(studio_capture(*state, frame)->covered, is_two_sided || !is_behind ? SIZE * SIZE : 0);
    }
}

/* VertexColorTest, BoxVertexColors */
static void factor_map_and_vertex_colour_multiply_in_linear_light(void **state) {
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, 1, 1, &(Texel){HALF_LIGHT, 255, HALF_LIGHT, 0});
    card_set_color(&card, (Texel){255, HALF_LIGHT, HALF_LIGHT, 0});
    card.material->factors.base_color[2] = 0.5F;
    assert_pixel(image_of(*state, card, SCREE_SHOW_ALBEDO), 8, 8, 1, HALF_LIGHT, HALF_LIGHT, 99);
}

/* TextureLinearInterpolationTest */
static void magnifying_blends_in_linear_light(void **state) {
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, 2, 1, (Texel[]){BLACK, GREEN});
    studio_show(*state, card, NULL);
    assert_pixel(studio_capture(*state, studio_frame(15, SCREE_SHOW_ALBEDO)), 7, 7, 2, 0, HALF_LIGHT, 0);
}

/* UnlitTest, EmissiveStrengthTest */
static void unlit_and_emitted_colours_owe_nothing_to_the_lights(void **state) {
    Card unlit = card_make(1);
    unlit.material->factors.unlit = true;
    unlit.material->factors.emissive[0] = 1;
    card_add_map(&unlit, MAP_BASE_COLOR, 1, 1, &(Texel){10, 100, 200, 255});
    assert_pixel(image_of(*state, unlit, SCREE_SHOW_SHADED), 8, 8, 2, 10, 100, 200);

    Card emissive = card_make(1); /* black metal reflects next to nothing straight back */
    emissive.material->factors = (ScreeMaterialDesc){.metallic = 1, .roughness = 1, .emissive = {1, 4, 0}};
    card_add_map(&emissive, MAP_EMISSIVE, 1, 1, &(Texel){HALF_LIGHT, 99, 255, 255});
    Texel emitted = shaded_centre(*state, emissive);
    assert_int_in_range(emitted.r, HALF_LIGHT - 2, HALF_LIGHT + 2);
    assert_int_in_range(emitted.g, HALF_LIGHT - 2, HALF_LIGHT + 2);
    assert_int_in_range(emitted.b, 0, 20);
}

static Card pink_card(float metallic, float roughness) {
    Card card = card_make(1);
    ScreeMaterialDesc *factors = &card.material->factors;
    memcpy(factors->base_color, (float[]){1, 0.1329F, 0.6038F}, 3 * sizeof(float));
    factors->metallic = metallic;
    factors->roughness = roughness;
    return card;
}

/* From so near that the image has most directions of reflection. */
static const CapturedImage *close_up(Studio *studio, Card card) {
    ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_SHADED);
    frame.camera = (ScreeCamera){.eye = {0, 0, 0.2}, .fov_degrees = 150};
    studio_show(studio, card, NULL);
    return studio_capture(studio, frame);
}

static int largest_difference(const CapturedImage *a, const CapturedImage *b) {
    int largest = 0;
    for (int i = 0; i < SIZE * SIZE * 4; i++)
        largest = MAX(largest, abs(a->rgba[i / 4][i % 4] - b->rgba[i / 4][i % 4]));
    return largest;
}

/* TextureEncodingTest, MetalRoughSpheres. One image serves as sRGB and as linear data at once. */
static void maps_light_a_surface_as_equal_factors_do(void **state) {
    static CapturedImage mapped;
    Card card = card_make(1);
    card.material->factors.roughness = 1;
    card.material->factors.metallic = 0.75F;
    card.material->maps[MAP_METALLIC_ROUGHNESS] =
        *card_add_map(&card, MAP_BASE_COLOR, 1, 1, &(Texel){255, 102, 204, 255});
    mapped = *close_up(*state, card);
    assert_true(largest_difference(&mapped, close_up(*state, pink_card(0.6F, 0.4F))) <= 1);
    assert_true(largest_difference(&mapped, close_up(*state, pink_card(0.45F, 0.4F))) > 4);
    assert_true(largest_difference(&mapped, close_up(*state, pink_card(0.6F, 0.13F))) > 4);
}

static uint8_t occluded_red(Studio *studio, uint8_t occlusion, float strength) {
    Card card = pink_card(0, 1);
    card.material->factors.occlusion_strength = strength;
    card_add_map(&card, MAP_OCCLUSION, 1, 1, &(Texel){occlusion, 255, 255, 255});
    return shaded_centre(studio, card).r;
}

static void occlusion_dims_by_its_strength(void **state) {
    int open = shaded_centre(*state, pink_card(0, 1)).r, half = occluded_red(*state, 128, 1);
    assert_int_equal(occluded_red(*state, 0, 0), open);
    assert_int_in_range(occluded_red(*state, 0, 0.5F), half - 1, half + 1);
    assert_true(occluded_red(*state, 0, 1) < half - 4 && half < open - 4);
}

/* Its normal leans 0.48 to the image's right and 0.36 to its top. */
static Card bumpy_card(void) {
    Card card = card_make(2);
    card_add_map(&card, MAP_NORMAL, 1, 1, &(Texel){189, 173, 230, 255});
    card.material->factors.two_sided = true;
    return card;
}

static void assert_normal(Studio *studio, Card card, DVec3 scale, double eye_z, DVec3 normal) {
    ScreeTransform transform = scree_transform_compose(NULL, NULL, (double[]){scale.x, scale.y, scale.z});
    studio_show(studio, card, &transform);
    ScreeFrameDesc frame = studio_frame(SIZE, SCREE_SHOW_NORMALS);
    frame.camera = (ScreeCamera){.eye = {0.2 * fabs(scale.x), 0, eye_z * fabs(scale.x)}};
    normal = dvec3_scale(dvec3_add(dvec3_normalize(normal), (DVec3){1, 1, 1}), 127.5);
    assert_pixel(studio_capture(studio, frame), 7, 9, 3, (uint8_t)normal.x, (uint8_t)normal.y, (uint8_t)normal.z);
}

/* NormalTangentTest, NormalTangentMirrorTest, NegativeScaleTest */
static void normal_maps_lean_the_same_with_and_without_tangents(void **state) {
    static const struct {
        float u_sign;
        DVec3 scale;
        double eye_z;
        DVec3 normal;
    } cases[] = {
        {1, {1, 1, 1}, 2, {0.48, 0.36, 0.8}},     {-1, {1, 1, 1}, 2, {-0.48, 0.36, 0.8}},
        {1, {-1, 1, 1}, 2, {-0.48, 0.36, 0.8}},   {-1, {1, -1, 1}, 2, {-0.48, -0.36, 0.8}},
        {1, {1, 1, 1}, -2, {-0.48, -0.36, -0.8}}, {1, {-1, 1, 1}, -2, {0.48, -0.36, -0.8}},
        {1, {1, 1, -1}, -2, {0.48, 0.36, -0.8}},  {1, {1e-5, 3e-5, 1e-5}, 2, {0.48, 0.36, 0.8}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        Card card = bumpy_card();
        float u_sign = cases[i / 2].u_sign;
        for (uint32_t vertex = 0; vertex < card.mesh->vertex_count; vertex++)
            card.mesh->uvs[0][vertex][0] *= u_sign;
        if (i % 2)
            card_set_tangent(&card, (float[]){u_sign, 0, 0, u_sign});
        assert_normal(*state, card, cases[i / 2].scale, cases[i / 2].eye_z, cases[i / 2].normal);
    }
}

static void normal_maps_obey_their_tangents_scale_and_uv_set(void **state) {
    const DVec3 unscaled = {1, 1, 1};
    Card turned = bumpy_card(), scaled = bumpy_card(), second = bumpy_card(), collapsed = bumpy_card();
    card_set_tangent(&turned, (float[]){0, 1, 0, 1});
    assert_normal(*state, turned, unscaled, 2, (DVec3){-0.36, 0.48, 0.8});
    scaled.material->factors.normal_scale = 0.5F;
    assert_normal(*state, scaled, unscaled, 2, (DVec3){0.24, 0.18, 0.8});
    second.material->maps[MAP_NORMAL].uv_set = 1;
    assert_normal(*state, second, unscaled, 2, (DVec3){-0.48, -0.36, 0.8});
    memset(collapsed.mesh->uvs[0], 0, collapsed.mesh->vertex_count * sizeof *collapsed.mesh->uvs[0]);
    assert_normal(*state, collapsed, unscaled, 2, (DVec3){0, 0, 1});
}

static Card striped_card(uint32_t period) {
    static Texel texels[64 * 64];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = i % period < period / 2 ? (Texel)BLACK : (Texel)WHITE;
    Card card = card_make(4);
    card_add_map(&card, MAP_BASE_COLOR, 64, 64, texels);
    return card;
}

/* At four texels to a pixel, mip 2 is the last that has stripes of four texels, and the first without those of two. */
static void the_mip_has_a_texel_to_a_pixel(void **state) {
    const CapturedImage *image = image_of(*state, striped_card(8), SCREE_SHOW_ALBEDO);
    for (uint32_t x = 0; x < SIZE; x++)
        assert_true(x % 2 ? pixel_at(image, x, x).r > 245 : pixel_at(image, x, x).r < 60);

    Card fine = striped_card(4), unfiltered = striped_card(4);
    fine.material->maps[MAP_BASE_COLOR].transform[0][2] = 1.0F / 64; /* or mip 0 would be grey there too */
    unfiltered.material->maps[MAP_BASE_COLOR].transform[0][2] = 1.0F / 64;
    unfiltered.material->maps[MAP_BASE_COLOR].first_mip_only = true;
    image = image_of(*state, fine, SCREE_SHOW_ALBEDO);
    for (uint32_t x = 0; x < SIZE; x++)
        assert_pixel(image, x, x, 4, HALF_LIGHT, HALF_LIGHT, HALF_LIGHT);
    assert_pixel(image_of(*state, unfiltered, SCREE_SHOW_ALBEDO), 8, 8, 1, 255, 255, 255);
}

/* Along the stripes a pixel spans 16 texels, and across them 4. */
static void anisotropy_keeps_stripes_that_run_into_the_distance(void **state) {
    Studio *studio = *state;
    Card card = striped_card(8);
    card.material->maps[MAP_BASE_COLOR].transform[1][1] = 4;
    const CapturedImage *image = image_of(studio, card, SCREE_SHOW_ALBEDO);
    assert_true(pixel_at(image, 8, 8).r < 100 && pixel_at(image, 9, 8).r > 235);
}

/* A floor that passes under the eye, so its two triangles cross the near plane. */
static void maps_follow_perspective(void **state) {
    Card card = card_make(1);
    add_quarters(&card)->nearest_min = true;
    card.material->maps[MAP_BASE_COLOR].first_mip_only = true;
    studio_show(*state, card, &(ScreeTransform){{{8, 0, 0, 0}, {0, 0, 1, -1}, {0, -8, 0, -4}}});
    ScreeFrameDesc frame = studio_frame(64, SCREE_SHOW_ALBEDO);
    frame.camera = (ScreeCamera){.target = {0, 0, -1}, .fov_degrees = 90};
    const CapturedImage *image = studio_capture(*state, frame);
    for (uint32_t i = 0; i < 4; i++) /* the floor's middle, 4 away and 1 down, is 8 pixels under the horizon */
        assert_pixel_is(image, 31 + i % 2, 39 + i / 2, 0, QUARTERS[i]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_uv_set_starts_at_the_top_left),
        cmocka_unit_test(transforms_move_and_turn_a_map),
        cmocka_unit_test(each_axis_wraps_in_its_own_way),
        cmocka_unit_test(a_material_says_whether_its_back_shows),
        cmocka_unit_test(factor_map_and_vertex_colour_multiply_in_linear_light),
        cmocka_unit_test(magnifying_blends_in_linear_light),
        cmocka_unit_test(unlit_and_emitted_colours_owe_nothing_to_the_lights),
        cmocka_unit_test(maps_light_a_surface_as_equal_factors_do),
        cmocka_unit_test(occlusion_dims_by_its_strength),
        cmocka_unit_test(normal_maps_lean_the_same_with_and_without_tangents),
        cmocka_unit_test(normal_maps_obey_their_tangents_scale_and_uv_set),
        cmocka_unit_test(the_mip_has_a_texel_to_a_pixel),
        cmocka_unit_test(anisotropy_keeps_stripes_that_run_into_the_distance),
        cmocka_unit_test(maps_follow_perspective),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown) +
           RUN_TESTS(argc, argv, tests, studio_setup_cpu_path, studio_teardown);
}
