#include "import/mtl_material.h"

#include "import/polygons.h"

#include <float.h>

/* Values of `illum`. */
enum {
    ILLUM_DIFFUSE = 1, /* up to here there are no highlights */
    ILLUM_HIGHLIGHT = 2,
    ILLUM_REFLECTION = 3,
    ILLUM_GLASS = 4,
    ILLUM_FRESNEL = 5,
    ILLUM_REFRACTION = 6,
    ILLUM_FRESNEL_REFRACTION = 7,
};

#define MAX_EXPONENT 1000.0F

typedef struct Conversion {
    MtlContext *context;
    const MtlDefinition *definition;
    MtlUse use;
    MtlStatement statements[MTL_KEY_COUNT]; /* their order in the file does not matter */
    int illum;
    AssetMaterial *material;
} Conversion;

static bool has(const Conversion *conversion, MtlKey key) {
    return conversion->statements[key].keyword.at != NULL;
}

static void warn(const Conversion *conversion, MtlKey key, const char *what) {
    MtlStatement statement = conversion->statements[key];
    if (!conversion->context->has_warned[key])
        log_warning(conversion->context->textures.model->logger, "material '%.*s': '%.*s %.*s'%s %s",
                    TEXT_QUOTE(conversion->definition->name), TEXT_QUOTE(statement.keyword),
                    TEXT_QUOTE(statement.value), key < MTL_FIRST_MAP ? text_ascii_note(statement.value) : "", what);
    conversion->context->has_warned[key] = true;
}

/* ---- Factors ---- */

/* Leaves `out` unchanged if the statement is absent. */
static bool read_color(const Conversion *conversion, MtlKey key, float out[3]) {
    if (!has(conversion, key))
        return false;
    bool is_read = mtl_parse_numbers(conversion->statements[key].value, out);
    if (!is_read)
        warn(conversion, key, "is ignored: expected one number or three");
    return is_read;
}

static bool read_scalar(const Conversion *conversion, MtlKey key, float highest, float *out) {
    float values[3];
    bool found = read_color(conversion, key, values);
    if (found)
        *out = MIN(values[0], highest);
    return found;
}

static float brightest(const float color[3]) {
    return MAX(color[0], MAX(color[1], color[2]));
}

static void read_diffuse(const Conversion *conversion, float color[3]) {
    read_color(conversion, MTL_DIFFUSE, color);
    float scale = brightest(color) > 2 ? 255 : 1;
    if (scale > 1)
        warn(conversion, MTL_DIFFUSE, "is taken to run to 255");
    for (int i = 0; i < 3; i++)
        color[i] = MIN(color[i] / scale, 1);
}

/* Blender writes metalness as Ka, with an `illum` that has reflection. In other files, such an `illum` with a nearly
 * black Kd means a mirror. */
static void read_metallic(const Conversion *conversion, const float specular[3], ScreeMaterialDesc *factors) {
    int illum = conversion->illum;
    if (read_scalar(conversion, MTL_METALLIC, 1, &factors->metallic))
        return;
    if (conversion->definition->exporter == MTL_BY_BLENDER) {
        if (illum == ILLUM_REFLECTION || illum == ILLUM_REFRACTION)
            read_scalar(conversion, MTL_AMBIENT, 1, &factors->metallic);
    } else if ((illum == ILLUM_REFLECTION || illum == ILLUM_FRESNEL) && has(conversion, MTL_SPECULAR) &&
               brightest(specular) > 10 * brightest(factors->base_color) && !has(conversion, MTL_DIFFUSE_MAP)) {
        factors->metallic = 1;
        for (int i = 0; i < 3; i++)
            factors->base_color[i] = MIN(specular[i], 1);
    }
}

/* Blender writes Ns = 1000 (1 - roughness)^2, and imports every file by the inverse. Scree's BRDF has no specular
 * intensity, so a material without highlights gets roughness 1. */
static void read_roughness(const Conversion *conversion, const float specular[3], ScreeMaterialDesc *factors) {
    float exponent = 0;
    if (read_scalar(conversion, MTL_SHININESS, MAX_EXPONENT, &exponent))
        factors->roughness = 1 - sqrtf(exponent / MAX_EXPONENT);
    if ((brightest(specular) == 0 || conversion->illum <= ILLUM_DIFFUSE) && factors->metallic == 0)
        factors->roughness = 1;
    read_scalar(conversion, MTL_ROUGHNESS, 1, &factors->roughness);
}

