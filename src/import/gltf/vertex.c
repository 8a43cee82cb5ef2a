/* Turns glTF's vertex attributes into a PlainMesh's. */
#include "import/gltf/primitive.h"

#include <string.h>

static const struct {
    size_t offset, item_bytes;
} arrays[] = {
    [GLTF_POSITION] = {offsetof(PlainMesh, positions), sizeof(Vec3)},
    [GLTF_NORMAL] = {offsetof(PlainMesh, normals), sizeof(Vec3)},
    [GLTF_TANGENT] = {offsetof(PlainMesh, tangents), sizeof(float[4])},
    [GLTF_UV0] = {offsetof(PlainMesh, uvs[0]), sizeof(float[2])},
    [GLTF_UV1] = {offsetof(PlainMesh, uvs[1]), sizeof(float[2])},
    [GLTF_COLOR] = {offsetof(PlainMesh, colors), sizeof(uint8_t[4])},
};

size_t gltf_attribute_bytes(GltfAttribute attribute) {
    return arrays[attribute].item_bytes;
}

void gltf_set_array(PlainMesh *mesh, GltfAttribute attribute, void *items) {
    memcpy((uint8_t *)mesh + arrays[attribute].offset, (const void *)&items, sizeof items);
}

static uint8_t to_byte(float unit) {
    return (uint8_t)lrintf(fminf(fmaxf(unit, 0), 1) * 255);
}

static float linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static void convert_colors(GltfAccessor elements, uint8_t (*out)[4]) {
    elements.normalized = true; /* integer colours are, whatever the flag says */
    for (uint32_t i = 0; i < elements.count; i++) {
        float color[4] = {1, 1, 1, 1};
        gltf_element(&elements, i, color);
        for (int k = 0; k < 4; k++)
            out[i][k] = to_byte(k < 3 ? linear_to_srgb(color[k]) : color[k]);
    }
}

ScreeResult gltf_gather_attribute(Gatherer *gatherer, const GltfRun *run, GltfAttribute attribute, void *out) {
    if (!run->attributes[attribute]) {
        memset(out, attribute == GLTF_COLOR ? 255 : 0, gatherer->selected.count * arrays[attribute].item_bytes);
        return SCREE_OK;
    }
    GltfAccessor elements;
    TRY(gltf_fetch(gatherer, run->attributes[attribute], &elements));
    if (elements.bytes && attribute == GLTF_COLOR)
        convert_colors(elements, out);
    else if (elements.bytes)
        gltf_floats(&elements, out);
    return SCREE_OK;
}
