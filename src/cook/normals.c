/* Generates vertex normals with a crease angle. The faces around a position are split into smooth fans at creases, and
 * each fan gets the mean of its faces' normals, weighted by angle and area. */
#include "cook/normals.h"

#include "base/compare.h"
#include "cook/positions.h"
#include "cook/sets.h"

enum {
    SHORT_SORT_ITEMS = 32,
    EDGE_MAX_FACES = 4, /* on an edge with more, a face is compared only with its list neighbours */
    SCAN_SAMPLES = 1024,
};

#define CREASE_COSINE 0.766F      /* 40 degrees: a chamfer is a crease, the side of a 10-sided rod is not */
#define SCAN_CREASE_COSINE 0.087F /* 85 degrees: in a scan, anything less is noise */
#define FLAT_COSINE 0.999999F
#define SCAN_MAX_FLAT_SHARE 0.1

/* A copy of a vertex, for another side of a crease. */
typedef struct Split {
    uint32_t vertex;
    Vec3 normal;
} Split;

typedef struct Rewire {
    uint32_t corner, split;
} Rewire;

/* Sums over the faces at one position. The hashes of opposite half-edges cancel in `open`. */
typedef struct Sum {
    DVec3 normal;
    uint64_t open;
    bool may_crease;
} Sum;

/* Vertices and corners include the halo's, which come last. A position id is the lowest vertex that has the position.
 */
typedef struct Smoother {
    const NormalsDesc *desc;
    PlainMesh *mesh;
    Arena arena;
    uint32_t vertex_count, corner_count, own_corner_count;
    Vec3 *positions;
    uint32_t *position_ids; /* per corner */
    bool *lacks_normal;     /* per corner: it lacks a normal */
    Sum *sums;              /* per position id */
    uint32_t *ends;         /* per position id: where its run in `corners` ends */
    uint32_t *corners;      /* those that lack a normal and may be on a crease, by position id */
    Array(Split) splits;
    Array(Rewire) rewires;
} Smoother;

typedef struct Face {
    uint32_t corner;
    Vec3 normal;
    Vec3 sum;       /* the weighted normal; in the first face of a fan, that of the whole fan */
    uint32_t split; /* in the first face of a fan: its latest split + 1 */
} Face;

/* The faces around one position. */
typedef struct Star {
    uint32_t count;
    Face *faces;
    uint64_t *edges; /* the far end's position id << 32 | face; two per face, sorted */
    uint32_t *fans;  /* union-find over faces; all zero is one set */
} Star;

static bool is_missing(Vec3 normal) {
    return vec3_equal(normal, (Vec3){0});
}

static ScreeResult find_position_ids(Smoother *smoother) {
    const PlainMesh *mesh = smoother->mesh;
    const NormalsDesc *desc = smoother->desc;
    Arena *arena = &smoother->arena;
    uint32_t *ids = NULL;
    smoother->own_corner_count = 3 * mesh->triangle_count;
    smoother->corner_count = smoother->own_corner_count + 3 * desc->halo_count;
    smoother->vertex_count = mesh->vertex_count + 3 * desc->halo_count;
    TRY(ARENA_ALLOCATE(arena, smoother->positions, smoother->vertex_count));
    TRY(ARENA_ALLOCATE(arena, ids, smoother->vertex_count));
    TRY(ARENA_ALLOCATE(arena, smoother->position_ids, smoother->corner_count));
    TRY(ARENA_ALLOCATE(arena, smoother->lacks_normal, smoother->corner_count));
    TRY(ARENA_ALLOCATE(arena, smoother->sums, smoother->vertex_count));
    for (uint32_t v = 0; v < smoother->vertex_count; v++) {
        Vec3 position = v < mesh->vertex_count ? mesh->positions[v] : desc->halo_corners[v - mesh->vertex_count];
        smoother->positions[v] = vec3_equal(position, position) ? position : (Vec3){0}; /* no triangle uses a NaN */
    }
    PositionTable table;
    TRY(position_table_build(arena, smoother->positions, smoother->vertex_count, &table));
    for (uint32_t v = 0; v < smoother->vertex_count; v++)
        ids[v] = position_find(&table, smoother->positions[v]);
    for (uint32_t c = 0; c < smoother->own_corner_count; c++) {
        smoother->position_ids[c] = ids[mesh->indices[c]];
        smoother->lacks_normal[c] = !mesh->normals || is_missing(mesh->normals[mesh->indices[c]]);
    }
    for (uint32_t i = 0; i < 3 * desc->halo_count; i++) {
        smoother->position_ids[smoother->own_corner_count + i] = ids[mesh->vertex_count + i];
        smoother->lacks_normal[smoother->own_corner_count + i] = is_missing(desc->halo_normals[i]);
    }
    return SCREE_OK;
}

