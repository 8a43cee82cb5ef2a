#include "render/gpu_scene/bind_shape.h"

#include "render/gpu_scene/gpu_instances.h"
#include "scene/simd.h"

#include <string.h>

enum {
    MAX_SMALL_CLUSTERS = 64,
    SNORM16_ONE = 32767
};

/* Clusters' vertices are quantized, so they may lie just outside of the source's bounds. A share of the diagonal. */
static const float BOUNDS_MARGIN = 1.0F / 128;

static double diagonal_of(DBox box) {
    return dvec3_length(dvec3_sub(box.max, box.min));
}

/* ---- The shape ---- */

static Vec3 displacement(const Vec3 *array, uint32_t vertex) {
    return array ? array[vertex] : (Vec3){0};
}

static float largest_component(Vec3 v) {
    return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z)));
}

static ShapeMorph measure_morph(const AssetMesh *mesh, const MorphTarget *target) {
    uint32_t first = 0, end = 0;
    double reach = 0;
    bool has_directions = false;
    for (uint32_t vertex = 0; vertex < mesh->plain.vertex_count; vertex++) {
        double length = dvec3_length(vec3_widen(displacement(target->positions, vertex)));
        bool turns = largest_component(displacement(target->normals, vertex)) > 0 ||
                     largest_component(displacement(target->tangents, vertex)) > 0;
        if (length == 0 && !turns)
            continue;
        first = end ? first : vertex;
        end = vertex + 1;
        reach = fmax(reach, length);
        has_directions |= turns;
    }
    return (ShapeMorph){
        {.first_vertex = first, .vertex_count = (end - first) | (has_directions ? MORPH_HAS_DIRECTIONS : 0)},
        (float)(reach / mesh->grid_step)};
}

static ScreeResult list_morphs(const ScreeAsset *asset, BindShape *shape) {
    const PlainMesh *plain = &shape->mesh->plain;
    TRY(ALLOCATE(shape->morphs, plain->morph_count));
    uint64_t rows = shape->box_rows;
    for (uint32_t target = 0; target < plain->morph_count; target++) {
        shape->morphs[target] = measure_morph(shape->mesh, &plain->morphs[target]);
        ActiveMorph *place = &shape->morphs[target].rows;
        place->first_row = (uint32_t)rows;
        rows += (uint64_t)(place->vertex_count & ~MORPH_HAS_DIRECTIONS) *
                (place->vertex_count & MORPH_HAS_DIRECTIONS ? 2 : 1);
    }
    if (rows / BLOCK_ROWS >= POSE_MAX_BLOCKS)
        return FAIL(SCREE_ERROR_LIMIT, "%s: the morph targets of a mesh take more than 2 GiB", asset_name(asset));
    shape->blocks = (uint32_t)DIVIDE_UP(rows, BLOCK_ROWS);
    return SCREE_OK;
}

ScreeResult bind_shape_create(const ScreeAsset *asset, const Rig *rig, const AssetMesh *mesh, BindShape *out) {
    const RigMesh *boxes = &rig->meshes[mesh - asset->meshes.items];
    bool is_small = asset->levels.items[mesh->first_level].cluster_count <= MAX_SMALL_CLUSTERS;
    *out = (BindShape){.mesh = mesh, .boxes = boxes, .box_rows = is_small ? 0 : 2 * boxes->pose_bounds.joint_count};
    return list_morphs(asset, out);
}

void bind_shape_free(BindShape *shape) {
    free(shape->morphs);
    *shape = (BindShape){0};
}

void bind_shape_write_boxes(const BindShape *shape, uvec4 *shape_rows) {
    const AssetMesh *mesh = shape->mesh;
    double margin = diagonal_of(mesh->bounds) * BOUNDS_MARGIN;
    for (uint32_t row = 0; row < shape->box_rows; row++) {
        DBox box = shape->boxes->pose_bounds.joint_boxes[row / 2];
        DVec3 corner = row % 2 ? dvec3_add(box.max, (DVec3){margin, margin, margin})
                               : dvec3_sub(box.min, (DVec3){margin, margin, margin});
        Vec3 steps = dvec3_narrow(dvec3_scale(dvec3_sub(corner, mesh->grid_origin), 1 / mesh->grid_step));
        memcpy(shape_rows + row, (vec4){steps.x, steps.y, steps.z, 0}, sizeof *shape_rows);
    }
}

static uint32_t pack_snorm(float value, float largest) {
    return largest > 0 ? (uint32_t)lrintf(value / largest * SNORM16_ONE) & 0xFFFF : 0;
}

static uint32_t pack_pair(float low, float high, float largest) {
    return pack_snorm(low, largest) | pack_snorm(high, largest) << 16;
}

void bind_shape_write_morph(const BindShape *shape, uint32_t target, uvec4 *shape_rows) {
    const MorphTarget *from = &shape->mesh->plain.morphs[target];
    ActiveMorph place = shape->morphs[target].rows;
    uint32_t end = place.first_vertex + (place.vertex_count & ~MORPH_HAS_DIRECTIONS);
    uvec4 *row = shape_rows + place.first_row;
    for (uint32_t vertex = place.first_vertex; vertex < end; vertex++) {
        Vec3 steps =
            dvec3_narrow(dvec3_scale(vec3_widen(displacement(from->positions, vertex)), 1 / shape->mesh->grid_step));
        memcpy(row++, (vec4){steps.x, steps.y, steps.z, 0}, sizeof *row);
    }
    for (uint32_t vertex = place.first_vertex; place.vertex_count & MORPH_HAS_DIRECTIONS && vertex < end; vertex++) {
        Vec3 normal = displacement(from->normals, vertex), tangent = displacement(from->tangents, vertex);
        float largest = fmaxf(largest_component(normal), largest_component(tangent)), unit = largest / SNORM16_ONE;
        uvec4 pairs = {pack_pair(normal.x, tangent.x, largest), pack_pair(normal.y, tangent.y, largest),
                       pack_pair(normal.z, tangent.z, largest)};
        memcpy(&pairs[3], &unit, sizeof unit);
        memcpy(row++, pairs, sizeof *row);
    }
}

