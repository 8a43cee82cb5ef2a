#include "import/mtl.h"

#include "import/companion.h"
#include "import/polygons.h"
#include "import/textures.h"

#include <float.h>

typedef enum MtlKey {
    MTL_DIFFUSE,
    MTL_SPECULAR,
    MTL_SHININESS,
    MTL_EMISSION,
    MTL_OPACITY,
    MTL_TRANSPARENCY,
    MTL_ROUGHNESS,
    MTL_METALLIC,
    MTL_DIFFUSE_MAP,
    MTL_OPACITY_MAP,
    MTL_EMISSION_MAP,
    MTL_ROUGHNESS_MAP,
    MTL_METALLIC_MAP,
    MTL_NORMAL_MAP,
    MTL_BUMP_MAP,
    MTL_KEY_COUNT,
} MtlKey;

static const struct {
    const char *keyword;
    MtlKey key;
} keywords[] = {
    {"kd", MTL_DIFFUSE},          {"ks", MTL_SPECULAR},         {"ns", MTL_SHININESS},
    {"ke", MTL_EMISSION},         {"d", MTL_OPACITY},           {"tr", MTL_TRANSPARENCY},
    {"pr", MTL_ROUGHNESS},        {"pm", MTL_METALLIC},         {"map_kd", MTL_DIFFUSE_MAP},
    {"map_d", MTL_OPACITY_MAP},   {"map_ke", MTL_EMISSION_MAP}, {"map_pr", MTL_ROUGHNESS_MAP},
    {"map_pm", MTL_METALLIC_MAP}, {"norm", MTL_NORMAL_MAP},     {"map_kn", MTL_NORMAL_MAP},
    {"bump", MTL_BUMP_MAP},       {"map_bump", MTL_BUMP_MAP},
};

/* What follows each keyword in one material. Their order in the file does not matter. */
typedef struct Statements {
    Text values[MTL_KEY_COUNT];
} Statements;

typedef struct Mtl {
    const ReadRequest *model;
    const MtlRequest *request;
    const char *path; /* of the library being read */
    Textures textures;
    bool *is_defined; /* by material */
    bool lacks_a_library, has_odd_keyword;
} Mtl;

typedef struct MtlMap {
    uint32_t file; /* or NO_INDEX */
    double scale[3], offset[3], strength[3];
    bool clamps;
} MtlMap;

/* Reads up to three numbers, and returns how many. */
static int take_numbers(Text *text, double values[3]) {
    int count = 0;
    for (double value = 0; count < 3 && text_try_number(text, &value); count++)
        if (fabs(value) <= FLT_MAX)
            values[count] = value;
    return count;
}

/* One number stands for grey. Leaves `color` as it is if there is none. */
static bool read_color(Text text, double highest, float color[3]) {
    double values[3] = {0};
    int count = take_numbers(&text, values);
    for (int i = 0; count && i < 3; i++)
        color[i] = (float)CLAMP(values[count == 3 ? i : 0], 0, highest);
    return count > 0;
}

static bool read_scalar(Text text, double highest, float *out) {
    float grey[3] = {*out};
    bool found = read_color(text, highest, grey);
    *out = grey[0];
    return found;
}

static void read_factors(const Statements *statements, ScreeMaterialDesc *factors) {
    const Text *values = statements->values;
    read_color(values[MTL_DIFFUSE], 1, factors->base_color);
    read_color(values[MTL_EMISSION], FLT_MAX, factors->emissive);
    read_scalar(values[MTL_METALLIC], 1, &factors->metallic);

    /* A Blinn-Phong exponent n is as wide as a GGX lobe with alpha^2 = 2 / (n + 2), and alpha is roughness^2. */
    float specular[3] = {1, 1, 1};
    float exponent = 0;
    read_color(values[MTL_SPECULAR], 1, specular);
    if (read_scalar(values[MTL_SHININESS], 1e4, &exponent))
        factors->roughness = sqrtf(sqrtf(2 / (exponent + 2)));
    if (specular[0] + specular[1] + specular[2] == 0)
        factors->roughness = 1;
    read_scalar(values[MTL_ROUGHNESS], 1, &factors->roughness);

    /* Some tools write "Tr 1" for opaque, and nobody means invisible by it. */
    float transparency = 0;
    read_scalar(values[MTL_TRANSPARENCY], 1, &transparency);
    factors->base_color[3] = transparency < 1 ? 1 - transparency : 1;
    read_scalar(values[MTL_OPACITY], 1, &factors->base_color[3]);
    if (factors->base_color[3] < 1)
        factors->alpha_mode = SCREE_ALPHA_BLEND;
}

