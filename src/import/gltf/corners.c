/* The triangles of lists, strips and fans. */
#include "import/gltf/primitive.h"

enum {
    SLICE_INDICES = 4096
};

/* Orders a triangle of a strip or fan. `a` is the fan's centre or the strip's oldest vertex, and `c` is the newest. */
static void order_corners(uint64_t mode, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c, uint32_t out[3]) {
    bool is_fan = mode == GLTF_FAN, is_flipped = triangle % 2;
    out[0] = is_fan ? b : a;
    out[1] = is_fan || is_flipped ? c : b;
    out[2] = is_fan ? a : is_flipped ? b : c;
}

static ScreeResult append_strips(Gltf *gltf, const GltfPrimitive *primitive, Tape *tape) {
    const Table *table = &primitive->indices->table;
    uint32_t restart = UINT32_MAX >> (32 - 8 * table->record_bytes), length = 0, a = 0, b = 0;
    for (uint32_t first = 0, count = 0; first < table->count; first += count) {
        uint32_t indices[SLICE_INDICES], corners[3];
        count = MIN(table->count - first, SLICE_INDICES);
        TRY(gltf_read_indices(&gltf->gatherer, primitive->indices, first, count, indices));
        for (uint32_t i = 0; i < count; i++) {
            length = indices[i] == restart ? 0 : length + 1;
            if (length >= 3) {
                order_corners(primitive->mode, length - 3, a, b, indices[i], corners);
                TRY(tape_append(tape, corners, sizeof corners));
            }
            a = primitive->mode == GLTF_FAN && length > 2 ? a : b;
            b = indices[i];
        }
        TRY(reader_advance(gltf->request, count * sizeof *indices));
    }
    return SCREE_OK;
}

ScreeResult gltf_split_at_restarts(Gltf *gltf, GltfPrimitive *primitive) {
    if (primitive->indices->table.count > GLTF_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "the mesh is past the limit of %u triangles", GLTF_MAX_TRIANGLES);
    GltfTable *list = arena_copy(&gltf->arena, &gltf_index_type, sizeof *list);
    if (!list)
        return SCREE_ERROR_MEMORY;
    Tape *tape = NULL;
    TRY(gltf_add_tape(gltf, &tape));
    TRY(append_strips(gltf, primitive, tape));
    primitive->indices = list;
    primitive->mode = GLTF_TRIANGLES;
    return tape_finish(tape, sizeof(uint32_t), &list->table);
}

static ScreeResult read_indices(Gatherer *gatherer, const GltfPrimitive *primitive, uint32_t first, uint32_t count,
                                uint32_t *out) {
    if (primitive->indices)
        return gltf_read_indices(gatherer, primitive->indices, first, count, out);
    for (uint32_t i = 0; i < count; i++)
        out[i] = first + i;
    return SCREE_OK;
}

ScreeResult gltf_read_corners(Gatherer *gatherer, const GltfPrimitive *primitive, uint32_t first, uint32_t count,
                              uint32_t *out) {
    if (primitive->mode == GLTF_TRIANGLES) {
        TRY(read_indices(gatherer, primitive, 3 * first, 3 * count, out));
    } else {
        TRY(read_indices(gatherer, primitive, first, count + 2, out));
        if (primitive->mode == GLTF_FAN)
            TRY(read_indices(gatherer, primitive, 0, 1, out));
        /* Backwards, so that it can expand in place. */
        for (uint32_t i = count; i--;)
            order_corners(primitive->mode, first + i, out[primitive->mode == GLTF_FAN ? 0 : i], out[i + 1], out[i + 2],
                          &out[3 * (size_t)i]);
    }
    uint32_t largest = 0, vertex_count = gltf_run_length(primitive->run);
    for (size_t i = 0; i < 3 * (size_t)count; i++)
        largest = MAX(largest, out[i]);
    if (largest < vertex_count)
        return SCREE_OK;
    return gltf_within(
        "primitive", primitive->number,
        FAIL(SCREE_ERROR_FORMAT, "vertex index %u is out of range: there are %u", largest, vertex_count));
}
