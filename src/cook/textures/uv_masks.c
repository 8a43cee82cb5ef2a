/* Rasterizes triangles conservatively in UV space. As many masks as fit in memory are drawn in one pass over the
 * source's chunks. Bits are only ever set, so the result depends on neither the order nor the passes. */
#include "cook/textures/uv_masks.h"

#include <float.h>
#include <string.h>

enum {
    MAX_CELLS = 4096, /* along a side */
    WORD_BITS = 64,
    CHUNK_BYTES = 8 << 20,   /* about the most that a chunk takes in memory */
    WORDS_PER_TRIANGLE = 64, /* see draw_part */
    MAX_OVERDRAW = 16,
};

static const double UV_TOLERANCE = 0.01; /* how far a triangle may reach over the texture's edge */
static const double CELL_MARGIN = 0.01;  /* a triangle that ends on a cell's edge does not touch that cell */

typedef struct Canvas {
    _Atomic uint64_t *words; /* NULL unless it is in this pass */
    UvMaskShape shape;
    double cells[2]; /* that u and v span from 0 to 1 */
    _Atomic bool is_whole;
} Canvas;

/* A chunk, or as many triangles of a mesh in memory. */
typedef struct Piece {
    const MeshChunk *chunk;
    const PlainMesh *mesh;
    uint32_t first_triangle;
    uint32_t lowest, highest; /* of the textures that it may use */
} Piece;

typedef struct Painter {
    Cook *cook;
    const Source *source;
    const TextureTable *table;
    Canvas *canvases;
    Array(Piece) pieces;
    uint32_t first, end; /* the textures of this pass */
} Painter;

UvMaskShape uv_mask_shape(uint32_t width, uint32_t height) {
    UvMaskShape shape = {.shift = bit_width((MAX(width, height) - 1) / MAX_CELLS)};
    shape.columns = DIVIDE_UP(width, 1U << shape.shift);
    shape.rows = DIVIDE_UP(height, 1U << shape.shift);
    shape.row_words = DIVIDE_UP(shape.columns, WORD_BITS);
    return shape;
}

void uv_mask_weights(UvMaskShape shape, const uint64_t *bits, uint32_t y, uint32_t width, uint8_t *out) {
    const uint64_t *row = bits + (size_t)(y >> shape.shift) * shape.row_words;
    for (uint32_t x = 0, end = 0; x < width; x = end) {
        uint32_t cell = x >> shape.shift;
        uint64_t rest = row[cell / WORD_BITS] >> cell % WORD_BITS, differing = rest & 1 ? ~rest : rest;
        uint32_t run = differing ? (uint32_t)__builtin_ctzll(differing) : WORD_BITS - cell % WORD_BITS;
        end = MIN((cell + run) << shape.shift, width);
        memset(out + x, rest & 1 ? 255 : 0, end - x);
    }
}

typedef struct CellRange {
    uint32_t first, last;
} CellRange;

static CellRange cells_between(double low, double high, uint32_t count) {
    uint32_t a = (uint32_t)CLAMP(low + CELL_MARGIN, 0, count - 1),
             b = (uint32_t)CLAMP(high - CELL_MARGIN, 0, count - 1);
    return (CellRange){MIN(a, b), MAX(a, b)};
}

/* Returns the number of words that it visited. */
static uint32_t set_span(_Atomic uint64_t *row, CellRange span) {
    for (uint32_t word = span.first / WORD_BITS; word <= span.last / WORD_BITS; word++) {
        uint32_t low = MAX(span.first, word * WORD_BITS) % WORD_BITS;
        uint32_t high = MIN(span.last, word * WORD_BITS + WORD_BITS - 1) % WORD_BITS;
        uint64_t bits = UINT64_MAX << low & UINT64_MAX >> (WORD_BITS - 1 - high);
        if (~atomic_load_explicit(&row[word], memory_order_relaxed) & bits)
            atomic_fetch_or_explicit(&row[word], bits, memory_order_relaxed);
    }
    return span.last / WORD_BITS - span.first / WORD_BITS + 1;
}

