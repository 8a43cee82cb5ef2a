#include "puppet.h"

#include "scene/scene.h"
#include "support/heap.h"

static const float CORNERS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
static const ScreeMeshDesc TRIANGLE = {3, 1, CORNERS};
static const ScreeLightDesc LAMP = {.color = {1, 1, 1}, .intensity = 1};

/* One of everything. */
typedef struct Things {
    ScreeModel model;
    ScreeMaterial material;
    ScreeMesh mesh;
    ScreeInstance instance;
    ScreeLight light;
} Things;

static ScreeResult add_things(ScreeScene *scene, const ScreeAsset *asset, Things *out) {
    ScreeMaterialDesc material = scree_material_default();
    *out = (Things){0};
    TRY(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, &out->model));
    TRY(scree_material_add(scene, &material, &out->material));
    TRY(scree_mesh_add(scene, &TRIANGLE, (ScreeMaterial){0}, &out->mesh));
    TRY(scree_instance_add(scene, &(ScreeInstanceDesc){out->mesh, .material = out->material}, &out->instance));
    return scree_light_add(scene, &LAMP, &out->light);
}

static void remove_things(ScreeScene *scene, Things things) {
    assert_ok(scree_light_remove(scene, things.light));
    assert_ok(scree_mesh_remove(scene, things.mesh));
    assert_ok(scree_material_remove(scene, things.material));
    assert_ok(scree_model_remove(scene, things.model));
}

typedef struct Setting {
    ScreeScene *scene;
    ScreeAsset *asset;
    Things things;
} Setting;

static int set_up(void **state) {
    Setting *setting = *state = test_calloc(1, sizeof *setting);
    setting->asset = puppet_make((DVec3){0});
    assert_ok(scree_scene_create(&setting->scene));
    assert_ok(add_things(setting->scene, setting->asset, &setting->things));
    return 0;
}

static int tear_down(void **state) {
    Setting *setting = *state;
    scree_asset_destroy(setting->asset);
    scree_scene_destroy(setting->scene);
    test_free(setting);
    return 0;
}

static void stale_handles_are_refused_by_name_after_their_slots_are_reused(void **state) {
    Setting *s = *state;
    Things old = s->things;
    ScreeMesh model_mesh;
    ScreeLight model_light;
    assert_ok(scree_model_mesh(s->scene, old.model, 1, &model_mesh));
    assert_ok(scree_model_light(s->scene, old.model, 0, &model_light));
    remove_things(s->scene, old);
    double bounds[2][3];
    assert_false(scree_scene_bounds(s->scene, bounds));
    assert_ok(add_things(s->scene, s->asset, &s->things));
    assert_int_equal(s->things.model.slot, old.model.slot);

    const ScreeResult STALE = SCREE_ERROR_STALE_HANDLE;
    assert_fails(scree_model_move(s->scene, old.model, NULL), STALE, "model 0 was removed");
    assert_fails(scree_mesh_update(s->scene, old.mesh, &TRIANGLE), STALE, "mesh");
    assert_fails(scree_instance_add(s->scene, &(ScreeInstanceDesc){model_mesh}, NULL), STALE, "mesh");
    assert_fails(scree_instance_set_material(s->scene, s->things.instance, old.material), STALE, "material");
    assert_fails(scree_instance_remove(s->scene, old.instance), STALE, "instance");
    assert_fails(scree_light_update(s->scene, old.light, &LAMP), STALE, "light");
    assert_fails(scree_light_remove(s->scene, model_light), STALE, "light");
    assert_fails(scree_light_update(s->scene, (ScreeLight){999, 1}, &LAMP), STALE, "light 999");
}

static void what_is_in_use_cannot_go(void **state) {
    Setting *s = *state;
    ScreeMaterial borrowed;
    ScreeMesh model_mesh;
    assert_ok(scree_model_material(s->scene, s->things.model, 1, &borrowed));
    assert_ok(scree_model_mesh(s->scene, s->things.model, 0, &model_mesh));
    assert_fails(scree_material_remove(s->scene, s->things.material), SCREE_ERROR_ARGUMENT, "still used by 1");
    assert_fails(scree_material_remove(s->scene, borrowed), SCREE_ERROR_ARGUMENT, "belongs to a model");
    assert_fails(scree_mesh_remove(s->scene, model_mesh), SCREE_ERROR_ARGUMENT, "belongs to a model");
    assert_ok(scree_instance_set_material(s->scene, s->things.instance, borrowed));
    assert_fails(scree_model_remove(s->scene, s->things.model), SCREE_ERROR_ARGUMENT, "still used outside");
    assert_ok(scree_instance_set_material(s->scene, s->things.instance, (ScreeMaterial){0}));
    assert_ok(scree_instance_add(s->scene, &(ScreeInstanceDesc){model_mesh, .material = borrowed}, NULL));
    remove_things(s->scene, s->things);
}

