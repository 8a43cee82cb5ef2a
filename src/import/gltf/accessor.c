#include "import/gltf/accessor.h"

#include <inttypes.h>
#include <string.h>

enum {
    SLICE_ELEMENTS = 1024
};

const GltfTable gltf_index_type = {.table.record_bytes = sizeof(uint32_t), .width = 1, .component = GLTF_UINT32};

/* 0 for a number that names no component type. */
static size_t component_bytes(uint64_t component) {
    if (component == GLTF_INT8 || component == GLTF_UINT8)
        return 1;
    if (component == GLTF_INT16 || component == GLTF_UINT16)
        return 2;
    return component == GLTF_UINT32 || component == GLTF_FLOAT ? 4 : 0;
}

static uint32_t load_unsigned(const uint8_t *bytes, size_t size) {
    uint32_t value = bytes[0];
    if (size >= 2)
        value |= (uint32_t)bytes[1] << 8;
    if (size == 4)
        value |= (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return value;
}

ScreeResult gltf_fetch(Gatherer *gatherer, const GltfTable *table, GltfAccessor *out) {
    *out = (GltfAccessor){.stride = table->table.record_bytes,
                          .count = (uint32_t)gatherer->selected.count,
                          .width = table->width,
                          .component = table->component,
                          .normalized = table->normalized};
    return gather_fetch(gatherer, &table->table, &out->bytes);
}

/* Consecutive records are never deferred. */
static ScreeResult fetch_slice(Gatherer *gatherer, const Table *table, uint32_t first, uint32_t count,
                               const uint8_t **records) {
    TRY(gather_select_range(gatherer, first, count));
    return gather_fetch(gatherer, table, records);
}

ScreeResult gltf_read_indices(Gatherer *gatherer, const GltfTable *table, uint32_t first, uint32_t count,
                              uint32_t *out) {
    size_t size = table->table.record_bytes;
    if (size == sizeof *out && table->table.stride == size)
        return table_read(&table->table, first, count, out);
    const uint8_t *bytes = NULL;
    TRY(fetch_slice(gatherer, &table->table, first, count, &bytes));
    for (size_t i = 0; i < count; i++)
        out[i] = load_unsigned(bytes + i * size, size);
    return SCREE_OK;
}

/* The accessor's width must be set. */
static ScreeResult read_component(const Json *json, GltfTable *accessor) {
    uint64_t component = 0;
    TRY(field_size(json, "componentType", &component));
    if (!component_bytes(component))
        return FAIL(SCREE_ERROR_FORMAT, "unknown \"componentType\" %" PRIu64, component);
    accessor->component = (uint16_t)component;
    accessor->table.record_bytes = accessor->width * (uint32_t)component_bytes(component);
    return SCREE_OK;
}

static ScreeResult read_count(const Json *json, Table *table) {
    uint64_t count = 0;
    TRY(field_require(json, "count"));
    TRY(field_size(json, "count", &count));
    if (count > UINT32_MAX)
        return FAIL(SCREE_ERROR_LIMIT, "%" PRIu64 " elements are past the limit of %u", count, UINT32_MAX);
    table->count = (uint32_t)count;
    return SCREE_OK;
}

/* Points a table of known record size and count into the buffer view that `json` names. */
static ScreeResult locate(Gltf *gltf, const Json *json, Table *table) {
    GltfView view;
    uint64_t offset = 0;
    TRY(gltf_view(gltf, json, &view));
    TRY(field_size(json, "byteOffset", &offset));
    table->stride = view.stride ? view.stride : table->record_bytes;
    if (table->stride < table->record_bytes)
        return FAIL(SCREE_ERROR_FORMAT, "its elements are larger than their stride");
    uint64_t span = table_span(table, table->count);
    if (offset + span > view.data.size)
        return FAIL(SCREE_ERROR_FORMAT, "its %u elements run past the %" PRIu64 " bytes of their buffer view",
                    table->count, view.data.size);
    table->extent = extent_slice(view.data, offset, span);
    return SCREE_OK;
}

/* Copies the records, packed, to a tape or else to `bytes`. */
static ScreeResult pack(Gltf *gltf, const Table *table, Tape *tape, uint8_t *bytes) {
    for (uint32_t first = 0, count = 0; first < table->count; first += count) {
        count = MIN(table->count - first, SLICE_ELEMENTS);
        const uint8_t *records = NULL;
        size_t size = (size_t)count * table->record_bytes;
        TRY(fetch_slice(&gltf->gatherer, table, first, count, &records));
        if (tape)
            TRY(tape_append(tape, records, size));
        else
            memcpy(bytes + (size_t)first * table->record_bytes, records, size);
        TRY(reader_advance(gltf->request, size));
    }
    return SCREE_OK;
}

static ScreeResult make_dense(Gltf *gltf, const GltfTable *indices, const Table *values, Table *table) {
    Tape *tape = NULL;
    TRY(gltf_add_tape(gltf, &tape));
    TRY(pack(gltf, table, tape, NULL));
    size_t size = table->record_bytes;
    for (uint32_t first = 0, count = 0; first < values->count; first += count) {
        count = MIN(values->count - first, SLICE_ELEMENTS);
        uint32_t places[SLICE_ELEMENTS];
        const uint8_t *records = NULL;
        TRY(gltf_read_indices(&gltf->gatherer, indices, first, count, places));
        TRY(fetch_slice(&gltf->gatherer, values, first, count, &records));
        for (uint32_t i = 0, end = 0; i < count; i = end) {
            for (end = i + 1; end < count && places[end] == (uint64_t)places[end - 1] + 1;)
                end++;
            if (places[end - 1] >= table->count)
                return FAIL(SCREE_ERROR_FORMAT, "sparse index %u is out of range: there are %u",
                            MAX(places[i], table->count), table->count);
            TRY(tape_overwrite(tape, places[i] * size, records + i * size, (end - i) * size));
        }
    }
    return tape_finish(tape, table->record_bytes, table);
}

static ScreeResult apply_sparse(Gltf *gltf, const Json *sparse, Table *table) {
    Table values = *table;
    TRY(read_count(sparse, &values));
    if (values.count > table->count)
        return FAIL(SCREE_ERROR_FORMAT, "its sparse \"count\" is %u, but it has %u elements", values.count,
                    table->count);
    TRY(locate(gltf, field_get(sparse, "values"), &values));
    GltfTable indices = {.table.count = values.count, .width = 1};
    TRY(read_component(field_get(sparse, "indices"), &indices));
    TRY(locate(gltf, field_get(sparse, "indices"), &indices.table));
    if (!gltf_is_unsigned(indices.component))
        return FAIL(SCREE_ERROR_FORMAT, "its sparse indices are not unsigned integers");
    return make_dense(gltf, &indices, &values, table);
}

/* MAT2 and MAT3, the only types with padding, are refused: no accessor that Scree reads may have them. */
ScreeResult gltf_accessor_width(const Json *json, uint32_t *width) {
    static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, 16};
    uint32_t type = 0;
    TRY(field_choice(json, "type", type_names, &type));
    *width = widths[type];
    return SCREE_OK;
}