static float read_alpha(const Conversion *conversion) {
    float opacity = 1, transparency = 0;
    bool has_transparency = read_scalar(conversion, MTL_TRANSPARENCY, 1, &transparency);
    if (read_scalar(conversion, MTL_OPACITY, 1, &opacity)) {
        /* With a map_d or "Tr 0", "d 0" only means that the exporter left the field empty. */
        if (opacity == 0 && (has(conversion, MTL_OPACITY_MAP) || (has_transparency && transparency == 0)))
            return 1;
        if (opacity == 0)
            warn(conversion, MTL_OPACITY, "makes it invisible");
        return opacity;
    }
    /* MeshLab and OpenMVS wrote "Tr 1" for opaque, and nobody means invisible by it. */
    if (transparency > 0 && transparency < 1 && conversion->definition->exporter == MTL_BY_MESHLAB)
        warn(conversion, MTL_TRANSPARENCY, "is taken as transparency, though MeshLab before 2023 meant opacity; use d");
    if (has_transparency)
        return transparency < 1 ? 1 - transparency : 1;
    /* Maya gives every material this `illum`, and its opacity as Tf. */
    float filter[3] = {0};
    if (conversion->illum == ILLUM_GLASS && read_color(conversion, MTL_TRANSMISSION, filter) && brightest(filter) > 0)
        return MIN((filter[0] + filter[1] + filter[2]) / 3, 1);
    return 1;
}

static void warn_of_missing_effects(const Conversion *conversion) {
    bool is_blender = conversion->definition->exporter == MTL_BY_BLENDER;
    for (MtlKey key = MTL_SHEEN; key <= MTL_ANISOTROPY; key++) {
        float amount = 0;
        if (read_scalar(conversion, key, 1, &amount) && amount > 0)
            warn(conversion, key, "is ignored: Scree has no sheen, clear coat or anisotropy");
    }
    float transmission = 0;
    if (is_blender && read_scalar(conversion, MTL_TRANSMISSION, 1, &transmission) && transmission > 0)
        warn(conversion, MTL_TRANSMISSION, "is ignored: Scree has no refraction");
    if (!is_blender && (conversion->illum == ILLUM_REFRACTION || conversion->illum == ILLUM_FRESNEL_REFRACTION))
        warn(conversion, MTL_ILLUMINATION, "is ignored: Scree has no refraction");
}

static void read_factors(Conversion *conversion) {
    ScreeMaterialDesc *factors = &conversion->material->factors;
    float illum = ILLUM_HIGHLIGHT, specular[3] = {1, 1, 1};
    read_scalar(conversion, MTL_ILLUMINATION, 100, &illum);
    conversion->illum = (int)illum;
    read_diffuse(conversion, factors->base_color);
    read_color(conversion, MTL_EMISSION, factors->emissive);
    read_color(conversion, MTL_SPECULAR, specular);
    read_metallic(conversion, specular, factors);
    read_roughness(conversion, specular, factors);
    factors->base_color[3] = read_alpha(conversion);
    if (factors->base_color[3] < 1)
        factors->alpha_mode = SCREE_ALPHA_BLEND;
    warn_of_missing_effects(conversion);
}

/* ---- Maps ---- */

typedef struct OpenMap {
    MtlMap options;
    uint32_t file; /* or NO_INDEX */
} OpenMap;

static ScreeResult open_map(const Conversion *conversion, MtlKey key, OpenMap *out) {
    *out = (OpenMap){mtl_parse_map(conversion->statements[key].value), NO_INDEX};
    MtlMap *map = &out->options;
    if (!text_length(map->name))
        return SCREE_OK;
    if (map->alters_values)
        warn(conversion, key, "is shown without its -mm or -t");
    Textures *textures = &conversion->context->textures;
    UdimKind kind = conversion->use.is_tiled ? udim_kind(map->name) : UDIM_NONE;
    if (kind != UDIM_NONE) {
        char buffer[PATH_MAX_BYTES];
        UvTile tile = conversion->use.tile;
        TRY(textures_open(textures, conversion->definition->path, udim_name(map->name, tile, buffer), &out->file));
        if (out->file != NO_INDEX || kind == UDIM_PATTERN) {
            map->offset[0] -= tile.u * map->scale[0];
            map->offset[1] -= tile.v * map->scale[1];
            map->clamps = true;
            return SCREE_OK;
        }
    }
    return textures_open(textures, conversion->definition->path, map->name, &out->file);
}

static float narrow(double value) {
    return (float)CLAMP(value, -FLT_MAX, FLT_MAX);
}

