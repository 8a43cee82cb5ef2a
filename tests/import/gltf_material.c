#include "gltf_model.h"

#include <webp/encode.h>

/* Gives the model a triangle, and a one-pixel image both as view 1 and as the file "é 1.webp". */
static void add_triangle_and_image(Model *model) {
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessRGB((uint8_t[]){1, 2, 3}, 1, 1, 3, &bytes);
    model_triangle(model);
    model_view(model, bytes, size, "");
    scratch_file("é 1.webp", bytes, size);
    WebPFree(bytes);
}

static const StageMaterial *read_materials(Model *model, const char *members) {
    add_triangle_and_image(model);
    assert_ok(model_read(model, members));
    return model->source.stage.materials.items;
}

static void factors_and_their_defaults(void **state) {
    Model *model = *state;
    const StageMaterial *materials = read_materials(
        model, TRIANGLE_MESH
        ",'materials':[{},{'pbrMetallicRoughness':"
        "{'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor':0.25,'roughnessFactor':7},'emissiveFactor':[1,0.5,0],"
        "'alphaMode':'MASK','alphaCutoff':0.75,'doubleSided':true,"
        "'extensions':{'KHR_materials_unlit':{},'KHR_materials_emissive_strength':{'emissiveStrength':4}}}]");
    const ScreeMaterialDesc *plain = &materials[0].factors, *full = &materials[1].factors;
    assert_numbers(plain->base_color, 1, 1, 1, 1);
    assert_numbers(((float[]){plain->metallic, plain->roughness, plain->alpha_cutoff}), 1, 1, 0.5);
    assert_true(plain->alpha_mode == SCREE_ALPHA_OPAQUE && !plain->two_sided && !plain->unlit);
    assert_numbers(full->base_color, 0.1, 0.2, 0.3, 0.4);
    assert_numbers(full->emissive, 4, 2, 0);
    assert_numbers(((float[]){full->metallic, full->roughness, full->alpha_cutoff}), 0.25, 1, 0.75);
    assert_true(full->alpha_mode == SCREE_ALPHA_MASK && full->two_sided && full->unlit);
    assert_int_equal(model->warning_count, 0);
}

static void maps_samplers_and_transforms(void **state) {
    Model *model = *state;
    const StageMaterial *material = read_materials(
        model, TRIANGLE_MESH
        ","
        "'images':[{'uri':'unused.png'},{'bufferView':1},{'uri':'%C3%A9%201.webp'},{'uri':'./é 1.webp'}],"
        "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9985},{'minFilter':9728}],"
        "'textures':[{'source':1,'sampler':0},{'source':0,'sampler':1,'extensions':{'EXT_texture_webp':{'source':2}}},{"
        "'source':3}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':"
        "{'offset':[0.1,0.2],'rotation':1.5707963,'scale':[2,3],'texCoord':1}}},'metallicRoughnessTexture':{'index':1}}"
        ","
        "'normalTexture':{'index':2,'scale':-2,'texCoord':1},'occlusionTexture':{'index':0,'strength':0.5},'"
        "emissiveTexture':{'index':1}}]");
    assert_int_equal(model->warning_count, 0);
    assert_int_equal(model->source.stage.images.count, 2);
    assert_memory_equal(model->source.stage.images.items[1].bytes, model->binary + 36, model->binary_size - 36);
    const uint32_t images[MAP_KIND_COUNT] = {0, 1, 1, 0, 1}, uv_sets[MAP_KIND_COUNT] = {1, 0, 1, 0, 0};
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        assert_int_equal(material->maps[kind].image, images[kind]);
        assert_int_equal(material->maps[kind].uv_set, uv_sets[kind]);
    }
    const StageMap *color = &material->maps[MAP_BASE_COLOR], *metal = &material->maps[MAP_METALLIC_ROUGHNESS];
    assert_numbers(color->transform[0], 0, 3, 0.1);
    assert_numbers(color->transform[1], -2, 0, 0.2);
    assert_true(color->wrap_u == MAP_WRAP_CLAMP && color->wrap_v == MAP_WRAP_MIRROR &&
                metal->wrap_u == MAP_WRAP_REPEAT);
    assert_true(color->nearest_mag && !color->nearest_min && color->nearest_mip && !color->first_mip_only);
    assert_true(!metal->nearest_mag && metal->nearest_min && metal->first_mip_only);
    assert_numbers(((float[]){material->factors.normal_scale, material->factors.occlusion_strength}), -2, 0.5);
}

static void unusable_images_leave_a_sensible_flat_material(void **state) {
    Model *model = *state;
    scratch_file("a.ktx2", "\xABKTX 20\xBB", 8);
    scratch_file("b.ktx2", "\xABKTX 20\xBB", 8);
    const StageMaterial *material = read_materials(
        model, TRIANGLE_MESH
        ",'extensionsRequired':['KHR_texture_basisu'],"
        "'images':[{'uri':'a.ktx2'},{'uri':'b.ktx2'},{'uri':'lost.png'},{'bufferView':0}],"
        "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}},{'source':1},{'source':2},{'source':3}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1],'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':1}},'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2},"
        "'occlusionTexture':{'index':2},'normalTexture':{'index':3}}]");
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        assert_int_equal(material->maps[kind].image, NO_INDEX);
    assert_numbers(material->factors.base_color, 1, 0, 0, 1);
    assert_numbers(material->factors.emissive, 0, 0, 0);
    assert_numbers(&material->factors.metallic, 0);
    assert_int_equal(model->warning_count, 3);
    assert_non_null(strstr(model->warnings, "KTX2"));
    assert_non_null(strstr(model->warnings, "lost.png"));
}

static void other_extensions_fall_back_with_one_warning_each(void **state) {
    Model *model = *state;
    const StageMaterial *materials = read_materials(
        model, TRIANGLE_MESH
        ","
        "'extensionsRequired':['KHR_materials_pbrSpecularGlossiness'],'images':[{'bufferView':1}],'textures':[{'source'"
        ":0}],'materials':["
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.5,0,0,1],'diffuseTexture':{'index':0}"
        ",'glossinessFactor':0.75}}},"
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.8,0.3]}}"
        "},"
        "{'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{'KHR_materials_transmission':{'transmissionFactor':"
        "1}}},"
        "{'extensions':{'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_sheen':{}}}]");
    assert_numbers(materials[0].factors.base_color, 0.5, 0, 0, 1);
    assert_numbers(((float[]){materials[0].factors.metallic, materials[0].factors.roughness}), 0, 0.25);
    assert_int_equal(materials[0].maps[MAP_BASE_COLOR].image, 0);
    assert_numbers(materials[1].factors.base_color, 1, 0.8, 0.3, 1);
    assert_numbers(&materials[1].factors.metallic, 1);
    assert_int_equal(materials[2].factors.alpha_mode, SCREE_ALPHA_BLEND);
    assert_numbers(materials[2].factors.base_color, 1, 1, 1, 0.25);
    assert_int_equal(materials[3].factors.alpha_mode, SCREE_ALPHA_OPAQUE);
    assert_int_equal(model->warning_count, 3);
    assert_non_null(strstr(model->warnings, "KHR_materials_sheen"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(factors_and_their_defaults),
        MODEL_TEST(maps_samplers_and_transforms),
        MODEL_TEST(unusable_images_leave_a_sensible_flat_material),
        MODEL_TEST(other_extensions_fall_back_with_one_warning_each),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
