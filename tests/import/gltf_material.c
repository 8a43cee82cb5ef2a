#include "base/file.h"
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

static const AssetMaterial *read_materials(Model *model, const char *members) {
    add_triangle_and_image(model);
    assert_ok(model_read(model, members));
    return model->source.description.materials.items;
}

static void factors_and_their_defaults(void **state) {
    Model *model = *state;
    const AssetMaterial *materials = read_materials(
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
    const AssetMaterial *material = read_materials(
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
    assert_int_equal(model->source.description.images.count, 2);
    const AssetImage *image = &model->source.description.images.items[1];
    uint8_t bytes[sizeof model->binary];
    assert_int_equal(image->size, model->binary_size - 36);
    assert_ok(file_reader_read(image->file, image->offset, bytes, image->size));
    assert_memory_equal(bytes, model->binary + 36, image->size);
    const uint32_t images[MAP_KIND_COUNT] = {0, 1, 1, 0, 1}, uv_sets[MAP_KIND_COUNT] = {1, 0, 1, 0, 0};
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        assert_int_equal(material->maps[kind].image, images[kind]);
        assert_int_equal(material->maps[kind].uv_set, uv_sets[kind]);
    }
    const AssetMap *color = &material->maps[MAP_BASE_COLOR], *metal = &material->maps[MAP_METALLIC_ROUGHNESS];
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
    const AssetMaterial *material = read_materials(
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
    const AssetMaterial *materials = read_materials(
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

#define IMAGE "'images':[{'bufferView':1}],'textures':[{'source':0}],"
#define MAPS_ON_SETS(color, normal, occlusion)                                                                         \
    IMAGE "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':" color "}},"                \
          "'normalTexture':{'index':0,'texCoord':" normal "},'occlusionTexture':{'index':0,'texCoord':" occlusion      \
          "}}]," PRIMITIVE(                                                                                            \
              "'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2,'TEXCOORD_2':3,'TEXCOORD_3':4}")

/* The first u that a map of the first material samples at. */
static float first_u(const Model *model, MapKind kind) {
    return model->source.meshes.items->uvs[model->source.description.materials.items->maps[kind].uv_set][0][0];
}

static void a_material_may_use_any_two_uv_sets(void **state) {
    Model *model = *state;
    add_triangle_and_image(model);
    for (int set = 0; set < 4; set++)
        MODEL_FLOATS(model, "VEC2", 10.0F + (float)set, 0, 0, 0, 0, 0);
    static const struct {
        const char *members;
        float color_u, normal_u;
    } cases[] = {{MAPS_ON_SETS("2", "2", "2"), 12, 12}, {MAPS_ON_SETS("3", "0", "3"), 13, 10},
                 {MAPS_ON_SETS("1", "2", "1"), 11, 12}, {MAPS_ON_SETS("3", "2", "2"), 13, 12},
                 {MAPS_ON_SETS("1", "0", "0"), 11, 10}, {MAPS_ON_SETS("2", "1", "1"), 12, 11}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_warns(model, cases[i].members, NULL);
        assert_true(first_u(model, MAP_BASE_COLOR) == cases[i].color_u);
        assert_true(first_u(model, MAP_NORMAL) == cases[i].normal_u);
    }
    assert_warns(model, MAPS_ON_SETS("2", "1", "0"), "TEXCOORD_0, the third UV set");
    assert_true(first_u(model, MAP_BASE_COLOR) == 12);
    assert_int_equal(model->source.description.materials.items->maps[MAP_OCCLUSION].image, NO_INDEX);
    assert_warns(model, MAPS_ON_SETS("4", "0", "0"), "lack the TEXCOORD_4");
}

static void values_that_cannot_be_meant_are_named(void **state) {
    add_triangle_and_image(*state);
#define EMISSIVE_MAP TRIANGLE_MESH ",'materials':[{'emissiveTexture':{'index':0}}]"
    static const Refusal cases[] = {
        {TRIANGLE_MESH ",'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[200,30,30,255]}}]", "the value 200"},
        {EMISSIVE_MAP ",'textures':[{'sampler':0}],'samplers':[{'wrapT':33069}]", "unknown \"wrapT\" 33069"},
    };
    assert_refusals(*state, cases, COUNT_OF(cases));
    assert_warns(*state, EMISSIVE_MAP ",'textures':[{}]", "no \"source\"");
    assert_warns(*state,
                 EMISSIVE_MAP
                 ",'images':[{'bufferView':1}],'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}]",
                 NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(factors_and_their_defaults),
        MODEL_TEST(maps_samplers_and_transforms),
        MODEL_TEST(unusable_images_leave_a_sensible_flat_material),
        MODEL_TEST(other_extensions_fall_back_with_one_warning_each),
        MODEL_TEST(a_material_may_use_any_two_uv_sets),
        MODEL_TEST(values_that_cannot_be_meant_are_named),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