/* ---- Its poses ---- */

static bool is_active(const BindShape *shape, const Deformation *deformation, uint32_t target) {
    return deformation->weights[target] != 0 && shape->morphs[target].rows.vertex_count;
}

static uint32_t blocks_for(uint32_t joint_count, uint32_t morph_count) {
    return 1 + DIVIDE_UP(JOINT_ROWS * joint_count + morph_count, BLOCK_ROWS);
}

uint32_t pose_blocks(const BindShape *shape, const Deformation *deformation) {
    uint32_t active = 0;
    for (uint32_t target = 0; target < deformation->weight_count; target++)
        active += is_active(shape, deformation, target);
    return blocks_for(deformation->joint_count, active);
}

uint32_t pose_max_blocks(const Deformation *deformation) {
    return blocks_for(deformation->joint_count, deformation->weight_count);
}

static float row_dot(const float a[4], const float b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Gershgorin's bound on the square of the largest stretch, which is exact unless the joint shears. It is the largest
 * lane. */
static Float4 squared_scales(const JointMatrix *joint) {
    Float4 m[3], sum = {0};
    for (int i = 0; i < 3; i++)
        m[i] = (Float4){joint->rows[0][i], joint->rows[1][i], joint->rows[2][i], 0};
    for (int row = 0; row < 3; row++)
        sum += float4_abs(m[0] * joint->rows[row][0] + m[1] * joint->rows[row][1] + m[2] * joint->rows[row][2]);
    return sum;
}

static void measure_weights(const BindShape *shape, const Deformation *deformation, PoseHeader *header) {
    float squares = 0;
    for (uint32_t target = 0; target < deformation->weight_count; target++) {
        if (!is_active(shape, deformation, target))
            continue;
        float weight = fabsf(deformation->weights[target]);
        header->morph_count++;
        header->morph_weight += weight;
        header->morph_reach += weight * shape->morphs[target].reach;
        squares += weight * weight;
    }
    header->morph_scale = squares > 1 ? sqrtf(squares) : 1;
}

/* Joints that move apart stretch the skin between them, whatever their own scales. A turn alone cannot double the
 * diagonal of the bounds. */
static float joints_scale(const BindShape *shape, const Deformation *deformation, float growth) {
    Float4 squares = {FLT_MIN};
    for (uint32_t joint = 0; joint < deformation->joint_count; joint++)
        if (shape->boxes->joint_boxes[joint].extent[0] >= 0)
            squares = float4_max(squares, squared_scales(&deformation->joints[joint]));
    float scale = sqrtf(MAX(squares[0], MAX(squares[1], squares[2])));
    return growth / 2 > scale ? growth / 2 : scale;
}

static PoseHeader pose_header(const BindShape *shape, const Deformation *deformation, uint32_t shape_row) {
    const AssetMesh *mesh = shape->mesh;
    PoseHeader header = {.joint_count = deformation->joint_count, .scale = 1};
    measure_weights(shape, deformation, &header);

    MeshGrid grid = posed_grid(mesh, deformation);
    double diagonal = diagonal_of(deformation->bounds);
    Vec3 low = dvec3_narrow(dvec3_scale(dvec3_sub(deformation->bounds.min, grid.origin), 1 / grid.step));
    Vec3 high = dvec3_narrow(dvec3_scale(dvec3_sub(deformation->bounds.max, grid.origin), 1 / grid.step));
    float steps = (float)(diagonal / grid.step), margin = steps * BOUNDS_MARGIN;
    header.low_x = low.x - margin, header.low_y = low.y - margin, header.low_z = low.z - margin;
    header.high_x = high.x + margin, header.high_y = high.y + margin, header.high_z = high.z + margin;

    if (deformation->joint_count)
        header.scale =
            joints_scale(shape, deformation, (float)(diagonal / deformation->scale / diagonal_of(mesh->bounds)));
    header.radius = (steps / 2 + margin) / header.scale;
    header.joint_boxes = shape->box_rows ? shape_row : 0;
    return header;
}

void pose_write(const BindShape *shape, const Deformation *deformation, uint32_t shape_row, uvec4 *rows) {
    PoseHeader header = pose_header(shape, deformation, shape_row);
    memcpy(rows, &header, sizeof header);
    rows += BLOCK_ROWS;

    /* A joint takes and gives the plain mesh's coordinates, in which the grid starts at `offset`. */
    Vec3 offset = dvec3_narrow(dvec3_sub(shape->mesh->grid_origin, shape->mesh->plain.origin));
    const vec4 grid_start = {offset.x, offset.y, offset.z};
    float steps_per_unit = (float)(1 / shape->mesh->grid_step);
    for (uint32_t joint = 0; joint < deformation->joint_count; joint++) {
        for (uint32_t axis = 0; axis < JOINT_ROWS; axis++) {
            const float *from = deformation->joints[joint].rows[axis];
            float shift = (row_dot(from, grid_start) - grid_start[axis] + from[3]) * steps_per_unit;
            Float4 row = *(const Float4 *)from;
            row[3] = shift;
            *(Float4 *)rows++ = row;
        }
    }
    for (uint32_t target = 0; target < deformation->weight_count; target++) {
        if (!is_active(shape, deformation, target))
            continue;
        ActiveMorph morph = shape->morphs[target].rows;
        morph.weight = deformation->weights[target];
        morph.first_row += shape_row;
        memcpy(rows++, &morph, sizeof morph);
    }
}
