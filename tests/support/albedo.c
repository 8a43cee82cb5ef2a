#include "support/albedo.h"

#include "import/image.h"

struct Albedo {
    const SceneDescription *description;
    Image *images; /* one per image of the scene description; only base colour maps have pixels */
    double linear[256];
};

double albedo_from_srgb(uint8_t value) {
    double encoded = value / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

uint8_t albedo_to_srgb(double linear) {
    double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * CLAMP(encoded, 0, 1));
}

ScreeResult albedo_create(const SceneDescription *description, Albedo **out) {
    Image *images = NULL;
    if (ALLOCATE(images, description->images.count) != SCREE_OK || ALLOCATE(*out, 1) != SCREE_OK) {
        free(images);
        return SCREE_ERROR_MEMORY;
    }
    **out = (Albedo){.description = description, .images = images};
    for (int i = 0; i < 256; i++)
        (*out)->linear[i] = albedo_from_srgb((uint8_t)i);
    for (size_t i = 0; i < description->materials.count; i++) {
        uint32_t index = description->materials.items[i].maps[MAP_BASE_COLOR].image;
        if (index == NO_INDEX || images[index].rgba)
            continue;
        const AssetImage *file = &description->images.items[index];
        if (image_decode(file, &images[index]) != SCREE_OK)
            images[index] = (Image){0};
    }
    return SCREE_OK;
}

void albedo_destroy(Albedo *albedo) {
    if (!albedo)
        return;
    for (size_t i = 0; i < albedo->description->images.count; i++)
        free(albedo->images[i].rgba);
    free(albedo->images);
    free(albedo);
}

static void add_color(const Albedo *albedo, const uint8_t color[4], double weight, double sum[4]) {
    for (int i = 0; i < 4; i++)
        sum[i] += weight * (i < 3 ? albedo->linear[color[i]] : color[i] / 255.0);
}

static size_t wrap_texel(double texel, double size, MapWrap wrap) {
    if (wrap != MAP_WRAP_CLAMP) {
        double period = wrap == MAP_WRAP_MIRROR ? 2 * size : size;
        texel -= period * floor(texel / period);
        texel = texel < size ? texel : period - 1 - texel;
    }
    return (size_t)CLAMP(texel, 0, size - 1);
}

static void sample_map(const Albedo *albedo, const AssetMap *map, double u, double v, double sum[4]) {
    const Image *image = &albedo->images[map->image];
    const float (*m)[3] = map->transform;
    double x = (m[0][0] * u + m[0][1] * v + m[0][2]) * image->width - 0.5;
    double y = (m[1][0] * u + m[1][1] * v + m[1][2]) * image->height - 0.5;
    if (map->nearest_mag) {
        x = floor(x + 0.5);
        y = floor(y + 0.5);
    }
    for (int down = 0; down < 2; down++) {
        for (int right = 0; right < 2; right++) {
            double column = floor(x) + right, row = floor(y) + down;
            size_t texel = wrap_texel(row, image->height, map->wrap_v) * image->width +
                           wrap_texel(column, image->width, map->wrap_u);
            add_color(albedo, image->rgba + 4 * texel, (1 - fabs(x - column)) * (1 - fabs(y - row)), sum);
        }
    }
}

/* A sum of weights may fall just short of 1, which must not fail an alpha cutoff of 1. */
static void multiply(double rgba[4], const double factor[4]) {
    for (int i = 0; i < 4; i++)
        rgba[i] *= factor[i] > 1 - 1e-9 ? 1 : factor[i];
}

void albedo_at(const Albedo *albedo, const SurfacePoint *point, double rgba[4]) {
    const AssetMaterial *material = &albedo->description->materials.items[point->material];
    const PlainMesh *mesh = point->mesh;
    const uint32_t *corners = mesh->indices + 3 * (size_t)point->triangle;
    for (int i = 0; i < 4; i++)
        rgba[i] = material->factors.base_color[i];
    if (mesh->colors) {
        double color[4] = {0};
        for (int i = 0; i < 3; i++)
            add_color(albedo, mesh->colors[corners[i]], point->weights[i], color);
        multiply(rgba, color);
    }
    const AssetMap *map = &material->maps[MAP_BASE_COLOR];
    if (map->image != NO_INDEX && albedo->images[map->image].rgba) {
        double u = 0, v = 0, texel[4] = {0};
        for (int i = 0; mesh->uvs[map->uv_set] && i < 3; i++) {
            u += point->weights[i] * mesh->uvs[map->uv_set][corners[i]][0];
            v += point->weights[i] * mesh->uvs[map->uv_set][corners[i]][1];
        }
        sample_map(albedo, map, u, v, texel);
        multiply(rgba, texel);
    }
}