/* Returns false, having taken nothing, at the file's name. */
static bool take_option(Text *text, MtlMap *map) {
    static const char *const with_one_word[] = {"-blendu", "-blendv", "-cc",     "-imfchan",
                                                "-type",   "-boost",  "-texres", "-colorspace"};
    Text rest = *text;
    Text option = text_word(&rest);
    double unused[3];
    if (text_is(option, "-s"))
        take_numbers(&rest, map->scale);
    else if (text_is(option, "-o"))
        take_numbers(&rest, map->offset);
    else if (text_is(option, "-bm"))
        take_numbers(&rest, map->strength);
    else if (text_is(option, "-t") || text_is(option, "-mm"))
        take_numbers(&rest, unused);
    else if (text_is(option, "-clamp"))
        map->clamps = text_is(text_word(&rest), "on");
    for (size_t i = 0; i < COUNT_OF(with_one_word); i++)
        if (text_is(option, with_one_word[i]))
            text_word(&rest);
    if (rest.at == option.end)
        return false;
    *text = rest;
    return true;
}

static ScreeResult open_map(Mtl *mtl, Text text, MtlMap *map) {
    *map = (MtlMap){.file = NO_INDEX, .scale = {1, 1}, .strength = {1}};
    if (!text.at)
        return SCREE_OK;
    while (take_option(&text, map)) {
    }
    /* Options may also follow the name. */
    Text name = {text.at, text.at};
    while (text_skip_space(&text) && !take_option(&text, map))
        name.end = text_word(&text).end;
    while (take_option(&text, map)) {
    }
    name = text_trim(name);
    return text_length(name) ? textures_open(&mtl->textures, mtl->path, name, &map->file) : SCREE_OK;
}

/* The mesh's v is already flipped, so the transform flips it back, applies the options, and flips it again. */
static void place_map(const MtlMap *map, StageMap *out) {
    out->transform[0][0] = (float)map->scale[0];
    out->transform[0][2] = (float)map->offset[0];
    out->transform[1][1] = (float)map->scale[1];
    out->transform[1][2] = (float)CLAMP(1 - map->scale[1] - map->offset[1], -FLT_MAX, FLT_MAX);
    out->wrap_u = out->wrap_v = map->clamps ? MAP_WRAP_CLAMP : MAP_WRAP_REPEAT;
}

/* Modelling tools show a map in place of its factor, and export whatever the factor last was; so it is reset. */
static ScreeResult add_base_color_map(Mtl *mtl, const Statements *statements, StageMaterial *material) {
    MtlMap color;
    MtlMap opacity;
    bool color_has_alpha = false;
    TRY(open_map(mtl, statements->values[MTL_DIFFUSE_MAP], &color));
    TRY(open_map(mtl, statements->values[MTL_OPACITY_MAP], &opacity));
    TRY(textures_has_transparency(&mtl->textures, color.file, &color_has_alpha));
    StageMap *map = &material->maps[MAP_BASE_COLOR];
    uint32_t alpha_file = opacity.file == NO_INDEX ? color.file : opacity.file;
    TRY(textures_combine(&mtl->textures, (uint32_t[]){color.file, color.file, color.file, alpha_file}, &map->image));
    place_map(color.file == NO_INDEX ? &opacity : &color, map);
    if (color.file != NO_INDEX && map->image != NO_INDEX)
        material_whiten(material);

    ScreeMaterialDesc *factors = &material->factors;
    if (statements->values[MTL_OPACITY_MAP].at && factors->base_color[3] == 0) {
        factors->base_color[3] = 1;
        factors->alpha_mode = SCREE_ALPHA_OPAQUE;
    }
    if ((color_has_alpha || alpha_file != color.file) && factors->alpha_mode == SCREE_ALPHA_OPAQUE)
        factors->alpha_mode = SCREE_ALPHA_MASK;
    return SCREE_OK;
}

static ScreeResult add_metallic_roughness_map(Mtl *mtl, const Statements *statements, StageMaterial *material) {
    MtlMap roughness;
    MtlMap metallic;
    TRY(open_map(mtl, statements->values[MTL_ROUGHNESS_MAP], &roughness));
    TRY(open_map(mtl, statements->values[MTL_METALLIC_MAP], &metallic));
    if (roughness.file != NO_INDEX)
        material->factors.roughness = 1;
    if (metallic.file != NO_INDEX)
        material->factors.metallic = 1;
    StageMap *map = &material->maps[MAP_METALLIC_ROUGHNESS];
    place_map(roughness.file == NO_INDEX ? &metallic : &roughness, map);
    return textures_combine(&mtl->textures, (uint32_t[]){NO_INDEX, roughness.file, metallic.file, NO_INDEX},
                            &map->image);
}

static ScreeResult add_emissive_map(Mtl *mtl, const Statements *statements, StageMaterial *material) {
    MtlMap emission;
    TRY(open_map(mtl, statements->values[MTL_EMISSION_MAP], &emission));
    float *factor = material->factors.emissive;
    if (emission.file != NO_INDEX && factor[0] + factor[1] + factor[2] == 0)
        factor[0] = factor[1] = factor[2] = 1;
    place_map(&emission, &material->maps[MAP_EMISSIVE]);
    return textures_use(&mtl->textures, emission.file, &material->maps[MAP_EMISSIVE].image);
}

