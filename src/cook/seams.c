/* Three passes over the tiles' pieces: the open stars of each piece; those that its neighbours do not close, which are
 * the tile's boundary points; and for each of those, the lowest point of another tile that it matches. */
#include "cook/seams.h"

#include "asset/description.h"
#include "cook/hash.h"
#include "cook/sets.h"
#include "cook/stars.h"

/* Past these limits there is a pile rather than a seam. */
enum {
    MAX_CANDIDATES = 64,       /* per point */
    MAX_NEIGHBOURS = 256,      /* of a piece, in its own tile */
    MAX_READ_POINTS = 1 << 20, /* for one piece, of other tiles */
    POINTS_PER_READ = 256,     /* what reading a piece's points costs at least */
};

#define ROUNDING_SHARE 0x1p-21     /* of a coordinate: a few float ulps */
#define QUANTIZING_SHARE 0x1p-12   /* of a tile's size: each may have been quantized to a grid of its own */
#define TOLERANCE_MAX_EDGES 0.0625 /* of the tile's short edges */
#define OVERLAP_COSINE 0.995       /* surfaces whose inward directions agree this well overlap, not abut */

#define OPPOSITE_COSINE 0.5 /* the same, for points that welding would move: a decal must keep its gap */

typedef struct SeamPiece {
    uint32_t tile;
    Blob stars, points; /* both of OpenStar */
    Blob matches;       /* one per point; empty if none has any */
    Box box;            /* of its points and their tolerance, in the world, from the search's origin */
} SeamPiece;

typedef struct Match {
    uint32_t piece, point; /* NO_INDEX for none */
} Match;

typedef struct Search {
    Seams *seams;
    DVec3 origin;
    Bvh bvh;         /* over the pieces */
    uint32_t *links; /* union-find over tiles; guarded by the cook's lock */
    ScreeResult (*pass)(Arena *arena, const struct Search *search, uint32_t index);
} Search;

/* The boundary points of a piece, in memory. */
typedef struct Points {
    const Search *search;
    const Tile *tile;
    OpenStar *items;
    uint32_t count;
} Points;

static ScreeResult load_points(Arena *arena, const Spill *spill, Blob blob, Points *out) {
    out->count = (uint32_t)(blob.size / sizeof *out->items);
    TRY(ARENA_ALLOCATE(arena, out->items, out->count));
    return spill_read(spill, blob, 0, out->items, blob.size);
}

static DVec3 world_position(const Tile *tile, const OpenStar *point) {
    return transform_point(&tile->to_world, dvec3_add(tile->body->origin, vec3_widen(point->position)));
}

static RankedBox box_of_point(const void *items, uint32_t item) {
    const Points *points = items;
    Vec3 position = dvec3_narrow(dvec3_sub(world_position(points->tile, &points->items[item]), points->search->origin));
    return (RankedBox){box_grow((Box){position, position}, (float)points->tile->tolerance), 0};
}

static ScreeResult find_stars(Arena *arena, const Search *search, uint32_t index) {
    Spill *spill = search->seams->cook->scratch;
    SeamPiece *piece = &search->seams->pieces.items[index];
    const Tile *tile = &search->seams->tiles[piece->tile];
    PlainMesh mesh;
    OpenStar *stars = NULL;
    uint32_t count = 0;
    ScreeResult result = body_load_piece(spill, tile->body, index - tile->first_piece, &mesh);
    if (result == SCREE_OK)
        result = stars_find_open(arena, tile->body->face_states, &mesh, &stars, &count);
    plain_mesh_free(&mesh);
    return result == SCREE_OK ? spill_put(spill, stars, count * sizeof *stars, &piece->stars) : result;
}

static void add_stars(const Points *from, const Points *to) {
    const OpenStar *other = from->items, *end = other + from->count;
    for (OpenStar *star = to->items; star < to->items + to->count; star++) {
        while (other < end && other->hash < star->hash)
            other++;
        if (other < end && other->hash == star->hash) {
            star->open += other->open;
            star->inward = vec3_add(star->inward, other->inward);
        }
    }
}

