#include "render/drawlist/piece.h"

#include "render/drawlist/layout.h"

#include <string.h>

typedef struct PieceWriter {
    uint32_t *words;
    uint32_t first_word;
    uint64_t count;
} PieceWriter;

static void write_array(PieceWriter *writer, uint32_t field, const void *items, size_t size_bytes) {
    if (writer->words)
        writer->words[field] = items ? writer->first_word + (uint32_t)writer->count : 0;
    if (writer->words && items)
        memcpy(writer->words + writer->count, items, size_bytes);
    writer->count += items ? size_bytes / sizeof(uint32_t) : 0;
}

uint64_t piece_write(const PieceSource *source, uint32_t first_word, uint32_t first_index, uint32_t *words) {
    const PlainMesh *mesh = source->mesh;
    size_t vertices = mesh->vertex_count, triangles = mesh->triangle_count;
    PieceWriter writer = {words, first_word, PIECE_MORPHS + 3 * mesh->morph_count};
    write_array(&writer, PIECE_POSITIONS, mesh->positions, vertices * sizeof *mesh->positions);
    write_array(&writer, PIECE_NORMALS, mesh->normals, vertices * sizeof *mesh->normals);
    write_array(&writer, PIECE_TANGENTS, mesh->tangents, vertices * sizeof *mesh->tangents);
    for (uint32_t set = 0; set < 2; set++)
        write_array(&writer, PIECE_UVS + set, mesh->uvs[set], vertices * sizeof *mesh->uvs[set]);
    write_array(&writer, PIECE_COLORS, mesh->colors, vertices * sizeof *mesh->colors);
    write_array(&writer, PIECE_JOINTS, mesh->joints, vertices * sizeof *mesh->joints);
    write_array(&writer, PIECE_WEIGHTS, mesh->weights, vertices * sizeof *mesh->weights);
    write_array(&writer, PIECE_FACE_IDS, source->has_face_ids ? mesh->face_ids : NULL, triangles * sizeof(uint32_t));
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        const Vec3 *arrays[] = {mesh->morphs[i].positions, mesh->morphs[i].normals, mesh->morphs[i].tangents};
        for (uint32_t kind = 0; kind < 3; kind++)
            write_array(&writer, PIECE_MORPHS + 3 * i + kind, arrays[kind], vertices * sizeof(Vec3));
    }
    if (words) {
        words[PIECE_INDICES] = first_index;
        memcpy(words + PIECE_TO_GRID, source->to_grid, sizeof source->to_grid);
        if (source->has_face_ids && !mesh->face_ids)
            words[PIECE_FACE_IDS] = FACE_IDS_IN_ORDER;
    }
    return writer.count;
}