/* The mesh's v is already flipped, so the transform flips it back, applies the options, and flips it again. */
static void place_map(const MtlMap *map, AssetMap *out) {
    out->transform[0][0] = narrow(map->scale[0]);
    out->transform[0][2] = narrow(map->offset[0]);
    out->transform[1][1] = narrow(map->scale[1]);
    out->transform[1][2] = narrow(1 - map->scale[1] - map->offset[1]);
    out->wrap_u = out->wrap_v = map->clamps ? MAP_WRAP_CLAMP : MAP_WRAP_REPEAT;
}

/* For two maps that are merged into one image. */
static void place_pair(const Conversion *conversion, const OpenMap *first, const OpenMap *second, MtlKey second_key,
                       AssetMap *out) {
    const MtlMap *a = &first->options, *b = &second->options;
    place_map(first->file == NO_INDEX ? b : a, out);
    for (int i = 0; i < 2 && first->file != NO_INDEX && second->file != NO_INDEX; i++)
        if (a->scale[i] != b->scale[i] || a->offset[i] != b->offset[i])
            warn(conversion, second_key, "takes the -s and -o of the map that it is merged with");
}

static TextureChannel channel_of(const OpenMap *map, uint32_t usual) {
    return (TextureChannel){map->file, map->options.channel == NO_INDEX ? usual : map->options.channel};
}

/* Opacity is map_d's alpha or, if that is all opaque, its grey value. Without a map_d, it is the colour map's alpha. */
static ScreeResult choose_alpha(Textures *textures, const OpenMap *color, const OpenMap *opacity, TextureChannel *alpha,
                                Coverage *coverage) {
    *alpha = opacity->file == NO_INDEX ? (TextureChannel){color->file, TEXEL_ALPHA} : channel_of(opacity, TEXEL_ALPHA);
    TRY(textures_coverage(textures, *alpha, coverage));
    if (*coverage == COVERAGE_FULL && alpha->file != color->file && opacity->options.channel == NO_INDEX) {
        alpha->channel = TEXEL_GREEN;
        TRY(textures_coverage(textures, *alpha, coverage));
    }
    if (*coverage == COVERAGE_NONE && opacity->file == NO_INDEX)
        *coverage = COVERAGE_FULL; /* a spare channel that was never written */
    return SCREE_OK;
}

/* In modelling tools a map replaces its factor, and the exported factor is stale; so the factor is reset. */
static ScreeResult add_base_color_map(const Conversion *conversion) {
    Textures *textures = &conversion->context->textures;
    AssetMaterial *material = conversion->material;
    OpenMap color, opacity;
    TextureChannel alpha;
    Coverage coverage = COVERAGE_FULL;
    TRY(open_map(conversion, MTL_DIFFUSE_MAP, &color));
    TRY(open_map(conversion, MTL_OPACITY_MAP, &opacity));
    TRY(choose_alpha(textures, &color, &opacity, &alpha, &coverage));
    AssetMap *map = &material->maps[MAP_BASE_COLOR];
    const TextureChannel channels[] = {
        {color.file, TEXEL_RED}, {color.file, TEXEL_GREEN}, {color.file, TEXEL_BLUE}, alpha};
    TRY(textures_combine(textures, channels, &map->image));
    place_pair(conversion, &color, &opacity, MTL_OPACITY_MAP, map);
    if (color.file != NO_INDEX && map->image != NO_INDEX)
        material_whiten(material);
    if (coverage != COVERAGE_FULL && material->factors.alpha_mode == SCREE_ALPHA_OPAQUE)
        material->factors.alpha_mode = coverage == COVERAGE_TRANSLUCENT ? SCREE_ALPHA_BLEND : SCREE_ALPHA_MASK;
    return SCREE_OK;
}

/* Unless asked for PBR statements, Blender puts these maps under the keywords for shininess and reflection. */
static MtlKey pbr_map_key(const Conversion *conversion, MtlKey key, MtlKey blender_key) {
    return conversion->definition->exporter == MTL_BY_BLENDER && !has(conversion, key) ? blender_key : key;
}

static ScreeResult add_metallic_roughness_map(const Conversion *conversion) {
    AssetMaterial *material = conversion->material;
    MtlKey metallic_key = pbr_map_key(conversion, MTL_METALLIC_MAP, MTL_REFLECTION_MAP);
    OpenMap roughness, metallic;
    TRY(open_map(conversion, pbr_map_key(conversion, MTL_ROUGHNESS_MAP, MTL_SHININESS_MAP), &roughness));
    TRY(open_map(conversion, metallic_key, &metallic));
    if (roughness.file != NO_INDEX)
        material->factors.roughness = 1;
    if (metallic.file != NO_INDEX)
        material->factors.metallic = 1;
    AssetMap *map = &material->maps[MAP_METALLIC_ROUGHNESS];
    place_pair(conversion, &roughness, &metallic, metallic_key, map);
    const TextureChannel channels[] = {
        {.file = NO_INDEX}, channel_of(&roughness, TEXEL_GREEN), channel_of(&metallic, TEXEL_BLUE), {.file = NO_INDEX}};
    return textures_combine(&conversion->context->textures, channels, &map->image);
}

