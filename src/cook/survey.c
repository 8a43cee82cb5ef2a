#include "cook/survey.h"

#include "cook/hash.h"
#include "cook/patch.h"

enum {
    EDGE_SAMPLES = 1024,
    BULK_STRIDE = 4, /* of those: few samples are unlikely to hold an outlier */
};

#define SHORT_EDGE_QUANTILE 0.1

typedef struct Surveyor {
    Cook *cook;
    const AssetMaterial *materials;
    Body *body;
    uint32_t *firsts; /* per chunk: its first triangle */
    SpatialPoint *centers;
    uint32_t center_count, edge_count;
    double lengths[EDGE_SAMPLES];
    Vec3 corners[EDGE_SAMPLES];
    Box whole_triangle;
} Surveyor;

/* Stratified sampling: sample i is a pseudo-random triangle of the i-th of `count` equal runs. */
static uint32_t sampled_triangle(const Body *body, uint32_t i, uint32_t count) {
    return (uint32_t)(((uint64_t)i * body->triangle_count + hash_mix(i + 1) % body->triangle_count) / count);
}

/* The first sample whose triangle is at least `triangle`. */
static uint32_t first_sample(const Body *body, uint32_t triangle, uint32_t count) {
    uint32_t i = (uint32_t)((uint64_t)triangle * count / body->triangle_count);
    while (i < count && sampled_triangle(body, i, count) < triangle)
        i++;
    return i;
}

static void take_samples(Surveyor *surveyor, const PlainMesh *mesh, uint32_t first) {
    const Body *body = surveyor->body;
    uint32_t end = first + mesh->triangle_count, count = surveyor->center_count;
    for (uint32_t i = first_sample(body, first, count), last = first_sample(body, end, count); i < last; i++) {
        uint32_t t = sampled_triangle(body, i, count) - first;
        surveyor->centers[i] = (SpatialPoint){box_center(mesh_triangle_box(mesh, t)), mesh->face_ids[t]};
    }
    count = surveyor->edge_count;
    for (uint32_t i = first_sample(body, first, count), last = first_sample(body, end, count); i < last; i++) {
        uint32_t t = sampled_triangle(body, i, count) - first, corner = (uint32_t)(hash_mix(~i) % 3);
        surveyor->corners[i] = mesh_corner(mesh, t, corner);
        surveyor->lengths[i] = dvec3_length(
            dvec3_sub(vec3_widen(surveyor->corners[i]), vec3_widen(mesh_corner(mesh, t, (corner + 1) % 3))));
        if (i == count / 2)
            surveyor->whole_triangle = mesh_triangle_box(mesh, t);
    }
}

/* A cluster cannot mark one tangent as missing, so a body keeps tangents only if all its normal-mapped parts have
 * them. */
static bool lacks_tangents(const Surveyor *surveyor, const PlainMesh *mesh) {
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        uint32_t material = face_state_of_key(surveyor->body->face_states, part->material).material;
        if (surveyor->materials[material].maps[MAP_NORMAL].image == NO_INDEX)
            continue;
        for (size_t corner = 0; corner < 3 * (size_t)part->triangle_count; corner++) {
            const float *tangent = mesh->tangents[mesh->indices[3 * (size_t)part->first_triangle + corner]];
            if (tangent[0] == 0 && tangent[1] == 0 && tangent[2] == 0)
                return true;
        }
    }
    return false;
}

static BodySurvey survey_vertices(const Surveyor *surveyor, const PlainMesh *mesh) {
    BodySurvey survey = {.lacks_normals = !mesh->normals,
                         .lacks_tangents = mesh->tangents && lacks_tangents(surveyor, mesh)};
    for (uint32_t v = 0; mesh->normals && v < mesh->vertex_count; v++)
        survey.lacks_normals |= vec3_equal(mesh->normals[v], (Vec3){0});
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        for (uint32_t v = 0; mesh->uvs[set] && v < mesh->vertex_count; v++)
            for (int axis = 0; axis < 2; axis++)
                survey.largest_uv[set] = MAX(survey.largest_uv[set], fabsf(mesh->uvs[set][v][axis]));
    return survey;
}

static ScreeResult add_to_survey(Body *body, const PlainMesh *mesh, const BodySurvey *own) {
    BodySurvey *all = &body->survey;
    all->has_normals = mesh->normals != NULL;
    all->has_tangents = mesh->tangents != NULL;
    all->has_colors = mesh->colors != NULL;
    all->lacks_normals |= own->lacks_normals;
    all->lacks_tangents |= own->lacks_tangents;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        all->has_uvs[set] = mesh->uvs[set] != NULL;
        all->largest_uv[set] = MAX(all->largest_uv[set], own->largest_uv[set]);
    }
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        TRY(face_states_insert(&body->used, face_state_of_key(body->face_states, part->material)));
    return SCREE_OK;
}

static ScreeResult survey_chunk(void *user, uint32_t chunk, uint32_t lane) {
    (void)lane;
    Surveyor *surveyor = user;
    Cook *cook = surveyor->cook;
    PlainMesh mesh;
    ScreeResult result = body_load_piece(cook->scratch, surveyor->body, chunk, &mesh);
    if (result == SCREE_OK) {
        take_samples(surveyor, &mesh, surveyor->firsts[chunk]);
        BodySurvey own = survey_vertices(surveyor, &mesh);
        lock_acquire(cook->lock);
        result = add_to_survey(surveyor->body, &mesh, &own);
        lock_release(cook->lock);
    }
    plain_mesh_free(&mesh);
    return result == SCREE_OK ? cook_advance(cook, 0) : result;
}

static int compare_lengths(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

ScreeResult survey_body(Cook *cook, const AssetMaterial *materials, Body *body, SpatialPoint *centers,
                        uint32_t center_count) {
    Surveyor surveyor = {.cook = cook,
                         .materials = materials,
                         .body = body,
                         .centers = centers,
                         .center_count = center_count,
                         .edge_count = MIN(body->triangle_count, EDGE_SAMPLES)};
    BodySurvey *survey = &body->survey;
    *survey = (BodySurvey){.box = box_empty()};
    TRY(ALLOCATE(surveyor.firsts, body->pieces.count));
    for (uint32_t i = 0, first = 0; i < body->pieces.count; first += body->pieces.items[i++].triangle_count) {
        surveyor.firsts[i] = first;
        survey->box = box_union(survey->box, chunk_box(&body->pieces.items[i]));
    }
    ScreeResult result = jobs_for(cook->jobs, (uint32_t)body->pieces.count, survey_chunk, &surveyor);
    free(surveyor.firsts);
    TRY(result);

    survey->bulk = surveyor.whole_triangle;
    uint32_t stride = DIVIDE_UP(surveyor.edge_count * BULK_STRIDE, EDGE_SAMPLES);
    for (uint32_t i = 0; i < surveyor.edge_count; i += stride)
        survey->bulk = box_with_point(survey->bulk, surveyor.corners[i]);
    qsort(surveyor.lengths, surveyor.edge_count, sizeof *surveyor.lengths, compare_lengths);
    survey->short_edge = surveyor.lengths[(size_t)(surveyor.edge_count * SHORT_EDGE_QUANTILE)];
    return SCREE_OK;
}