/* Every piece that has a position adds its stars in the same order, and so gets the same point. */
static ScreeResult find_points(Arena *arena, const Search *search, uint32_t index) {
    Spill *spill = search->seams->cook->scratch;
    SeamPiece *pieces = search->seams->pieces.items, *piece = &pieces[index];
    const Tile *tile = &search->seams->tiles[piece->tile];
    Points points = {.search = search, .tile = tile};
    uint32_t neighbours[MAX_NEIGHBOURS];
    uint32_t count = body_pieces_at(tile->body, chunk_box(&tile->body->pieces.items[index - tile->first_piece]),
                                    neighbours, MAX_NEIGHBOURS);
    TRY(load_points(arena, spill, count < MAX_NEIGHBOURS ? piece->stars : (Blob){0}, &points));
    for (OpenStar *star = points.items; star < points.items + points.count; star++)
        *star = (OpenStar){.hash = star->hash, .position = star->position};
    for (uint32_t i = 0; i < count && points.count; i++) {
        Arena own = {0};
        Points stars;
        ScreeResult result = load_points(&own, spill, pieces[tile->first_piece + neighbours[i]].stars, &stars);
        if (result == SCREE_OK)
            add_stars(&stars, &points);
        arena_free(&own);
        TRY(result);
    }
    uint32_t kept = 0;
    piece->box = box_empty();
    for (uint32_t i = 0; i < points.count; i++) {
        if (!points.items[i].open)
            continue;
        piece->box = box_union(piece->box, box_of_point(&points, i).box);
        points.items[kept++] = points.items[i];
    }
    return spill_put(spill, points.items, kept * sizeof *points.items, &piece->points);
}

static bool points_meet(const Tile *a_tile, const OpenStar *a, const Tile *b_tile, const OpenStar *b) {
    double distance = dvec3_length(dvec3_sub(world_position(a_tile, a), world_position(b_tile, b)));
    if (distance > fmin(a_tile->tolerance, b_tile->tolerance))
        return false;
    DVec3 a_inward = transform_vector(&a_tile->to_world, vec3_widen(a->inward));
    DVec3 b_inward = transform_vector(&b_tile->to_world, vec3_widen(b->inward));
    return dvec3_dot(dvec3_normalize(a_inward), dvec3_normalize(b_inward)) <
           (distance > 0 ? OPPOSITE_COSINE : OVERLAP_COSINE);
}

/* Lowers the matches of the points in `bvh` to those of another piece. */
static ScreeResult match_with(Arena *arena, const Bvh *bvh, uint32_t piece, Match *matches) {
    const Points *own = bvh->items;
    const Seams *seams = own->search->seams;
    Points other = {.search = own->search, .tile = &seams->tiles[seams->pieces.items[piece].tile]};
    TRY(load_points(arena, seams->cook->scratch, seams->pieces.items[piece].points, &other));
    for (uint32_t point = 0; point < other.count; point++) {
        BvhQuery near = bvh_query(bvh, box_of_point(&other, point).box, 0);
        for (uint32_t i = 0, tried = 0; tried < MAX_CANDIDATES && bvh_query_next(&near, &i); tried++)
            if (piece < matches[i].piece && points_meet(own->tile, &own->items[i], other.tile, &other.items[point]))
                matches[i] = (Match){piece, point};
    }
    return SCREE_OK;
}

