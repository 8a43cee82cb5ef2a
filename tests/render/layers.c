#include "layers.h"

#include "lens_rays.h"
#include "sheets.h"

enum {
    MAX_LAYERS = 512,
    COLOR_TOLERANCE = 2
};

static double linear_of(uint8_t byte) {
    double value = byte / 255.0;
    return value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
}

void layers_add(Layers *layers, const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material, ScreeTransform transform,
                uint32_t instance) {
    static const uint8_t WHITE[4] = {255, 255, 255, 255};
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        LayerTriangle triangle = {.instance = instance, .is_two_sided = material->two_sided};
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = mesh->indices[3 * t + corner];
            const float *p = &mesh->positions[3 * vertex];
            const uint8_t *color = mesh->colors ? &mesh->colors[4 * vertex] : WHITE;
            triangle.corners[corner] = transform_point(&transform, (DVec3){p[0], p[1], p[2]});
            for (int i = 0; i < 3; i++)
                triangle.colors[corner][i] = linear_of(color[i]) * material->base_color[i];
            triangle.colors[corner][3] =
                material->alpha_mode == SCREE_ALPHA_BLEND ? color[3] / 255.0 * material->base_color[3] : 1;
        }
        assert_ok(ARRAY_PUSH(layers->triangles, triangle));
    }
}

typedef struct Crossing {
    double distance, color[4];
    uint32_t instance;
} Crossing;

static bool cross(const LayerTriangle *triangle, DVec3 eye, DVec3 ray, Crossing *out) {
    DVec3 ab = dvec3_sub(triangle->corners[1], triangle->corners[0]),
          ac = dvec3_sub(triangle->corners[2], triangle->corners[0]), to_eye = dvec3_sub(eye, triangle->corners[0]);
    DVec3 across = dvec3_cross(ray, ac);
    double facing = dvec3_dot(ab, across), u = dvec3_dot(to_eye, across) / facing;
    if (!(u >= 0 && u <= 1) || (facing < 0 && !triangle->is_two_sided))
        return false;
    DVec3 up = dvec3_cross(to_eye, ab);
    double v = dvec3_dot(ray, up) / facing;
    *out = (Crossing){.distance = dvec3_dot(ac, up) / facing, .instance = triangle->instance};
    for (int i = 0; i < 4; i++)
        out->color[i] = triangle->colors[0][i] + u * (triangle->colors[1][i] - triangle->colors[0][i]) +
                        v * (triangle->colors[2][i] - triangle->colors[0][i]);
    return v >= 0 && u + v <= 1 && out->distance > 0;
}

static int farthest_first(const void *a, const void *b) {
    double of_a = ((const Crossing *)a)->distance, of_b = ((const Crossing *)b)->distance;
    return (of_a < of_b) - (of_a > of_b);
}

static bool ray_matches(const Layers *layers, const LayerImage *image, uint32_t pixel, DVec3 ray, uint32_t *count) {
    Crossing crossings[MAX_LAYERS];
    *count = 0;
    for (size_t t = 0; t < layers->triangles.count && *count < MAX_LAYERS; t++)
        *count += cross(&layers->triangles.items[t], dvec3_load(image->camera->eye), ray, &crossings[*count]);
    qsort(crossings, *count, sizeof *crossings, farthest_first);
    double color[3] = {0};
    uint32_t instance = SCREE_NO_ID;
    for (const Crossing *layer = crossings; layer < crossings + *count; layer++) {
        for (int i = 0; i < 3; i++)
            color[i] += layer->color[3] * (layer->color[i] - color[i]);
        instance = layer->color[3] >= 0.5 ? layer->instance : instance;
    }
    bool matches = !image->ids || image->ids[pixel][0] == instance;
    for (int i = 0; image->rgba && i < 3; i++)
        matches = matches && abs(image->rgba[pixel][i] - srgb_byte(color[i])) <= COLOR_TOLERANCE;
    return matches;
}

uint32_t assert_matches_layers(const Layers *layers, LayerImage image) {
    static const double OFFSETS[][2] = {{0.01, 0.003}, {1, 1},  {-1, 1}, {1, -1}, {-1, -1},
                                        {1, 0},        {-1, 0}, {0, 1},  {0, -1}};
    uint32_t wrong = 0, max_count = 0;
    for (uint32_t y = 0, pixel = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++, pixel++) {
            bool matches = false;
            for (size_t i = 0; i < COUNT_OF(OFFSETS) && !matches; i++) {
                DVec3 ray = lens_ray(image.camera, image.width, image.height, x + 0.5 + OFFSETS[i][0] / 128,
                                     y + 0.5 + OFFSETS[i][1] / 128);
                uint32_t count = 0;
                matches = ray_matches(layers, &image, pixel, ray, &count);
                max_count = MAX(max_count, count);
            }
            wrong += !matches;
        }
    }
    assert_uint_in_range(wrong, 0, image.width * image.height / 1000);
    return max_count;
}
