#include "cook/baking/bake.h"

#include "cook/baking/atlases.h"

#include <float.h>
#include <string.h>

enum {
    MEAN_SAMPLES = 16, /* per triangle; with more, a page would hold too few clusters for a good group */
    MAX_TAPS = 8,      /* along a cell's side */
    LAYER_MIP = 2,     /* tells layers apart: past the texture's grain, but within a chart */
};

/* A level is drawn while a pixel is from one to about two of its errors wide, so samples are about a pixel apart. */
#define MIN_SPACING_ERRORS 1.25F
#define MAX_SPACING_ERRORS 1.5F

/* Each level's error is about this many times the last one's. */
#define ERROR_GROWTH 1.5F

/* Bilinear taps are at most this many of their texels apart, or finer detail would alias. */
#define TAP_TEXELS 1.2F

/* How far the simplified surface may be from the group's, in deviations. */
#define REACH_DEVIATIONS 1.5F

_Static_assert(GROUP_MAX_CLUSTERS * CLUSTER_MAX_TRIANGLES * 3 <= UINT16_MAX, "a Vertex can name any origin");

static bool needs_uvs(const SurfaceMaterial *material) {
    return material->has_other_maps || (material->map && !material->is_baked);
}

static ScreeResult take_baked_colors(Arena *arena, const CookedCluster *clusters, const uint32_t *members,
                                     Baker *baker) {
    baker->colors.surface = &baker->surface;
    TRY(ARENA_ALLOCATE(arena, baker->colors.triangles, baker->surface.triangle_count));
    for (uint32_t first = 0; first < baker->surface.triangle_count; first += clusters[*members++].triangle_count) {
        if (!cooked_has_baked_colors(&clusters[*members]))
            continue;
        UnpackedCluster cluster;
        cluster_unpack(clusters[*members].words, 0, &cluster);
        TRY(colors_take_baked(arena, &cluster, first, &baker->colors));
    }
    return SCREE_OK;
}

static bool factors_equal(const ScreeMaterialDesc *a, const ScreeMaterialDesc *b) {
    bool equal = a->metallic == b->metallic && a->roughness == b->roughness && a->two_sided == b->two_sided &&
                 a->unlit == b->unlit;
    for (int i = 0; i < 3; i++)
        equal = equal && a->base_color[i] == b->base_color[i] && a->emissive[i] == b->emissive[i];
    return equal;
}

/* Whether nothing shows of the border between two baked materials. */
static bool look_alike(const Encoding *encoding, uint32_t key_a, uint32_t key_b) {
    FaceState a = face_state_of_key(encoding->face_states, key_a), b = face_state_of_key(encoding->face_states, key_b);
    bool backs_match = a.back_material == b.back_material ||
                       (a.back_material == a.material && b.back_material == b.material && a.sides == SIDES_TWINNED);
    return a.member == b.member && a.sides == b.sides && backs_match &&
           factors_equal(&encoding->materials[a.material].factors, &encoding->materials[b.material].factors);
}

/* A scan's charts are often spread over many atlases, each with a material. Their borders would stall like seams. */
static void find_families(const Encoding *encoding, Surface *surface) {
    for (uint32_t i = 0; i < surface->material_count; i++) {
        SurfaceMaterial *material = &surface->materials[i];
        for (uint32_t j = 0; j < i && material->is_baked && !needs_uvs(material) && material->family == i; j++) {
            const SurfaceMaterial *other = &surface->materials[j];
            if (other->family == j && other->is_baked && !needs_uvs(other) &&
                look_alike(encoding, material->key, other->key))
                material->family = j;
        }
    }
}

static ScreeResult remove_seams(Arena *arena, Baker *baker, Patch *patch) {
    const Surface *surface = &baker->surface;
    uint32_t count = patch->vertex_count;
    Vertex *vertices = NULL; /* as they are, and then again without UVs */
    TRY(ARENA_ALLOCATE(arena, vertices, 2 * count));
    for (uint32_t v = 0; v < count; v++) {
        Vertex vertex = patch->vertices[v];
        vertex.origin = (uint16_t)surface->position_ids[v];
        vertices[v] = vertex;
        memset(vertex.uvs, 0, sizeof vertex.uvs);
        vertex.tangent[0] = vertex.tangent[1] = vertex.negative_bitangent = 0;
        vertices[count + v] = vertex;
    }
    bool has_uvs = false;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const SurfaceMaterial *material = &surface->materials[surface->triangles[t].material];
        patch->materials[t] = surface->materials[material->family].key;
        has_uvs |= needs_uvs(material);
        for (uint32_t corner = 3 * t; corner < 3 * t + 3 && !needs_uvs(material); corner++)
            patch->indices[corner] += count;
    }
    if (!has_uvs)
        baker->encoding.flags &= ~(CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1 | CLUSTER_HAS_TANGENTS);
    patch->vertices = vertices;
    patch->vertex_count = 2 * count;
    return patch_weld(arena, patch);
}