static ScreeResult match_with_lower_tiles(const Bvh *bvh, const SeamPiece *piece, Match *matches) {
    const Points *own = bvh->items;
    const Seams *seams = own->search->seams;
    BvhQuery near = bvh_query(&own->search->bvh, piece->box, (float)piece->tile);
    size_t read = 0;
    for (uint32_t index = 0; read < MAX_READ_POINTS && bvh_query_next(&near, &index);) {
        const SeamPiece *other = &seams->pieces.items[index];
        read += MAX(other->points.size / sizeof(OpenStar), POINTS_PER_READ);
        if (other->tile >= piece->tile || seams->tiles[other->tile].animated_node != own->tile->animated_node)
            continue;
        Arena arena = {0};
        ScreeResult result = match_with(&arena, bvh, index, matches);
        arena_free(&arena);
        TRY(result);
    }
    return SCREE_OK;
}

static ScreeResult find_matches(Arena *arena, const Search *search, uint32_t index) {
    const Seams *seams = search->seams;
    SeamPiece *piece = &seams->pieces.items[index];
    Points points = {.search = search, .tile = &seams->tiles[piece->tile]};
    if (!piece->points.size)
        return SCREE_OK;
    Match *matches = NULL;
    TRY(load_points(arena, seams->cook->scratch, piece->points, &points));
    TRY(ARENA_ALLOCATE(arena, matches, points.count));
    memset(matches, UINT8_MAX, points.count * sizeof *matches);
    Bvh bvh;
    ScreeResult result = bvh_build(seams->cook->jobs, &points, points.count, box_of_point, &bvh);
    if (result == SCREE_OK)
        result = match_with_lower_tiles(&bvh, piece, matches);
    bvh_free(&bvh);
    TRY(result);

    bool has_any = false;
    lock_acquire(seams->cook->lock);
    for (const Match *match = matches; match < matches + points.count; match++) {
        has_any |= match->piece != NO_INDEX;
        if (match->piece != NO_INDEX)
            set_join(search->links, piece->tile, seams->pieces.items[match->piece].tile);
    }
    lock_release(seams->cook->lock);
    return has_any ? spill_put(seams->cook->scratch, matches, points.count * sizeof *matches, &piece->matches)
                   : SCREE_OK;
}

static ScreeResult pass_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Search *search = user;
    Arena arena = {0};
    ScreeResult result = search->pass(&arena, search, index);
    arena_free(&arena);
    return result == SCREE_OK ? cook_advance(search->seams->cook, 0) : result;
}

static double tile_tolerance(const Tile *tile) {
    DBox bounds = tile_bounds(tile);
    double scale = cbrt(fabs(transform_determinant(&tile->to_world)));
    double magnitude = scale * fmax(dvec3_length(bounds.min), dvec3_length(bounds.max)) +
                       dvec3_length(transform_column(&tile->to_world, 3));
    double size = scale * dvec3_length(dvec3_sub(bounds.max, bounds.min));
    return fmin(ROUNDING_SHARE * magnitude + QUANTIZING_SHARE * size,
                TOLERANCE_MAX_EDGES * scale * tile->body->survey.short_edge);
}

/* Ranked by tile, so that a query can skip later ones. */
static RankedBox box_of_piece(const void *pieces, uint32_t item) {
    const SeamPiece *piece = (const SeamPiece *)pieces + item;
    return piece->points.size ? (RankedBox){piece->box, (float)piece->tile} : (RankedBox){.rank = INFINITY};
}