static ScreeResult read_accessor(Gltf *gltf, const Json *json, GltfTable *accessor) {
    bool normalized = false;
    TRY(gltf_accessor_width(json, &accessor->width));
    TRY(read_component(json, accessor));
    TRY(read_count(json, &accessor->table));
    TRY(field_flag(json, "normalized", &normalized));
    accessor->normalized = normalized;
    if (field_get(json, "bufferView"))
        TRY(locate(gltf, json, &accessor->table));
    const Json *sparse = field_get(json, "sparse");
    return sparse ? apply_sparse(gltf, sparse, &accessor->table) : SCREE_OK;
}

static ScreeResult find_known(Gltf *gltf, const Json *owner, const char *key, uint32_t width, GltfKnownAccessor **out) {
    *out = NULL;
    uint32_t index = 0;
    TRY(field_index(owner, key, json_count(gltf->json.accessors), &index));
    if (index == NO_INDEX)
        return SCREE_OK;
    GltfTable *stored = &gltf->accessors[index].stored;
    if (!stored->width)
        TRY(gltf_within("accessor", index, read_accessor(gltf, json_at(gltf->json.accessors, index), stored)));
    if (width && stored->width != width)
        return FAIL(SCREE_ERROR_FORMAT, "\"%s\" has %u components to an element, not %u", key, stored->width, width);
    *out = &gltf->accessors[index];
    return SCREE_OK;
}

ScreeResult gltf_find_accessor(Gltf *gltf, const Json *owner, const char *key, uint32_t width, const GltfTable **out) {
    GltfKnownAccessor *known = NULL;
    TRY(find_known(gltf, owner, key, width, &known));
    *out = known ? &known->stored : NULL;
    return SCREE_OK;
}

static ScreeResult load(Gltf *gltf, GltfKnownAccessor *known) {
    Table table = known->stored.table;
    table.count = table.stride ? table.count : 1;
    size_t size = (size_t)table.count * table.record_bytes;
    uint8_t *bytes = NULL;
    TRY(gltf_spend(gltf, (double)size));
    TRY(gltf_hold(gltf, size, "loading its instances, skins and animations"));
    TRY(ARENA_ALLOCATE(&gltf->arena, bytes, size));
    known->bytes = bytes;
    return pack(gltf, &table, NULL, bytes);
}

ScreeResult gltf_accessor(Gltf *gltf, const Json *owner, const char *key, uint32_t width, GltfAccessor *out) {
    *out = (GltfAccessor){0};
    GltfKnownAccessor *known = NULL;
    TRY(find_known(gltf, owner, key, width, &known));
    if (!known)
        return SCREE_OK;
    if (!known->bytes)
        TRY(load(gltf, known));
    const GltfTable *stored = &known->stored;
    *out = (GltfAccessor){.bytes = known->bytes,
                          .stride = stored->table.stride ? stored->table.record_bytes : 0,
                          .count = stored->table.count,
                          .width = stored->width,
                          .component = stored->component,
                          .normalized = stored->normalized};
    return SCREE_OK;
}

static float load_integer(const GltfAccessor *accessor, const uint8_t *bytes, size_t size) {
    double value = load_unsigned(bytes, size), range = (double)(1ULL << 8 * size), largest = range - 1;
    if (!gltf_is_unsigned(accessor->component)) {
        largest = range / 2 - 1;
        value -= value > largest ? range : 0;
    }
    return (float)(accessor->normalized ? MAX(value / largest, -1) : value);
}

void gltf_element(const GltfAccessor *accessor, uint32_t index, float *out) {
    const uint8_t *bytes = accessor->bytes + index * accessor->stride;
    size_t size = component_bytes(accessor->component);
    for (uint32_t i = 0; i < accessor->width; i++, bytes += size) {
        if (accessor->component == GLTF_FLOAT)
            memcpy(&out[i], bytes, sizeof(float));
        else
            out[i] = load_integer(accessor, bytes, size);
    }
}

void gltf_floats(const GltfAccessor *accessor, void *out) {
    if (accessor->component == GLTF_FLOAT && accessor->stride) {
        memcpy(out, accessor->bytes, accessor->count * accessor->stride);
        return;
    }
    for (uint32_t i = 0; i < accessor->count; i++)
        gltf_element(accessor, i, (float *)out + (size_t)i * accessor->width);
}
