#include "cook/encoding.h"

#include "cook/deformation/deformed.h"

#include <string.h>

enum {
    /* Meshes up to the first size get the most bits, which cost little in total. From the second on they get the
     * fewest. */
    SMALL_MESH_TRIANGLES = 1 << 15,
    DENSE_MESH_TRIANGLES = 1 << 19,
    SMALL_MESH_GRID_BITS = 22,
    DENSE_MESH_GRID_BITS = 14,
    MAX_GRID_BITS = 30, /* keeps the squares of areas within a float's range */
    SMALL_MESH_NORMAL_BITS = 12,
    DENSE_MESH_NORMAL_BITS = 8,
    SHINY_EXTRA_NORMAL_BITS = 2,
    STEPS_PER_SHORT_EDGE = 16,
    /* Snapping moves edges, which gives the pixels along them a neighbour's id, at any distance. */
    FACE_ID_STEPS_PER_SHORT_EDGE = 128,
    FACE_ID_GRID_BITS = 16,
    UV_FRACTION_BITS = 16,
    UV_MAGNITUDE_BITS = 29,
};

#define MAX_BULK_SIZES 4.0 /* vertices beyond this are outliers, and do not affect the grid */
#define SHINY_ROUGHNESS 0.3F

static double box_across(Box box) {
    DVec3 size = dvec3_sub(vec3_widen(box.high), vec3_widen(box.low));
    return fmax(size.x, fmax(size.y, size.z));
}

static uint32_t bits_for_size(const Body *body, uint32_t small_bits, uint32_t dense_bits) {
    uint32_t small = bit_width(SMALL_MESH_TRIANGLES - 1);
    uint32_t dense = bit_width(DENSE_MESH_TRIANGLES);
    uint32_t size = CLAMP(bit_width(body->triangle_count), small, dense);
    return small_bits - (small_bits - dense_bits) * (size - small) / (dense - small);
}

static double power_of_two_at_most(double value) {
    return ldexp(1, ilogb(value));
}

static double choose_step(const ScreeCookDesc *desc, const Body *body) {
    double across = box_across(body->survey.box), step = desc->position_step;
    uint32_t bits = bits_for_size(body, SMALL_MESH_GRID_BITS, DENSE_MESH_GRID_BITS);
    if (desc->face_ids)
        bits = MAX(bits, (uint32_t)FACE_ID_GRID_BITS);
    if (step == 0)
        step = fmin(fmin(across, MAX_BULK_SIZES * box_across(body->survey.bulk)) / (1U << bits),
                    body->survey.short_edge / (desc->face_ids ? FACE_ID_STEPS_PER_SHORT_EDGE : STEPS_PER_SHORT_EDGE));
    double finest = 2 * power_of_two_at_most(across / (1U << MAX_GRID_BITS));
    if (desc->position_step > 0 && desc->position_step < finest)
        log_warning(&desc->logger, "a mesh that is %g across cannot have a position step of %g; it gets %g", across,
                    desc->position_step, finest);
    return power_of_two_at_most(fmax(step, finest));
}

/* Rounds halves up, not to even, so that the result does not depend on the origin and meshes with the same step
 * meet. */
static Vec3 snap(const Encoding *encoding, Vec3 position, double quantum) {
    DVec3 quanta = dvec3_scale(encoding_grid_position(encoding, position), 1 / quantum);
    return dvec3_narrow(
        dvec3_scale((DVec3){floor(quanta.x + 0.5), floor(quanta.y + 0.5), floor(quanta.z + 0.5)}, quantum));
}

/* Puts the grid's origin at the point of the bulk box nearest the mesh's origin, so floats keep the source's
 * precision. */
static void place_grid(const Body *body, double step, Encoding *out) {
    /* The large origin and the small positions are aligned to the step separately, since their sum would lose bits. */
    DVec3 origin = body->origin, rest = {fmod(origin.x, step), fmod(origin.y, step), fmod(origin.z, step)};
    DVec3 middle = dvec3_scale(dvec3_add(rest, vec3_widen(box_nearest(body->survey.bulk, (Vec3){0}))), 1 / step);
    middle = dvec3_scale((DVec3){trunc(middle.x), trunc(middle.y), trunc(middle.z)}, step);
    out->grid_step = step;
    out->grid_origin = dvec3_add(dvec3_sub(origin, rest), middle);
    out->offset = dvec3_sub(rest, middle);
}

static bool is_shiny(const Body *body, const AssetMaterial *materials) {
    for (size_t i = 0; i < body->used.count; i++)
        if (materials[body->used.items[i].material].factors.roughness < SHINY_ROUGHNESS)
            return true;
    return false;
}

/* UVs far below 1 get more fraction bits, since their material scales them up. Very large ones get fewer. */
static uint32_t choose_uv_fraction_bits(float largest) {
    int whole_bits = largest > 0 ? ilogbf(largest) + 1 : 0;
    int bits = MIN(UV_FRACTION_BITS - MIN(whole_bits, 0), UV_MAGNITUDE_BITS - whole_bits);
    return (uint32_t)CLAMP(bits, 0, 31);
}

Encoding encoding_choose(const ScreeCookDesc *desc, const Body *body, const AssetMaterial *materials) {
    const BodySurvey *survey = &body->survey;
    Encoding out = {.materials = materials, .face_states = body->face_states, .deformed = body->deformed};
    place_grid(body, body->deformed ? body->deformed->grid_step : choose_step(desc, body), &out);
    out.flags |= body->deformed ? CLUSTER_HAS_DEFORMATION : 0;
    out.normal_bits = bits_for_size(body, SMALL_MESH_NORMAL_BITS, DENSE_MESH_NORMAL_BITS) +
                      (is_shiny(body, materials) ? SHINY_EXTRA_NORMAL_BITS : 0);
    out.flags |= survey->has_tangents && !survey->lacks_tangents ? CLUSTER_HAS_TANGENTS : 0;
    out.flags |= survey->has_colors ? CLUSTER_HAS_COLORS : 0;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        out.flags |= survey->has_uvs[set] ? CLUSTER_HAS_UV0 << set : 0;
        out.uv_fraction_bits[set] = choose_uv_fraction_bits(survey->largest_uv[set]);
    }
    return out;
}

Vertex encoding_quantize(const Encoding *encoding, uint32_t vertex, float quantum) {
    const PlainMesh *mesh = encoding->piece;
    Vertex out = {.position = snap(encoding, mesh->positions[vertex], quantum)};
    octahedral_encode(mesh->normals[vertex], encoding->normal_bits, out.normal);
    if (encoding->flags & CLUSTER_HAS_TANGENTS) {
        const float *tangent = mesh->tangents[vertex];
        octahedral_encode((Vec3){tangent[0], tangent[1], tangent[2]}, encoding->normal_bits, out.tangent);
        out.negative_bitangent = tangent[3] < 0;
    }
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        for (int axis = 0; axis < 2 && mesh->uvs[set]; axis++) {
            double limit = 1U << UV_MAGNITUDE_BITS;
            double scaled = (double)mesh->uvs[set][vertex][axis] * (1U << encoding->uv_fraction_bits[set]);
            out.uvs[set][axis] = (int32_t)lrint(CLAMP(scaled, -limit, limit));
        }
    }
    if (mesh->colors)
        memcpy(out.color, mesh->colors[vertex], sizeof out.color);
    out.deformation = mesh->deformations ? mesh->deformations[vertex] : 0;
    return out;
}