static ScreeResult find(Search *search, uint32_t tile_count) {
    Seams *seams = search->seams;
    Jobs *jobs = seams->cook->jobs;
    TRY(ALLOCATE(search->links, tile_count));
    for (uint32_t i = 0; i < tile_count; i++) {
        search->links[i] = i;
        seams->tiles[i].tolerance = tile_tolerance(&seams->tiles[i]);
        seams->tiles[i].first_piece = (uint32_t)seams->pieces.count;
        for (size_t piece = 0; piece < seams->tiles[i].body->pieces.count; piece++)
            TRY(ARRAY_PUSH(seams->pieces, (SeamPiece){.tile = i}));
    }
    const Tile *middle = &seams->tiles[tile_count / 2];
    search->origin = world_position(middle, &(OpenStar){.position = box_center(middle->body->survey.bulk)});
    uint32_t count = (uint32_t)seams->pieces.count;
    search->pass = find_stars;
    TRY(jobs_for(jobs, count, pass_job, search));
    search->pass = find_points;
    TRY(jobs_for(jobs, count, pass_job, search));
    for (uint32_t i = 0; i < count; i++)
        spill_drop(seams->cook->scratch, &seams->pieces.items[i].stars);
    TRY(bvh_build(jobs, seams->pieces.items, count, box_of_piece, &search->bvh));
    search->pass = find_matches;
    TRY(jobs_for(jobs, count, pass_job, search));
    for (uint32_t i = 0; i < tile_count; i++)
        seams->tiles[i].lowest = set_find(search->links, i);
    return SCREE_OK;
}

ScreeResult seams_find(Cook *cook, Tile *tiles, uint32_t count, Seams *out) {
    *out = (Seams){.cook = cook, .tiles = tiles};
    Search search = {.seams = out};
    ScreeResult result = find(&search, count);
    bvh_free(&search.bvh);
    free(search.links);
    return result;
}

void seams_free(Seams *seams) {
    for (size_t i = 0; i < seams->pieces.count; i++) {
        spill_drop(seams->cook->scratch, &seams->pieces.items[i].stars);
        spill_drop(seams->cook->scratch, &seams->pieces.items[i].points);
        spill_drop(seams->cook->scratch, &seams->pieces.items[i].matches);
    }
    free(seams->pieces.items);
}

/* Follows matches down to a point that has none. */
static ScreeResult resolve(const Seams *seams, Match match, Weld *weld) {
    const Spill *spill = seams->cook->scratch;
    const SeamPiece *pieces = seams->pieces.items;
    for (Match next = match; next.piece != NO_INDEX;) {
        match = next;
        next.piece = NO_INDEX;
        if (pieces[match.piece].matches.size)
            TRY(spill_read(spill, pieces[match.piece].matches, match.point * sizeof next, &next, sizeof next));
    }
    OpenStar point;
    TRY(spill_read(spill, pieces[match.piece].points, match.point * sizeof point, &point, sizeof point));
    weld->tile = pieces[match.piece].tile;
    weld->position = point.position;
    return SCREE_OK;
}

static ScreeResult load_welds(Arena *arena, const Seams *seams, const SeamPiece *piece, Welds *out) {
    Points points;
    Match *matches = NULL;
    TRY(load_points(arena, seams->cook->scratch, piece->points, &points));
    TRY(ARENA_ALLOCATE(arena, matches, points.count));
    TRY(spill_read(seams->cook->scratch, piece->matches, 0, matches, piece->matches.size));
    for (uint32_t i = 0; i < points.count; i++) {
        if (matches[i].piece == NO_INDEX)
            continue;
        Weld weld = {.hash = points.items[i].hash};
        TRY(resolve(seams, matches[i], &weld));
        TRY(ARRAY_PUSH(*out, weld));
    }
    return SCREE_OK;
}

ScreeResult seams_load_welds(const Seams *seams, uint32_t tile, uint32_t piece, Welds *out) {
    const SeamPiece *own = &seams->pieces.items[seams->tiles[tile].first_piece + piece];
    Arena arena = {0};
    ScreeResult result = own->matches.size ? load_welds(&arena, seams, own, out) : SCREE_OK;
    arena_free(&arena);
    return result;
}

static int compare_hashes(const void *hash, const void *weld) {
    uint64_t a = *(const uint64_t *)hash, b = ((const Weld *)weld)->hash;
    return (a > b) - (a < b);
}

const Weld *welds_find(const Welds *welds, Vec3 position) {
    uint64_t hash = hash_position(position);
    return welds->count ? bsearch(&hash, welds->items, welds->count, sizeof *welds->items, compare_hashes) : NULL;
}