static bool is_listed(const Smoother *smoother, uint32_t corner) {
    return smoother->lacks_normal[corner] && smoother->sums[smoother->position_ids[corner]].may_crease;
}

/* A counting sort. */
static ScreeResult list_corners(Smoother *smoother) {
    TRY(ARENA_ALLOCATE(&smoother->arena, smoother->ends, smoother->vertex_count));
    for (uint32_t c = 0; c < smoother->corner_count; c++)
        if (is_listed(smoother, c))
            smoother->ends[smoother->position_ids[c]]++;
    uint32_t total = 0;
    for (uint32_t *end = smoother->ends; end < smoother->ends + smoother->vertex_count; end++) {
        total += *end;
        *end = total - *end;
    }
    TRY(ARENA_ALLOCATE(&smoother->arena, smoother->corners, total));
    for (uint32_t c = 0; c < smoother->corner_count; c++)
        if (is_listed(smoother, c))
            smoother->corners[smoother->ends[smoother->position_ids[c]]++] = c;
    return SCREE_OK;
}

static void sort_keys(uint64_t *keys, size_t count) {
    if (count > SHORT_SORT_ITEMS) {
        qsort(keys, count, sizeof *keys, compare_u64);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static DVec3 edge_from(const Smoother *smoother, uint32_t corner, uint32_t steps) {
    return dvec3_sub(vec3_widen(smoother->positions[smoother->position_ids[corner_after(corner, steps)]]),
                     vec3_widen(smoother->positions[smoother->position_ids[corner]]));
}

/* Approximates an angle, in right angles, to within 0.002. That is enough for a weight, and far cheaper than atan2.
 * `sine` is positive. */
static double angle_of(double sine, double cosine) {
    double cross_term = 0.596227 * sine * fabs(cosine);
    double from_upright = (cosine * cosine + cross_term) / (cosine * cosine + 2 * cross_term + sine * sine);
    return 1 - copysign(from_upright, cosine);
}

/* Weights by angle, so that a polygon's triangulation does not matter, and by area, so that slivers do not. `unit` is
 * an edge length at this position, which keeps the weights within a float's range. */
static Face make_face(const Smoother *smoother, uint32_t corner, double unit) {
    DVec3 next = edge_from(smoother, corner, 1);
    DVec3 previous = edge_from(smoother, corner, 2);
    DVec3 cross = dvec3_cross(next, previous);
    double sine = dvec3_length(cross); /* this and the cosine are times the edges' lengths */
    if (sine == 0)
        return (Face){.corner = corner};
    Vec3 normal = dvec3_narrow(dvec3_scale(cross, 1 / sine));
    double weight = angle_of(sine, dvec3_dot(next, previous)) * sine / (unit * unit);
    return (Face){.corner = corner, .normal = normal, .sum = vec3_scale(normal, (float)weight)};
}

/* Weights as make_face does. `normals` receives the faces' own. */
static void sum_faces(const Smoother *smoother, Vec3 *normals) {
    for (uint32_t first = 0; first < smoother->corner_count; first += 3) {
        const uint32_t *ids = &smoother->position_ids[first];
        DVec3 edges[3];
        uint64_t marks[3];
        for (uint32_t i = 0; i < 3; i++) {
            edges[i] =
                dvec3_sub(vec3_widen(smoother->positions[ids[(i + 1) % 3]]), vec3_widen(smoother->positions[ids[i]]));
            marks[i] = hash_mix(ids[i]);
        }
        DVec3 cross = dvec3_cross(edges[0], edges[1]);
        double sine = dvec3_length(cross);
        normals[first / 3] = dvec3_narrow(dvec3_scale(cross, sine > 0 ? 1 / sine : 0));
        for (uint32_t i = 0; i < 3; i++) {
            Sum *sum = &smoother->sums[ids[i]];
            if (!smoother->lacks_normal[first + i])
                continue;
            sum->open += marks[(i + 1) % 3] - marks[(i + 2) % 3];
            if (sine > 0)
                sum->normal = dvec3_add(sum->normal,
                                        dvec3_scale(cross, angle_of(sine, -dvec3_dot(edges[i], edges[(i + 2) % 3]))));
        }
    }
}

/* Most stars are closed, and have all their faces within half the crease angle of their mean. They are one fan. */
static ScreeResult find_possible_creases(Smoother *smoother) {
    Vec3 *normals = NULL;
    TRY(ARENA_ALLOCATE(&smoother->arena, normals, smoother->corner_count / 3));
    sum_faces(smoother, normals);
    for (Sum *sum = smoother->sums; sum < smoother->sums + smoother->vertex_count; sum++) {
        sum->normal = dvec3_normalize(sum->normal);
        sum->may_crease = sum->open != 0;
    }
    double min_cosine = sqrt((1.0 + smoother->desc->crease_cosine) / 2);
    for (uint32_t c = 0; c < smoother->corner_count; c++) {
        Sum *sum = &smoother->sums[smoother->position_ids[c]];
        if (smoother->lacks_normal[c] && !(dvec3_dot(vec3_widen(normals[c / 3]), sum->normal) > min_cosine))
            sum->may_crease = true;
    }
    return SCREE_OK;
}

static ScreeResult gather_star(Arena *arena, const Smoother *smoother, uint32_t position_id, Star *star) {
    uint32_t first = position_id ? smoother->ends[position_id - 1] : 0;
    *star = (Star){.count = smoother->ends[position_id] - first};
    arena_reset(arena);
    TRY(ARENA_ALLOCATE(arena, star->faces, star->count));
    TRY(ARENA_ALLOCATE(arena, star->edges, 2 * (size_t)star->count));
    TRY(ARENA_ALLOCATE(arena, star->fans, star->count));
    const uint32_t *corners = smoother->corners + first;
    double unit = star->count ? dvec3_length(edge_from(smoother, corners[0], 1)) : 0;
    for (uint32_t i = 0; i < star->count; i++)
        star->faces[i] = make_face(smoother, corners[i], unit);
    return SCREE_OK;
}

static uint32_t far_position_id(const Smoother *smoother, const Face *face, uint32_t side) {
    return smoother->position_ids[corner_after(face->corner, side + 1)];
}

static void list_edges(const Smoother *smoother, Star *star) {
    for (uint32_t i = 0; i < star->count; i++) {
        star->fans[i] = i;
        for (uint32_t side = 0; side < 2; side++)
            star->edges[2 * (size_t)i + side] = (uint64_t)far_position_id(smoother, &star->faces[i], side) << 32 | i;
    }
    sort_keys(star->edges, 2 * (size_t)star->count);
}

/* Joins faces across edges that bend less than the limit, and returns how many such edges there are. A face without
 * area has no normal, and joins one neighbour only, so that it does not bridge a crease. */
static uint32_t join_fans(const Smoother *smoother, Star *star, float min_cosine) {
    list_edges(smoother, star);
    uint32_t joined = 0;
    for (size_t i = 1; i < 2 * (size_t)star->count; i++) {
        for (size_t back = 1; back <= MIN(i, EDGE_MAX_FACES - 1); back++) {
            if (star->edges[i - back] >> 32 != star->edges[i] >> 32)
                break;
            Face *a = &star->faces[(uint32_t)star->edges[i]];
            Face *b = &star->faces[(uint32_t)star->edges[i - back]];
            a->normal = is_missing(a->normal) ? b->normal : a->normal;
            b->normal = is_missing(b->normal) ? a->normal : b->normal;
            if (vec3_dot(a->normal, b->normal) < min_cosine)
                continue;
            set_join(star->fans, (uint32_t)star->edges[i], (uint32_t)star->edges[i - back]);
            joined++;
        }
    }
    return joined;
}

/* The mean share of flat edges around a sample of the corners. */
static ScreeResult sample_flatness(Arena *arena, Smoother *smoother, double *out) {
    TRY(find_position_ids(smoother));
    for (uint32_t i = 0; i < SCAN_SAMPLES; i++)
        smoother->sums[smoother->position_ids[hash_mix(i) % smoother->corner_count]].may_crease = true;
    TRY(list_corners(smoother));
    uint32_t position_ids[SCAN_SAMPLES];
    double shares[SCAN_SAMPLES], sum = 0;
    for (uint32_t i = 0; i < SCAN_SAMPLES; i++) {
        position_ids[i] = smoother->position_ids[hash_mix(i) % smoother->corner_count];
        uint32_t first = 0; /* reuses results: a third of a cone's samples are its costly tip */
        while (position_ids[first] != position_ids[i])
            first++;
        if (first == i) {
            Star star;
            TRY(gather_star(arena, smoother, position_ids[i], &star));
            shares[i] = star.count ? (double)join_fans(smoother, &star, FLAT_COSINE) / star.count : 0;
        }
        sum += shares[first];
    }
    *out = sum / SCAN_SAMPLES;
    return SCREE_OK;
}

ScreeResult normals_measure_flatness(PlainMesh *mesh, double *out) {
    Smoother smoother = {.desc = &(NormalsDesc){0}, .mesh = mesh};
    Arena arena = {0};
    ScreeResult result = sample_flatness(&arena, &smoother, out);
    arena_free(&arena);
    arena_free(&smoother.arena);
    return result;
}

/* Modelled surfaces are full of flat edges, if only the diagonals of their quads. Scans have almost none. */
float normals_crease_cosine(double flatness) {
    return flatness < SCAN_MAX_FLAT_SHARE ? SCAN_CREASE_COSINE : CREASE_COSINE;
}

/* The first fan to reach a vertex keeps it; others get copies. */
static ScreeResult assign_normal(Smoother *smoother, uint32_t corner, Face *fan) {
    PlainMesh *mesh = smoother->mesh;
    uint32_t vertex = mesh->indices[corner];
    Vec3 normal = vec3_normalize(fan->sum);
    if (!(vec3_dot(normal, normal) > 0.5F))
        normal = is_missing(fan->normal) ? (Vec3){0, 0, 1} : fan->normal;
    if (is_missing(mesh->normals[vertex]))
        mesh->normals[vertex] = normal;
    if (vec3_equal(mesh->normals[vertex], normal))
        return SCREE_OK;
    if (!fan->split || smoother->splits.items[fan->split - 1].vertex != vertex) {
        TRY(ARRAY_PUSH(smoother->splits, (Split){vertex, normal}));
        fan->split = (uint32_t)smoother->splits.count;
    }
    return ARRAY_PUSH(smoother->rewires, (Rewire){corner, fan->split - 1});
}

static ScreeResult smooth_position(Arena *arena, Smoother *smoother, uint32_t position_id) {
    Star star;
    TRY(gather_star(arena, smoother, position_id, &star));
    join_fans(smoother, &star, smoother->desc->crease_cosine);
    for (uint32_t i = 0; i < star.count; i++) {
        Face *fan = &star.faces[set_find(star.fans, i)];
        if (fan != &star.faces[i])
            fan->sum = vec3_add(fan->sum, star.faces[i].sum);
    }
    for (uint32_t i = 0; i < star.count && star.faces[i].corner < smoother->own_corner_count; i++)
        TRY(assign_normal(smoother, star.faces[i].corner, &star.faces[set_find(star.fans, i)]));
    return SCREE_OK;
}

/* Lengthens one per-vertex array, given by its address, with a copy for each split. */
static ScreeResult append_copies(const Smoother *smoother, size_t new_count, void *address, size_t item_bytes) {
    uint8_t *items = NULL;
    memcpy(&items, address, sizeof items);
    if (!items)
        return SCREE_OK;
    size_t count = smoother->mesh->vertex_count;
    size_t capacity = 0;
    items = array_grow(items, &capacity, new_count, item_bytes);
    memcpy(address, &items, sizeof items);
    if (!capacity)
        return SCREE_ERROR_MEMORY;
    for (size_t i = 0; i < smoother->splits.count; i++)
        memcpy(items + count++ * item_bytes, items + smoother->splits.items[i].vertex * item_bytes, item_bytes);
    return SCREE_OK;
}

static ScreeResult copy_attributes(const Smoother *smoother, size_t new_count) {
    PlainMesh *mesh = smoother->mesh;
#define APPEND(array) TRY(append_copies(smoother, new_count, (void *)&(array), sizeof *(array)))
    APPEND(mesh->positions);
    APPEND(mesh->normals);
    APPEND(mesh->tangents);
    APPEND(mesh->uvs[0]);
    APPEND(mesh->uvs[1]);
    APPEND(mesh->colors);
    APPEND(mesh->joints);
    APPEND(mesh->weights);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        APPEND(mesh->morphs[i].positions);
        APPEND(mesh->morphs[i].normals);
        APPEND(mesh->morphs[i].tangents);
    }
#undef APPEND
    return SCREE_OK;
}

static ScreeResult apply_splits(const Smoother *smoother) {
    PlainMesh *mesh = smoother->mesh;
    size_t new_count = mesh->vertex_count + smoother->splits.count;
    if (new_count >= UINT32_MAX)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh needs %zu vertices for its creases, which is too many", new_count);
    TRY(copy_attributes(smoother, new_count));
    for (size_t i = 0; i < smoother->rewires.count; i++)
        mesh->indices[smoother->rewires.items[i].corner] = mesh->vertex_count + smoother->rewires.items[i].split;
    for (size_t i = 0; i < smoother->splits.count; i++)
        mesh->normals[mesh->vertex_count++] = smoother->splits.items[i].normal;
    return SCREE_OK;
}

static ScreeResult smooth(Arena *arena, Smoother *smoother) {
    PlainMesh *mesh = smoother->mesh;
    TRY(find_position_ids(smoother));
    TRY(find_possible_creases(smoother));
    TRY(list_corners(smoother));
    if (!mesh->normals)
        TRY(ALLOCATE(mesh->normals, mesh->vertex_count));
    for (uint32_t c = 0; c < smoother->own_corner_count; c++) {
        const Sum *sum = &smoother->sums[smoother->position_ids[c]];
        if (smoother->lacks_normal[c] && !sum->may_crease)
            mesh->normals[mesh->indices[c]] = dvec3_narrow(sum->normal);
    }
    for (uint32_t position_id = 0; position_id < mesh->vertex_count; position_id++)
        if (smoother->sums[position_id].may_crease)
            TRY(smooth_position(arena, smoother, position_id));
    return smoother->splits.count ? apply_splits(smoother) : SCREE_OK;
}

static bool has_all_normals(const PlainMesh *mesh) {
    uint32_t present = 0;
    while (mesh->normals && present < mesh->vertex_count && !is_missing(mesh->normals[present]))
        present++;
    return present == mesh->vertex_count;
}

ScreeResult normals_generate_with(const NormalsDesc *desc, PlainMesh *mesh) {
    if (has_all_normals(mesh))
        return SCREE_OK;
    Smoother smoother = {.desc = desc, .mesh = mesh};
    Arena arena = {0};
    ScreeResult result = smooth(&arena, &smoother);
    free(smoother.splits.items);
    free(smoother.rewires.items);
    arena_free(&smoother.arena);
    arena_free(&arena);
    return result;
}

ScreeResult normals_generate(PlainMesh *mesh) {
    double flatness = 1;
    if (mesh->triangle_count >= SCAN_MIN_TRIANGLES && !has_all_normals(mesh))
        TRY(normals_measure_flatness(mesh, &flatness));
    return normals_generate_with(&(NormalsDesc){.crease_cosine = normals_crease_cosine(flatness)}, mesh);
}