/* Corners in cells, as x[i] and y[i]. Each row gets the span of the three edges, clipped to that row. */
static uint64_t draw_triangle(Canvas *canvas, const double x[3], const double y[3]) {
    double top = MIN(y[0], MIN(y[1], y[2])), bottom = MAX(y[0], MAX(y[1], y[2])), slopes[3];
    for (int a = 0, b = 2; a < 3; b = a++)
        slopes[a] = fabs(y[b] - y[a]) > DBL_EPSILON ? (x[b] - x[a]) / (y[b] - y[a]) : 0;
    CellRange rows = cells_between(top, bottom, canvas->shape.rows);
    uint64_t words = 0;
    for (uint32_t row = rows.first; row <= rows.last; row++) {
        double from = row == rows.first ? top : row, to = row == rows.last ? bottom : row + 1;
        double left = INFINITY, right = -INFINITY;
        for (int a = 0, b = 2; a < 3; b = a++) {
            if (MAX(y[a], y[b]) < from || MIN(y[a], y[b]) > to)
                continue;
            double near_a = x[a] + (CLAMP(y[a], from, to) - y[a]) * slopes[a];
            double near_b = x[b] + (CLAMP(y[b], from, to) - y[b]) * slopes[a];
            left = MIN(left, MIN(near_a, near_b));
            right = MAX(right, MAX(near_a, near_b));
        }
        if (left <= right)
            words += set_span(canvas->words + (size_t)row * canvas->shape.row_words,
                              cells_between(left, right, canvas->shape.columns));
    }
    return words;
}

/* One coordinate of a triangle's corners, in cells. False unless they lie within one copy of the texture. */
static bool place_corners(const PlainMesh *mesh, const uint32_t *corners, const AssetMap *map, int axis, double cells,
                          double out[3]) {
    const float *row = map->transform[axis];
    for (int i = 0; i < 3; i++) {
        const float *uv = mesh->uvs[map->uv_set] ? mesh->uvs[map->uv_set][corners[i]] : (const float[2]){0};
        out[i] = (double)row[0] * uv[0] + (double)row[1] * uv[1] + row[2];
    }
    double copy = (axis ? map->wrap_v : map->wrap_u) == MAP_WRAP_REPEAT ? floor((out[0] + out[1] + out[2]) / 3) : 0;
    bool fits = true;
    for (int i = 0; i < 3; i++) {
        fits &= out[i] - copy >= -UV_TOLERANCE && out[i] - copy <= 1 + UV_TOLERANCE;
        out[i] = (out[i] - copy) * cells;
    }
    return fits;
}

/* Gives up on a texture that is drawn over and over, as by the leaves of a tree: it is no atlas, and would take long.
 */
static void draw_part(Canvas *canvas, const PlainMesh *mesh, MeshPart part, const AssetMap *map) {
    uint64_t words = 0, max_words = (uint64_t)WORDS_PER_TRIANGLE * part.triangle_count +
                                    (uint64_t)MAX_OVERDRAW * canvas->shape.rows * (canvas->shape.row_words + WORD_BITS);
    for (size_t i = part.first_triangle; i < part.first_triangle + part.triangle_count && !canvas->is_whole; i++) {
        double x[3], y[3];
        bool fits = place_corners(mesh, &mesh->indices[3 * i], map, 0, canvas->cells[0], x) &&
                    place_corners(mesh, &mesh->indices[3 * i], map, 1, canvas->cells[1], y);
        words += fits ? draw_triangle(canvas, x, y) : 0;
        if (!fits || words > max_words)
            canvas->is_whole = true;
    }
}

static void draw_mesh(const Painter *painter, Piece *piece, const PlainMesh *mesh) {
    piece->lowest = NO_INDEX;
    piece->highest = 0;
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        uint32_t first = MAX(part->first_triangle, piece->first_triangle);
        uint32_t end = (uint32_t)MIN(part->first_triangle + part->triangle_count,
                                     (uint64_t)piece->first_triangle + CHUNK_MAX_TRIANGLES);
        for (MapKind kind = 0; kind < MAP_KIND_COUNT && first < end; kind++) {
            uint32_t texture = painter->table->materials.items[part->material].of_map[kind];
            if (texture == NO_INDEX)
                continue;
            piece->lowest = MIN(piece->lowest, texture);
            piece->highest = MAX(piece->highest, texture);
            if (painter->canvases[texture].words)
                draw_part(&painter->canvases[texture], mesh, (MeshPart){first, end - first, part->material},
                          &painter->source->description.materials.items[part->material].maps[kind]);
        }
    }
}

