/* A blob is a header, the vertex arrays that the mesh has, and then indices, face ids and parts. Indices take 16 bits
 * if they can, and face ids that count up take none. */
#include "asset/mesh_blob.h"

#include <string.h>

enum {
    VERTEX_ARRAYS = 7
};

typedef struct Header {
    DVec3 origin;
    uint32_t vertex_count, triangle_count, source_triangle_count, part_count;
    uint32_t first_face_id;
    bool has_array[VERTEX_ARRAYS], has_face_ids, face_ids_count_up, has_back_face_ids;
} Header;

static const struct {
    size_t offset, item_bytes;
} vertex_arrays[VERTEX_ARRAYS] = {
    {offsetof(PlainMesh, positions), sizeof(Vec3)},        {offsetof(PlainMesh, normals), sizeof(Vec3)},
    {offsetof(PlainMesh, tangents), sizeof(float[4])},     {offsetof(PlainMesh, uvs[0]), sizeof(float[2])},
    {offsetof(PlainMesh, uvs[1]), sizeof(float[2])},       {offsetof(PlainMesh, colors), sizeof(uint8_t[4])},
    {offsetof(PlainMesh, deformations), sizeof(uint32_t)},
};

static uint8_t *vertex_array(const PlainMesh *mesh, size_t array) {
    uint8_t *items = NULL;
    memcpy((void *)&items, (const uint8_t *)mesh + vertex_arrays[array].offset, sizeof items);
    return items;
}

static ScreeResult allocate_vertex_array(PlainMesh *mesh, size_t array, size_t count) {
    void *items = memory_allocate(count, vertex_arrays[array].item_bytes);
    memcpy((uint8_t *)mesh + vertex_arrays[array].offset, (const void *)&items, sizeof items);
    return items ? SCREE_OK : SCREE_ERROR_MEMORY;
}

