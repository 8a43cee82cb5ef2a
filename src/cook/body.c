#include "cook/body.h"

#include "cook/deformation/deformed.h"

ScreeResult body_load_piece(const Spill *spill, const Body *body, uint32_t piece, PlainMesh *out) {
    TRY(chunks_get(spill, &body->pieces.items[piece], 1, out));
    out->source_triangle_count = body->source_triangle_count;
    return SCREE_OK;
}

uint32_t body_pieces_at(const Body *body, Box box, uint32_t *pieces, uint32_t capacity) {
    BvhQuery query = bvh_query(&body->bvh, box, 0);
    uint32_t count = 0;
    for (uint32_t piece = 0; count < capacity && bvh_query_next(&query, &piece);) {
        uint32_t at = count++;
        for (; at > 0 && pieces[at - 1] > piece; at--)
            pieces[at] = pieces[at - 1];
        pieces[at] = piece;
    }
    return count;
}

void body_free_digests(Spill *spill, Body *body) {
    for (size_t i = 0; body->digests && i < body->pieces.count; i++) {
        spill_drop(spill, &body->digests[i].boundary);
        spill_drop(spill, &body->digests[i].sizes);
    }
    free(body->digests);
    body->digests = NULL;
}

void body_free_triangles(Spill *spill, Body *body) {
    body_free_digests(spill, body);
    bvh_free(&body->bvh);
    chunks_free(spill, &body->pieces);
}

void body_free(Spill *spill, Body *body) {
    body_free_triangles(spill, body);
    free(body->face_states.items);
    free(body->used.items);
    free(body->leaf_materials.items);
    deformed_destroy(body->deformed);
    *body = (Body){0};
}