/* The error that baked parents would have. Deciding before they exist saves simplifying twice. */
static float expected_error(const Surface *surface, float error) {
    double area = 0;
    for (uint32_t t = 0; t < surface->triangle_count; t++)
        area += vec3_length(surface->triangles[t].cross) / 2;
    return fmaxf(ERROR_GROWTH * error,
                 (float)sqrt(2 * area / (MEAN_SAMPLES * surface->triangle_count)) / MAX_SPACING_ERRORS);
}

ScreeResult bake_begin(Arena *arena, const Encoding *encoding, const CookedCluster *clusters, const uint32_t *members,
                       float error, Patch *patch, Baker *out) {
    *out = (Baker){.encoding = *encoding};
    if (!(encoding->flags & (CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1)))
        return SCREE_OK;
    Surface *surface = &out->surface;
    TRY(surface_find_materials(arena, encoding, patch, surface));
    bool can_bake = false;
    for (uint32_t i = 0; i < surface->material_count; i++)
        can_bake |= surface->materials[i].map != NULL;
    if (!can_bake)
        return SCREE_OK;
    TRY(surface_build(arena, encoding, patch, surface));
    TRY(take_baked_colors(arena, clusters, members, out));
    TRY(atlases_choose(arena, surface, expected_error(surface, error)));
    bool bakes = false;
    for (uint32_t i = 0; i < surface->material_count; i++)
        bakes |= surface->materials[i].is_baked;
    if (!bakes)
        return SCREE_OK;
    out->encoding.baker = out;
    find_families(encoding, surface);
    return remove_seams(arena, out, patch);
}

/* A simplified triangle, with its longest edge as the base. */
typedef struct Shape {
    uint32_t base_edge;
    float base, height; /* 0 if it is not baked */
} Shape;

static Shape measure_shape(const Patch *patch, uint32_t triangle) {
    Shape shape = {.base = FLT_MIN};
    for (uint32_t edge = 0; edge < 3; edge++) {
        float length =
            vec3_length(vec3_sub(patch_corner(patch, triangle, (edge + 1) % 3), patch_corner(patch, triangle, edge)));
        if (length > shape.base)
            shape = (Shape){edge, length, 0};
    }
    shape.height = 2 * patch_triangle_area(patch, triangle) / shape.base;
    return shape;
}

/* A row's samples span its centre line, so a sliver gets more rows than its height needs, to reach its ends. */
static BakedGrid choose_grid(Shape shape, float spacing) {
    if (shape.base == 0)
        return (BakedGrid){0};
    float columns = shape.base / spacing;
    float rows = rintf(fmaxf(shape.height / spacing, sqrtf(columns) / 1.5F));
    rows = CLAMP(rows, 1, (float)BAKED_MAX_ROWS);
    float aspect = rintf((float)(1U << BAKED_ASPECT_FRACTION_BITS) * columns / (2 * rows));
    return (BakedGrid){(uint32_t)rows, (uint32_t)MIN(aspect, (float)BAKED_MAX_ASPECT), shape.base_edge};
}

/* Sets the grids, and returns their spacing: the one that suits the error, or a wider one if that takes too many. */
static float choose_grids(const Shape *shapes, float error, Patch *patch) {
    float area = 0, spacing = MIN_SPACING_ERRORS * error;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        area += shapes[t].base * shapes[t].height / 2;
        spacing = fmaxf(spacing, shapes[t].base / BAKED_MAX_ROWS);
    }
    uint32_t budget = MIN(MEAN_SAMPLES * patch->triangle_count, (uint32_t)BAKED_MAX_SAMPLES);
    uint32_t limit = MIN(budget + budget / 4, (uint32_t)BAKED_MAX_SAMPLES);
    for (spacing = fmaxf(spacing, sqrtf(area / (float)budget));; spacing *= 1.1F) {
        uint32_t count = 0;
        for (uint32_t t = 0; t < patch->triangle_count; t++) {
            patch->baked[t].grid = choose_grid(shapes[t], spacing);
            count += baked_sample_count(patch->baked[t].grid);
        }
        if (count <= limit)
            return spacing;
    }
}

/* A triangle whose cells are being filtered. */
typedef struct Target {
    SurfaceColors *colors;
    SurfaceFinder finder;
    Vec3 start, base, side; /* the first corner of the base edge, that edge, and the edge from there to the apex */
    Shape shape;
    float tap_width;
} Target;

static uint32_t count_taps(const Target *target, float length) {
    float count = length / target->tap_width + 1;
    return count < MAX_TAPS ? (uint32_t)count : MAX_TAPS;
}