static void bad_descriptors_name_the_cause_and_change_nothing(void **state) {
    Setting *s = *state;
    const ScreeResult BAD = SCREE_ERROR_ARGUMENT;
    double before[2][3], after[2][3];
    scree_scene_bounds(s->scene, before);
    const float holed[] = {0, 0, 0, 9, 9, 9, 0, NAN, 0};
    ScreeMeshDesc mesh = {3, 1, holed};
    assert_fails(scree_mesh_update(s->scene, s->things.mesh, &mesh), BAD, "position of vertex 2");
    mesh = (ScreeMeshDesc){3, 1, CORNERS, .indices = (const uint32_t[]){0, 1, 3}};
    assert_fails(scree_mesh_add(s->scene, &mesh, (ScreeMaterial){0}, NULL), BAD, "uses vertex 3");
    mesh.triangle_count = UINT32_MAX;
    assert_fails(scree_mesh_add(s->scene, &mesh, (ScreeMaterial){0}, NULL), SCREE_ERROR_LIMIT, "at most");
    assert_fails(scree_material_add(s->scene, &(ScreeMaterialDesc){.metallic = INFINITY}, NULL), BAD, "not finite");
    assert_fails(scree_light_add(s->scene, &(ScreeLightDesc){SCREE_LIGHT_SPOT}, NULL), BAD, "needs a direction");
    assert_fails(scree_light_add(s->scene, &(ScreeLightDesc){.intensity = -1}, NULL), BAD, "negative");
    assert_fails(scree_model_move(s->scene, s->things.model, &(ScreeTransform){{{NAN}}}), BAD, "not finite");
    assert_fails(scree_model_mesh(s->scene, s->things.model, 2, &(ScreeMesh){0}), BAD, "no mesh 2, only 2");
    scree_scene_bounds(s->scene, after);
    assert_memory_equal(before, after, sizeof before);
}

static uint32_t changes_since(const Slots *slots, uint64_t *seen) {
    uint32_t count = slots_changes(slots, *seen).count;
    *seen = slots->changes.end;
    return count;
}

static void an_edit_logs_only_what_it_touches(void **state) {
    Setting *s = *state;
    ScreeMesh square;
    assert_ok(scree_model_mesh(s->scene, s->things.model, 1, &square));
    for (int i = 0; i < 100; i++)
        assert_ok(scree_instance_add(s->scene, &(ScreeInstanceDesc){square}, NULL));
    uint64_t instances = s->scene->instances.changes.end, materials = s->scene->materials.changes.end;
    ScreeMaterialDesc material = scree_material_default();
    material.metallic = 1;
    assert_ok(scree_material_update(s->scene, s->things.material, &material));
    assert_int_equal(changes_since(&s->scene->materials, &materials), 1);
    assert_int_equal(changes_since(&s->scene->instances, &instances), 0);
    material.two_sided = true;
    assert_ok(scree_material_update(s->scene, s->things.material, &material));
    assert_int_equal(changes_since(&s->scene->instances, &instances), 1);
    assert_ok(scree_mesh_update(s->scene, s->things.mesh, &TRIANGLE));
    assert_int_equal(changes_since(&s->scene->instances, &instances), 1);
    assert_ok(scree_model_pose(s->scene, s->things.model, 0, 1));
    assert_int_equal(changes_since(&s->scene->instances, &instances), 2);
}

static void memory_stays_flat_as_things_come_and_go(void **state) {
    Setting *s = *state;
    Random random = {3};
    Things held[8] = {0};
    for (int step = 0; step < 3000; step++) {
        Things *things = &held[random_below(&random, COUNT_OF(held))];
        remove_things(s->scene, *things);
        assert_ok(add_things(s->scene, s->asset, things));
    }
    const uint32_t LIVE = COUNT_OF(held) + 1;
    assert_int_equal(s->scene->models.count, LIVE);
    assert_int_equal(s->scene->instances.count, 3 * LIVE);
    assert_int_equal(s->scene->draw_list_count, LIVE); /* the meshes from arrays */
    assert_uint_in_range(s->scene->meshes.count, 4 * LIVE, 8 * LIVE);
    assert_uint_in_range(s->scene->materials.count, 3 * LIVE, 6 * LIVE);
}

static void a_failed_allocation_leaves_the_scene_usable(void **state) {
    Setting *s = *state;
    ScreeResult result = SCREE_ERROR_MEMORY;
    uint64_t attempt = 0;
    while (result != SCREE_OK) {
        ScreeScene *scene = NULL;
        Things things;
        assert_ok(scree_scene_create(&scene));
        failing_allocation = allocation_count + ++attempt;
        result = add_things(scene, s->asset, &things);
        failing_allocation = 0;
        if (result != SCREE_OK)
            assert_fails(result, SCREE_ERROR_MEMORY, "out of memory");
        remove_things(scene, things);
        assert_false(scree_scene_bounds(scene, (double[2][3]){0}));
        assert_ok(add_things(scene, s->asset, &things));
        scree_scene_destroy(scene);
    }
    assert_true(attempt > 20);
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(stale_handles_are_refused_by_name_after_their_slots_are_reused),
        SCENE_TEST(what_is_in_use_cannot_go),
        SCENE_TEST(bad_descriptors_name_the_cause_and_change_nothing),
        SCENE_TEST(an_edit_logs_only_what_it_touches),
        SCENE_TEST(memory_stays_flat_as_things_come_and_go),
        SCENE_TEST(a_failed_allocation_leaves_the_scene_usable),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