static size_t index_bytes(const Header *header) {
    return header->vertex_count <= 1U << 16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

static Header make_header(const PlainMesh *mesh, size_t *size) {
    Header header;
    memset(&header, 0, sizeof header);
    header.origin = mesh->origin;
    header.vertex_count = mesh->vertex_count;
    header.triangle_count = mesh->triangle_count;
    header.source_triangle_count = mesh->source_triangle_count;
    header.part_count = mesh->part_count;
    header.has_face_ids = header.face_ids_count_up = mesh->face_ids && mesh->triangle_count;
    header.first_face_id = header.has_face_ids ? mesh->face_ids[0] : 0;
    for (uint32_t t = 0; t < mesh->triangle_count && header.face_ids_count_up; t++)
        header.face_ids_count_up = mesh->face_ids[t] == header.first_face_id + t;

    size_t id_bytes = header.has_face_ids && !header.face_ids_count_up ? sizeof *mesh->face_ids : 0;
    header.has_back_face_ids = mesh->back_face_ids != NULL;
    id_bytes += header.has_back_face_ids ? sizeof *mesh->back_face_ids : 0;
    *size = sizeof header + mesh->triangle_count * (3 * index_bytes(&header) + id_bytes) +
            mesh->part_count * sizeof *mesh->parts;
    for (size_t a = 0; a < VERTEX_ARRAYS; a++) {
        header.has_array[a] = vertex_array(mesh, a) != NULL;
        *size += header.has_array[a] ? mesh->vertex_count * vertex_arrays[a].item_bytes : 0;
    }
    return header;
}

static void append(uint8_t **cursor, const void *bytes, size_t size) {
    if (size)
        memcpy(*cursor, bytes, size);
    *cursor += size;
}

ScreeResult mesh_blob_put(Spill *spill, const PlainMesh *mesh, Blob *out) {
    size_t size = 0, index_count = 3 * (size_t)mesh->triangle_count;
    Header header = make_header(mesh, &size);
    uint8_t *bytes = NULL;
    TRY(ALLOCATE(bytes, size));
    uint8_t *cursor = bytes;
    append(&cursor, &header, sizeof header);
    for (size_t a = 0; a < VERTEX_ARRAYS; a++)
        if (header.has_array[a])
            append(&cursor, vertex_array(mesh, a), mesh->vertex_count * vertex_arrays[a].item_bytes);
    if (index_bytes(&header) == sizeof *mesh->indices)
        append(&cursor, mesh->indices, index_count * sizeof *mesh->indices);
    else
        for (size_t i = 0; i < index_count; i++)
            append(&cursor, &(uint16_t){(uint16_t)mesh->indices[i]}, sizeof(uint16_t));
    if (header.has_face_ids && !header.face_ids_count_up)
        append(&cursor, mesh->face_ids, mesh->triangle_count * sizeof *mesh->face_ids);
    if (header.has_back_face_ids)
        append(&cursor, mesh->back_face_ids, mesh->triangle_count * sizeof *mesh->back_face_ids);
    append(&cursor, mesh->parts, mesh->part_count * sizeof *mesh->parts);
    ScreeResult result = spill_put(spill, bytes, size, out);
    free(bytes);
    return result;
}

static ScreeResult allocate_mesh(const Header *headers, size_t count, PlainMesh *out) {
    uint64_t vertex_count = 0, triangle_count = 0, part_count = 0;
    bool has_face_ids = false, has_back_face_ids = false;
    for (const Header *header = headers; header < headers + count; header++) {
        vertex_count += header->vertex_count;
        triangle_count += header->triangle_count;
        part_count += header->part_count;
        has_face_ids |= header->has_face_ids;
        has_back_face_ids |= header->has_back_face_ids;
    }
    if (vertex_count > UINT32_MAX || triangle_count > UINT32_MAX)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh is too large to be in memory at once");
    out->origin = headers->origin;
    out->source_triangle_count = headers->source_triangle_count;
    for (size_t a = 0; a < VERTEX_ARRAYS; a++)
        if (headers->has_array[a])
            TRY(allocate_vertex_array(out, a, vertex_count));
    if (has_face_ids)
        TRY(ALLOCATE(out->face_ids, triangle_count));
    if (has_back_face_ids)
        TRY(ALLOCATE(out->back_face_ids, triangle_count));
    TRY(ALLOCATE(out->indices, 3 * triangle_count));
    return ALLOCATE(out->parts, part_count);
}

static const uint8_t *take(const uint8_t **cursor, size_t size) {
    *cursor += size;
    return *cursor - size;
}

static void append_blob(const Header *header, const uint8_t *cursor, PlainMesh *out) {
    cursor += sizeof *header;
    for (size_t a = 0; a < VERTEX_ARRAYS; a++) {
        size_t item_bytes = vertex_arrays[a].item_bytes, size = header->vertex_count * item_bytes;
        if (header->has_array[a])
            memcpy(vertex_array(out, a) + out->vertex_count * item_bytes, take(&cursor, size), size);
    }
    size_t index_count = 3 * (size_t)header->triangle_count;
    uint32_t *indices = out->indices + 3 * (size_t)out->triangle_count;
    const uint8_t *stored = take(&cursor, index_count * index_bytes(header));
    if (index_bytes(header) == sizeof *indices) {
        memcpy(indices, stored, index_count * sizeof *indices);
        for (size_t i = 0; i < index_count; i++)
            indices[i] += out->vertex_count;
    } else {
        for (size_t i = 0; i < index_count; i++) {
            uint16_t index = 0;
            memcpy(&index, stored + i * sizeof index, sizeof index);
            indices[i] = index + out->vertex_count;
        }
    }
    size_t id_bytes = header->triangle_count * sizeof *out->face_ids;
    if (header->has_face_ids && !header->face_ids_count_up)
        memcpy(out->face_ids + out->triangle_count, take(&cursor, id_bytes), id_bytes);
    else
        for (uint32_t t = 0; out->face_ids && t < header->triangle_count; t++)
            out->face_ids[out->triangle_count + t] =
                t + (header->has_face_ids ? header->first_face_id : out->triangle_count);
    if (header->has_back_face_ids)
        memcpy(out->back_face_ids + out->triangle_count, take(&cursor, id_bytes), id_bytes);
    for (uint32_t i = 0; i < header->part_count; i++) {
        MeshPart part;
        memcpy(&part, take(&cursor, sizeof part), sizeof part);
        part.first_triangle += out->triangle_count;
        if (out->part_count && out->parts[out->part_count - 1].material == part.material)
            out->parts[out->part_count - 1].triangle_count += part.triangle_count;
        else
            out->parts[out->part_count++] = part;
    }
    out->vertex_count += header->vertex_count;
    out->triangle_count += header->triangle_count;
}

static ScreeResult read_blobs(const Spill *spill, const Blob *blobs, size_t count, Header *headers, PlainMesh *out) {
    size_t max_size = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(spill_read(spill, blobs[i], 0, &headers[i], sizeof *headers));
        max_size = MAX(max_size, blobs[i].bytes ? 0 : blobs[i].size);
    }
    TRY(allocate_mesh(headers, count, out));
    uint8_t *bytes = NULL;
    TRY(ALLOCATE(bytes, max_size));
    ScreeResult result = SCREE_OK;
    for (size_t i = 0; i < count && result == SCREE_OK; i++) {
        if (!blobs[i].bytes)
            result = spill_read(spill, blobs[i], 0, bytes, blobs[i].size);
        if (result == SCREE_OK)
            append_blob(&headers[i], blobs[i].bytes ? blobs[i].bytes : bytes, out);
    }
    free(bytes);
    return result;
}