/* Box-filters the cells of one row. The cells tile the triangle, so the mean colour stays the same on every level. */
static void filter_row(Target *target, BakedGrid grid, uint32_t number, Vec3 *colors) {
    BakedRow row = baked_row(grid, number);
    float rows = (float)grid.rows, middle = 1 - ((float)number + 0.5F) / rows;
    uint32_t taps_up = count_taps(target, target->shape.height / rows);
    uint32_t taps_along = count_taps(target, target->shape.base * middle / (float)row.count);
    for (uint32_t up = 0; up < taps_up; up++) {
        float y = ((float)number + ((float)up + 0.5F) / (float)taps_up) / rows;
        float weight = (1 - y) / (middle * (float)(taps_up * taps_along));
        uint32_t count = row.count * taps_along;
        Vec3 step = vec3_scale(target->base, (1 - y) / (float)count), start = vec3_scale(target->side, y);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t tap = (number * taps_up + up) % 2 ? count - 1 - i : i; /* back and forth, for short walks */
            Vec3 point = vec3_add(target->start, vec3_add(start, vec3_scale(step, (float)tap + 0.5F)));
            Vec3 *sum = &colors[row.first + tap / taps_along];
            *sum = vec3_add(*sum, vec3_scale(colors_at(target->colors, surface_find(&target->finder, point)), weight));
        }
    }
}

/* Also gives the triangle the material of its family that lies under its centre. `colors` starts as zeros. */
static void bake_triangle(Target *target, Patch *patch, uint32_t triangle, Vec3 *colors) {
    BakedTriangle *baked = &patch->baked[triangle];
    target->start = patch_corner(patch, triangle, baked->grid.base_edge);
    target->base = vec3_sub(patch_corner(patch, triangle, (baked->grid.base_edge + 1) % 3), target->start);
    target->side = vec3_sub(patch_corner(patch, triangle, (baked->grid.base_edge + 2) % 3), target->start);
    Vec3 center = vec3_add(target->start, vec3_scale(vec3_add(target->base, target->side), 1.0F / 3));
    uint32_t below = surface_find(&target->finder, center).triangle;
    const Surface *surface = target->colors->surface;
    patch->materials[triangle] = surface->materials[surface->triangles[below].material].key;
    target->tap_width = fmaxf(target->tap_width, TAP_TEXELS * target->colors->triangles[below].spacing);
    for (uint32_t row = 0; row < baked->grid.rows; row++)
        filter_row(target, baked->grid, row, colors);
    baked_colors_encode(colors, baked);
}

ScreeResult bake_colors(Arena *arena, Baker *baker, Patch *patch, Lod *lod) {
    if (!baker->encoding.baker)
        return SCREE_OK;
    const Surface *surface = &baker->surface;
    Shape *shapes = NULL;
    TRY(ARENA_ALLOCATE(arena, shapes, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, patch->baked, patch->triangle_count));
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        if (surface->materials[surface_material(surface, patch->materials[t])].is_baked)
            shapes[t] = measure_shape(patch, t);
    float reach = fmaxf(REACH_DEVIATIONS * lod->deviation, lod->error);
    float spacing = choose_grids(shapes, lod->error, patch);
    lod->error = fmaxf(lod->error, spacing / MAX_SPACING_ERRORS);

    TRY(ARENA_ALLOCATE(arena, baker->results, patch->triangle_count));
    TRY(texel_reader_create(arena, baker->encoding.baking, &baker->colors.reader));
    colors_choose_mips(&baker->colors, spacing);
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        if (!patch->baked[t].grid.rows)
            continue;
        TRY(ARENA_ALLOCATE(arena, patch->baked[t].samples, baked_sample_count(patch->baked[t].grid)));
        Vec3 *colors = NULL,
             corners[] = {patch_corner(patch, t, 0), patch_corner(patch, t, 1), patch_corner(patch, t, 2)};
        TRY(ARENA_ALLOCATE(arena, colors, baked_sample_count(patch->baked[t].grid)));
        baker->results[t] = colors_of_samples(corners, patch->baked[t].grid, colors);
        Target target = {.colors = &baker->colors,
                         .finder = surface_finder(surface, patch, t, fmaxf(reach, spacing / 2)),
                         .shape = shapes[t],
                         .tap_width = spacing / 3};
        bake_triangle(&target, patch, t, colors);
    }
    baker->encoding.baking->has_baked_colors = true;
    return bake_end(baker);
}

bool bake_may_cover(const Baker *baker, uint32_t own, uint32_t other) {
    const Encoding *encoding = &baker->encoding;
    uint32_t material = face_state_of_key(encoding->face_states, other).material;
    return asset_map_texture(encoding->baking->asset, material, MAP_BASE_COLOR) != NO_INDEX &&
           look_alike(encoding, own, other);
}

float bake_color_distance(Baker *baker, uint32_t triangle, const double weights[3], const Appearance *source) {
    const ScreeAsset *asset = baker->encoding.baking->asset;
    const AssetMap *map = &baker->encoding.materials[source->material].maps[MAP_BASE_COLOR];
    uint32_t texture = asset_map_texture(asset, source->material, MAP_BASE_COLOR);
    TextureInfo info = asset_texture_info(asset, texture);
    MapMip mip = map_mip(map, texture, info, MIN((uint32_t)LAYER_MIP, info.mip_count - 1));
    float uv[2], narrow[] = {(float)weights[0], (float)weights[1], (float)weights[2]};
    map_transform(map, source->uv[0], source->uv[1], uv);
    return vec3_length(vec3_sub(colors_interpolate(&baker->results[triangle], narrow),
                                texel_reader_sample(&baker->colors.reader, &mip, uv)));
}
