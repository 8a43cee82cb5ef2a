/* Coarse levels of generated plants, against their source triangles. Errors are large and images too, which shows what
 * a distant forest would, with little noise. */
#include "cards.h"
#include "draft.h"

#include "support/albedo.h"

enum {
    SIZE = 96,
    TEXELS = 64,
    VIEWS = 8,
};

static const uint8_t WHITE[3] = {255, 255, 255}, BROWN[3] = {120, 80, 40};

static Vec3 random_direction(Random *random) {
    return vec3_normalize(dvec3_narrow(random_point(random, 1)));
}

/* Its corners are, in the order of its vertices, at UVs (0, 0), (1, 0), (0, 1) and (1, 1). */
static Shape quad_at(Vec3 center, Vec3 u, Vec3 v) {
    Shape quad = draft_grid(1, 1);
    for (Vec3 *p = quad.positions; p < quad.positions + quad.vertex_count; p++)
        *p = vec3_add(center, vec3_add(vec3_scale(u, p->x), vec3_scale(v, p->z)));
    return quad;
}

/* Leaves in a ball, which tend to lie flat. Those near its surface are lighter, if `is_shaded`. */
static void add_leaves(Draft *draft, Paint paint, uint32_t count, float length, float width, bool is_shaded) {
    Random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        float radius = cbrtf((float)random_between(&random, 0, 1));
        Vec3 normal = vec3_normalize(vec3_add(random_direction(&random), (Vec3){0, 0.7F, 0}));
        Vec3 u = vec3_normalize(vec3_cross(normal, random_direction(&random)));
        uint8_t color[3] = {(uint8_t)(60 + random_below(&random, 90)), (uint8_t)(120 + 120 * radius), 50};
        paint.color = is_shaded ? color : NULL;
        draft_add(draft,
                  quad_at(vec3_scale(random_direction(&random), 0.65F * radius), vec3_scale(u, length / 2),
                          vec3_scale(vec3_cross(u, normal), width / 2)),
                  paint);
    }
}

static void add_twigs(Draft *draft, uint32_t count, float radius) {
    Paint bark = draft_material(draft, BROWN, false);
    Random random = {7};
    for (uint32_t i = 0; i < count; i++) {
        Shape twig = shape_cube(1);
        Vec3 along = random_direction(&random), u = vec3_normalize(vec3_cross(along, random_direction(&random)));
        Vec3 v = vec3_cross(along, u);
        for (Vec3 *p = twig.positions; p < twig.positions + twig.vertex_count; p++)
            *p = vec3_add(vec3_scale(along, 0.5F + 0.2F * p->z),
                          vec3_scale(vec3_add(vec3_scale(u, p->x), vec3_scale(v, p->y)), radius));
        draft_add(draft, twig, bark);
    }
}

static Card plant(bool two_sided, uint32_t leaves, float length, float width) {
    Draft draft = {0};
    add_leaves(&draft, draft_material(&draft, WHITE, two_sided), leaves, length, width, true);
    add_twigs(&draft, 60, 0.008F);
    return (Card){.source = draft_finish(&draft)};
}

/* Cards with four green leaves each, on magenta that the mask hides. */
static Card carded_plant(void) {
    static Texel texels[TEXELS * TEXELS];
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        double distance = hypot(i % (TEXELS / 2) - 15.5, i / TEXELS % (TEXELS / 2) - 15.5);
        texels[i] = distance < 14 ? (Texel){40, 200, 60, distance < 11 ? 255 : 0} : (Texel){255, 0, 255, 0};
    }
    Draft draft = {0};
    add_leaves(&draft, draft_material(&draft, WHITE, true), 300, 0.22F, 0.22F, false);
    draft_end_mesh(&draft, (DVec3){0});
    PlainMesh *mesh = draft.source.meshes.items;
    assert_ok(ALLOCATE(mesh->uvs[0], mesh->vertex_count));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->uvs[0][v][0] = (float)(v & 1);
        mesh->uvs[0][v][1] = (float)(v >> 1 & 1);
    }
    Card card = {.source = draft_finish(&draft)};
    card.material = card.source.description.materials.items;
    card.material->factors.alpha_mode = SCREE_ALPHA_MASK;
    card_add_map(&card, MAP_BASE_COLOR, TEXELS, TEXELS, texels);
    return card;
}

typedef struct Look {
    double coverage, color[3]; /* the colour is linear, and of what is covered */
    uint64_t triangles;
} Look;