ScreeResult mesh_blob_get(const Spill *spill, const Blob *blobs, size_t count, PlainMesh *out) {
    *out = (PlainMesh){0};
    if (!count)
        return SCREE_OK;
    Header *headers = NULL;
    TRY(ALLOCATE(headers, count));
    ScreeResult result = read_blobs(spill, blobs, count, headers, out);
    free(headers);
    return result;
}

/* Numbers vertices by first use. `table` has `size` slots, a power of two; each holds a new number plus 1. */
static void renumber_vertices(uint32_t *table, size_t size, uint32_t *sources, PlainMesh *out) {
    uint32_t shift = MIN(bit_width((uint32_t)(size - 1)), 31);
    for (uint32_t *index = out->indices; index < out->indices + 3 * (size_t)out->triangle_count; index++) {
        size_t slot = (*index + (size_t)(*index >> shift) * 0x9E3779B1U) & (size - 1);
        for (size_t step = 1; table[slot] && sources[table[slot] - 1] != *index; step++)
            slot = (slot + step) & (size - 1);
        if (!table[slot]) {
            sources[out->vertex_count++] = *index;
            table[slot] = out->vertex_count;
        }
        *index = table[slot] - 1;
    }
}

static ScreeResult extract_vertices(const PlainMesh *mesh, const uint32_t *sources, PlainMesh *out) {
    for (size_t a = 0; a < VERTEX_ARRAYS; a++) {
        const uint8_t *from = vertex_array(mesh, a);
        if (!from)
            continue;
        TRY(allocate_vertex_array(out, a, out->vertex_count));
        uint8_t *to = vertex_array(out, a);
        size_t item_bytes = vertex_arrays[a].item_bytes;
        for (size_t v = 0; v < out->vertex_count; v++)
            for (size_t word = 0; word < item_bytes; word += sizeof(uint32_t))
                memcpy(to + v * item_bytes + word, from + sources[v] * item_bytes + word, sizeof(uint32_t));
    }
    return SCREE_OK;
}

static ScreeResult extract_triangles(const PlainMesh *mesh, const uint32_t *triangles, PlainMesh *out) {
    TRY(ALLOCATE(out->indices, 3 * (size_t)out->triangle_count));
    TRY(ALLOCATE(out->face_ids, out->triangle_count));
    TRY(ALLOCATE(out->parts, mesh->part_count > 1 ? out->triangle_count : 1));
    if (mesh->back_face_ids)
        TRY(ALLOCATE(out->back_face_ids, out->triangle_count));
    const MeshPart *part = mesh->parts;
    for (uint32_t i = 0; i < out->triangle_count; i++) {
        uint32_t t = triangles[i];
        memcpy(&out->indices[3 * (size_t)i], &mesh->indices[3 * (size_t)t], 3 * sizeof *out->indices);
        out->face_ids[i] = mesh->face_ids ? mesh->face_ids[t] : t;
        if (mesh->back_face_ids)
            out->back_face_ids[i] = mesh->back_face_ids[t];
        if (t - part->first_triangle >= part->triangle_count)
            part = plain_mesh_part(mesh, t);
        if (!out->part_count || out->parts[out->part_count - 1].material != part->material)
            out->parts[out->part_count++] = (MeshPart){i, 0, part->material};
        out->parts[out->part_count - 1].triangle_count++;
    }
    return SCREE_OK;
}

ScreeResult plain_mesh_extract(const PlainMesh *mesh, const uint32_t *triangles, uint32_t count, PlainMesh *out) {
    *out = (PlainMesh){
        .origin = mesh->origin, .source_triangle_count = mesh->source_triangle_count, .triangle_count = count};
    TRY(extract_triangles(mesh, triangles, out));
    size_t max_vertices = MIN(3 * (size_t)count, mesh->vertex_count), size = 1;
    while (size < MIN(2 * max_vertices, mesh->vertex_count))
        size *= 2;
    uint32_t *table = NULL;
    TRY(ALLOCATE(table, size + max_vertices));
    renumber_vertices(table, size, table + size, out);
    ScreeResult result = extract_vertices(mesh, table + size, out);
    free(table);
    return result;
}