/* Tools put both normal maps and height maps under either keyword. */
static ScreeResult add_normal_map(Mtl *mtl, const Statements *statements, StageMaterial *material) {
    for (MtlKey key = MTL_NORMAL_MAP; key <= MTL_BUMP_MAP; key++) {
        MtlMap map;
        bool holds_normals = false;
        TRY(open_map(mtl, statements->values[key], &map));
        TRY(textures_is_normal_map(&mtl->textures, map.file, &holds_normals));
        if (holds_normals) {
            material->factors.normal_scale = (float)map.strength[0];
            place_map(&map, &material->maps[MAP_NORMAL]);
            return textures_use(&mtl->textures, map.file, &material->maps[MAP_NORMAL].image);
        }
    }
    return SCREE_OK;
}

static ScreeResult define_material(Mtl *mtl, uint32_t index, const Statements *statements) {
    if (index == NO_INDEX || mtl->is_defined[index])
        return SCREE_OK;
    mtl->is_defined[index] = true;
    StageMaterial *material = &mtl->textures.stage->materials.items[index];
    read_factors(statements, &material->factors);
    if (!mtl->request->has_uvs)
        return SCREE_OK;
    TRY(add_base_color_map(mtl, statements, material));
    TRY(add_metallic_roughness_map(mtl, statements, material));
    TRY(add_emissive_map(mtl, statements, material));
    return add_normal_map(mtl, statements, material);
}

static ScreeResult parse_library(Mtl *mtl, MappedFile file) {
    Text text;
    TRY(text_open(file, &text));
    uint32_t material = NO_INDEX;
    Statements statements = {0};
    while (text_skip_space(&text)) {
        Text keyword = text_word(&text);
        text_check_keyword(keyword, mtl->model->logger, &mtl->has_odd_keyword);
        Text value = text_trim(text_line(&text));
        if (text_is(keyword, "newmtl")) {
            TRY(define_material(mtl, material, &statements));
            material = names_find(&mtl->request->materials, value);
            statements = (Statements){0};
        }
        for (size_t i = 0; i < COUNT_OF(keywords); i++)
            if (text_is(keyword, keywords[i].keyword))
                statements.values[keywords[i].key] = value;
    }
    return define_material(mtl, material, &statements);
}

static ScreeResult read_library(Mtl *mtl, Text name) {
    Companion library;
    ScreeResult result = companion_map(mtl->model, mtl->model->path, name, &library);
    mtl->path = library.path;
    if (result == SCREE_OK)
        result = parse_library(mtl, library.file);
    mtl->path = NULL;
    file_unmap(&library.file);
    mtl->lacks_a_library |= result != SCREE_OK;
    return companion_warn(mtl->model->logger, "the material library", name, result);
}

/* A line may name several libraries and a name may have spaces, so only ".mtl" or the line's end ends a name. */
static ScreeResult read_libraries(Mtl *mtl, Text line) {
    while (text_skip_space(&line)) {
        Text name = {line.at, line.at};
        for (bool ends = false; !ends && text_skip_space(&line);) {
            Text word = text_word(&line);
            name.end = word.end;
            ends = text_length(word) >= 4 && text_is((Text){word.end - 4, word.end}, ".mtl");
        }
        TRY(read_library(mtl, name));
    }
    return SCREE_OK;
}

static void warn_of_undefined_materials(const Mtl *mtl) {
    const Names *names = &mtl->request->materials;
    size_t count = 0;
    Text first = {0};
    for (size_t i = 0; i < names->list.count; i++)
        if (!mtl->is_defined[i] && text_length(names->list.items[i]) && !count++)
            first = names->list.items[i];
    if (count && !mtl->lacks_a_library)
        log_warning(mtl->model->logger, "no material library defines '%.*s'%s; using grey", TEXT_QUOTE(first),
                    count > 1 ? " and others" : "");
}

static ScreeResult read_all(Mtl *mtl) {
    const MtlRequest *request = mtl->request;
    TRY(ALLOCATE(mtl->is_defined, request->materials.list.count));
    for (size_t i = 0; i < request->materials.list.count; i++)
        TRY(ARRAY_PUSH(mtl->textures.stage->materials, polygons_material()));
    for (size_t i = 0; i < request->libraries.list.count; i++)
        TRY(read_libraries(mtl, request->libraries.list.items[i]));
    warn_of_undefined_materials(mtl);
    return SCREE_OK;
}

ScreeResult mtl_read(const ReadRequest *model, const MtlRequest *request, Stage *stage) {
    Mtl mtl = {.model = model, .request = request, .textures = {.stage = stage, .model = model}};
    ScreeResult result = read_all(&mtl);
    textures_free(&mtl.textures);
    free(mtl.is_defined);
    return result;
}
