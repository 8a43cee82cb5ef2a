#include "sheets.h"

#include "scene/scene.h"

static const float SHEET_CORNERS[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint32_t SHEET_INDICES[] = {0, 1, 2, 0, 2, 3};
const ScreeMeshDesc SHEET = {4, 2, SHEET_CORNERS, .indices = SHEET_INDICES};

ScreeMaterialDesc paint(float red, float green, float blue, float alpha) {
    return (ScreeMaterialDesc){.base_color = {red, green, blue, alpha},
                               .alpha_cutoff = 0.5F,
                               .alpha_mode = alpha < 1 ? SCREE_ALPHA_BLEND : SCREE_ALPHA_OPAQUE,
                               .two_sided = true,
                               .unlit = true};
}

ScreeMaterial add_material(ScreeScene *scene, ScreeMaterialDesc desc) {
    ScreeMaterial material;
    assert_ok(scree_material_add(scene, &desc, &material));
    return material;
}

ScreeMesh add_mesh(ScreeScene *scene, const ScreeMeshDesc *desc, ScreeMaterial material) {
    ScreeMesh mesh;
    assert_ok(scree_mesh_add(scene, desc, material, &mesh));
    return mesh;
}

ScreeInstance add_instance(ScreeScene *scene, ScreeMesh mesh, ScreeTransform transform) {
    ScreeInstance instance;
    assert_ok(scree_instance_add(scene, &(ScreeInstanceDesc){mesh, &transform}, &instance));
    return instance;
}

ScreeModel add_model(ScreeScene *scene, ScreeAsset *asset, const ScreeTransform *transform) {
    ScreeModel model;
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){asset, .transform = transform}, &model));
    scree_asset_destroy(asset);
    return model;
}

ScreeAsset *cook_sheet(ScreeMaterialDesc material) {
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&SHEET, &material, &(ScreeCookDesc){.threads = 1, .face_ids = true}, &asset));
    return asset;
}

#define FOR_EACH_LIVE(Handle, handle, slots)                                                                           \
    for (Handle handle = {0}; (handle).slot < (slots).count; (handle).slot++)                                          \
        if (((handle).generation = slots_generation(&(slots), (handle).slot)) % 2)

void clear_scene(ScreeScene *scene) {
    FOR_EACH_LIVE(ScreeInstance, instance, scene->instances) {
        assert_ok(scree_instance_remove(scene, instance));
    }
    FOR_EACH_LIVE(ScreeModel, model, scene->models) {
        assert_ok(scree_model_remove(scene, model));
    }
    FOR_EACH_LIVE(ScreeMesh, mesh, scene->meshes) {
        assert_ok(scree_mesh_remove(scene, mesh));
    }
    FOR_EACH_LIVE(ScreeMaterial, material, scene->materials) {
        assert_ok(scree_material_remove(scene, material));
    }
}

ScreeFrameDesc plain_frame(uint32_t size, double z, ScreePath path) {
    static const float BLACK[3] = {0};
    return (ScreeFrameDesc){size,
                            size,
                            {.eye = {0, 0, z}},
                            .full_detail = true,
                            .path = path,
                            .tonemap = SCREE_TONEMAP_NONE,
                            .background = BLACK,
                            .no_bloom = true};
}

uint8_t srgb_byte(double linear) {
    return (uint8_t)lround(255 * (linear > 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear));
}