static ScreeResult draw_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Painter *painter = user;
    Piece *piece = &painter->pieces.items[index];
    if (piece->highest < painter->first || piece->lowest >= painter->end)
        return SCREE_OK;
    PlainMesh loaded = {0};
    ScreeResult result =
        piece->chunk ? chunks_get(painter->cook->workspace->scratch, piece->chunk, 1, &loaded) : SCREE_OK;
    if (result == SCREE_OK)
        draw_mesh(painter, piece, piece->chunk ? &loaded : piece->mesh);
    plain_mesh_free(&loaded);
    return result == SCREE_OK ? cook_advance(painter->cook, 0) : result;
}

static ScreeResult list_pieces(Painter *painter) {
    const Source *source = painter->source;
    for (size_t i = 0; i < source->meshes.count; i++) {
        const PlainMesh *mesh = &source->meshes.items[i];
        for (size_t k = 0; i < source->chunks.count && k < source->chunks.items[i].count; k++)
            TRY(ARRAY_PUSH(painter->pieces, (Piece){.chunk = &source->chunks.items[i].items[k], .highest = NO_INDEX}));
        for (uint64_t first = 0; mesh->indices && first < mesh->triangle_count; first += CHUNK_MAX_TRIANGLES)
            TRY(ARRAY_PUSH(painter->pieces,
                           (Piece){.mesh = mesh, .first_triangle = (uint32_t)first, .highest = NO_INDEX}));
    }
    return SCREE_OK;
}

/* Takes further textures until half of the working memory is used. */
static ScreeResult begin_pass(Painter *painter, const UvMask *masks, uint64_t *bytes) {
    painter->first = painter->end;
    for (*bytes = 0; painter->end < painter->table->list.count && *bytes < painter->cook->workspace->working_bytes / 2;
         painter->end++) {
        const AssetTexture *texture = &painter->table->list.items[painter->end];
        Canvas *canvas = &painter->canvases[painter->end];
        if (!masks[painter->end].is_wanted)
            continue;
        canvas->shape = uv_mask_shape(texture->width, texture->height);
        canvas->cells[0] = ldexp(texture->width, -(int)canvas->shape.shift);
        canvas->cells[1] = ldexp(texture->height, -(int)canvas->shape.shift);
        TRY(ALLOCATE(canvas->words, (size_t)canvas->shape.rows * canvas->shape.row_words));
        *bytes += uv_mask_bytes(canvas->shape);
    }
    return SCREE_OK;
}

static ScreeResult keep_mask(Spill *scratch, Canvas *canvas, Blob *out) {
    const uint64_t *words = (const uint64_t *)canvas->words;
    uint64_t used = 0;
    for (size_t i = 0; !canvas->is_whole && i < uv_mask_bytes(canvas->shape) / sizeof *words; i++)
        used += (uint64_t)__builtin_popcountll(words[i]);
    if (used && used < (uint64_t)canvas->shape.columns * canvas->shape.rows)
        TRY(spill_put(scratch, words, uv_mask_bytes(canvas->shape), out));
    free((void *)canvas->words);
    canvas->words = NULL;
    return SCREE_OK;
}

static ScreeResult draw_all(Painter *painter, UvMask *masks) {
    Workspace *workspace = painter->cook->workspace;
    TRY(list_pieces(painter));
    while (painter->end < painter->table->list.count) {
        uint64_t bytes = 0;
        TRY(begin_pass(painter, masks, &bytes));
        TRY(jobs_for_lanes(workspace->jobs, workspace_lanes(workspace, bytes, CHUNK_BYTES),
                           bytes ? (uint32_t)painter->pieces.count : 0, draw_piece, painter));
        for (uint32_t i = painter->first; i < painter->end; i++)
            TRY(keep_mask(workspace->scratch, &painter->canvases[i], &masks[i].bits));
    }
    return SCREE_OK;
}

ScreeResult uv_masks_make(Cook *cook, const Source *source, const TextureTable *table, UvMask *masks) {
    Painter painter = {.cook = cook, .source = source, .table = table};
    TRY(ALLOCATE(painter.canvases, table->list.count));
    ScreeResult result = draw_all(&painter, masks);
    for (uint32_t i = painter.first; i < painter.end; i++)
        free((void *)painter.canvases[i].words);
    free(painter.canvases);
    free(painter.pieces.items);
    return result;
}