/* The mean of several turns of the plant, seen from several heights. An error of 0 is full detail. */
static Look look_at(Studio *studio, ScreeShow show, uint32_t size, float error_px) {
    ScreeFrameDesc frame = studio_frame(size, show);
    frame.full_detail = error_px == 0;
    frame.error_px = error_px;
    frame.no_shadows = frame.no_bloom = true;
    Look look = {0};
    for (int view = 0; view < VIEWS; view++) {
        double turn = 2.4 * view, height = 0.5 + 4.0 * view / VIEWS;
        ScreeTransform turned = scree_transform_compose(NULL, (double[]){0, sin(turn), 0, cos(turn)}, NULL);
        assert_ok(scree_instance_move(studio->fixture.scene, studio->instance, &turned));
        frame.camera.eye[1] = height;
        const CapturedImage *image = studio_capture(studio, frame);
        look.coverage += image->covered;
        look.triangles = image->stats.triangles_drawn;
        for (uint32_t pixel = 0; pixel < size * size; pixel++)
            for (int i = 0; i < 3 && image->depth[pixel] > 0; i++)
                look.color[i] += albedo_from_srgb(image->rgba[pixel][i]);
    }
    for (int i = 0; i < 3; i++)
        look.color[i] /= look.coverage;
    look.coverage /= size * size;
    return look;
}

/* Within a tenth: of the coverage, and of green, which is the brightest. */
static void assert_alike(Look found, Look wanted) {
    assert_uint_in_range(1000 * found.coverage / wanted.coverage, 900, 1100);
    for (int i = 0; i < 3; i++)
        assert_uint_in_range(1000 * (1 + (found.color[i] - wanted.color[i]) / wanted.color[1]), 900, 1100);
}

/* As the plant would be at 50 pixels across, at 16 and at 5. */
static void check_levels(Studio *studio, ScreeShow show) {
    static const float ERRORS_PX[] = {1.3F, 4, 13};
    static const uint32_t MAX_TRIANGLES[] = {5000, 700, 60};
    Look source = look_at(studio, show, SIZE, 0);
    for (size_t i = 0; i < COUNT_OF(ERRORS_PX); i++) {
        Look cut = look_at(studio, show, SIZE, ERRORS_PX[i]);
        assert_alike(cut, source);
        assert_uint_in_range(cut.triangles, 1, MAX_TRIANGLES[i]);
    }
}

static void a_dense_crown_keeps_its_coverage_color_and_shading(void **state) {
    studio_show(*state, plant(true, 3000, 0.08F, 0.05F), NULL);
    check_levels(*state, SCREE_SHOW_ALBEDO);
    check_levels(*state, SCREE_SHOW_SHADED);
}

static void one_sided_needles_keep_theirs(void **state) {
    studio_show(*state, plant(false, 3000, 0.1F, 0.008F), NULL);
    check_levels(*state, SCREE_SHOW_ALBEDO);
}

static void masked_cards_show_only_their_leaves(void **state) {
    Studio *studio = *state;
    studio_show(studio, carded_plant(), NULL);
    Look leaves = look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 0);
    leaves.color[0] = albedo_from_srgb(40);
    leaves.color[1] = albedo_from_srgb(200);
    leaves.color[2] = albedo_from_srgb(60);
    assert_alike(look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 5), leaves);
    assert_alike(look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 13), leaves);
    assert_alike(look_at(studio, SCREE_SHOW_ALBEDO, 24, 0), leaves); /* a card is under three pixels wide */

    ScreeMaterial material;
    ScreeMaterialDesc factors;
    assert_ok(scree_model_material(studio->fixture.scene, studio->model, 0, &material));
    assert_ok(scree_material_describe(studio->fixture.scene, material, &factors));
    factors.base_color[1] = 0.5F;
    factors.two_sided = true;
    assert_ok(scree_material_update(studio->fixture.scene, material, &factors));
    leaves.color[1] /= 2;
    assert_alike(look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 13), leaves);
}

static void flakes_show_the_map_of_a_new_material(void **state) {
    Studio *studio = *state;
    Card card = carded_plant();
    card.material->factors.alpha_mode = SCREE_ALPHA_OPAQUE;
    AssetMaterial yellow = *card.material;
    yellow.maps[MAP_BASE_COLOR].image = card_add_image(&card, 1, 1, &(Texel){200, 200, 0, 255});
    assert_ok(ARRAY_PUSH(card.source.description.materials, yellow));
    studio_show(studio, card, NULL);
    ScreeMaterial material;
    assert_ok(scree_model_material(studio->fixture.scene, studio->model, 1, &material));
    assert_ok(scree_instance_set_material(studio->fixture.scene, studio->instance, material));
    Look cut = look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 13);
    assert_alike(cut, look_at(studio, SCREE_SHOW_ALBEDO, SIZE, 0));
    assert_true(cut.color[2] < 0.01);
    assert_uint_in_range(cut.triangles, 1, 60);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dense_crown_keeps_its_coverage_color_and_shading),
        cmocka_unit_test(one_sided_needles_keep_theirs),
        cmocka_unit_test(masked_cards_show_only_their_leaves),
        cmocka_unit_test(flakes_show_the_map_of_a_new_material),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
}