static ScreeResult use_map(const Conversion *conversion, const OpenMap *map, MapKind kind) {
    place_map(&map->options, &conversion->material->maps[kind]);
    return textures_use(&conversion->context->textures, map->file, &conversion->material->maps[kind].image);
}

static ScreeResult add_emissive_and_occlusion_maps(const Conversion *conversion) {
    OpenMap emission, occlusion;
    TRY(open_map(conversion, MTL_EMISSION_MAP, &emission));
    TRY(open_map(conversion, MTL_OCCLUSION_MAP, &occlusion));
    float *factor = conversion->material->factors.emissive;
    if (emission.file != NO_INDEX && brightest(factor) == 0)
        factor[0] = factor[1] = factor[2] = 1;
    TRY(use_map(conversion, &emission, MAP_EMISSIVE));
    return use_map(conversion, &occlusion, MAP_OCCLUSION);
}

/* Tools put both normal maps and height maps under either keyword. */
static ScreeResult add_normal_map(const Conversion *conversion) {
    for (MtlKey key = MTL_NORMAL_MAP; key <= MTL_BUMP_MAP; key++) {
        OpenMap map;
        bool is_height_map = false;
        TRY(open_map(conversion, key, &map));
        TRY(textures_is_height_map(&conversion->context->textures, map.file, &is_height_map));
        if (is_height_map) {
            warn(conversion, key, "is ignored: it is not a tangent-space normal map");
        } else if (textures_is_usable(&conversion->context->textures, map.file)) {
            conversion->material->factors.normal_scale = (float)map.options.strength;
            return use_map(conversion, &map, MAP_NORMAL);
        }
    }
    return SCREE_OK;
}

static Text map_name(const Conversion *conversion, MtlKey key) {
    return mtl_parse_map(conversion->statements[key].value).name;
}

static void warn_of_unused_maps(const Conversion *conversion) {
    for (MtlKey key = MTL_AMBIENT_MAP; key < MTL_KEY_COUNT; key++) {
        Text name = map_name(conversion, key);
        bool is_pbr = key == MTL_SHININESS_MAP || key == MTL_REFLECTION_MAP;
        bool repeats_diffuse = key == MTL_AMBIENT_MAP && text_equal(name, map_name(conversion, MTL_DIFFUSE_MAP));
        if (text_length(name) && !repeats_diffuse && !(is_pbr && conversion->definition->exporter == MTL_BY_BLENDER))
            warn(conversion, key, "is ignored: Scree has no such map");
    }
}

static void warn_of_missing_uvs(const Conversion *conversion) {
    MtlContext *context = conversion->context;
    for (MtlKey key = MTL_FIRST_MAP; key < MTL_KEY_COUNT && !context->has_warned_of_uvs; key++) {
        Text name = map_name(conversion, key);
        context->has_warned_of_uvs = text_length(name) > 0;
        if (context->has_warned_of_uvs)
            log_warning(context->textures.model->logger,
                        "material '%.*s': faces without texture coordinates cannot show '%.*s'",
                        TEXT_QUOTE(conversion->definition->name), TEXT_QUOTE(name));
    }
}

ScreeResult mtl_material_read(MtlContext *context, const MtlDefinition *definition, MtlUse use, AssetMaterial *out) {
    Conversion conversion = {.context = context, .definition = definition, .use = use, .material = out};
    for (Text body = definition->body; text_skip_space(&body);) {
        MtlStatement statement;
        MtlKey key = mtl_take_statement(&body, &statement);
        if (key < MTL_KEY_COUNT && text_length(statement.value))
            conversion.statements[key] = statement;
    }
    *out = polygons_material();
    read_factors(&conversion);
    if (!use.has_uvs) {
        warn_of_missing_uvs(&conversion);
        return SCREE_OK;
    }
    warn_of_unused_maps(&conversion);
    TRY(add_base_color_map(&conversion));
    TRY(add_metallic_roughness_map(&conversion));
    TRY(add_emissive_and_occlusion_maps(&conversion));
    return add_normal_map(&conversion);
}
