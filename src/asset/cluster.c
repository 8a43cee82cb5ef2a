/* Bit-packs clusters for the GPU. Normals and tangents use the octahedral map (Cigolle et al., "A Survey of Efficient
 * Representations for Independent Unit Vectors", 2014). */
#include "asset/cluster.h"

#include "asset/baked_colors.h"
#include "asset/cluster_deformation.h"

#include <string.h>

/* What packing derives from a cluster, and unpacking reads from its header. */
typedef struct Widths {
    int32_t low[3];
    uint32_t extent[3];
    int32_t uv_base[CLUSTER_UV_SETS][2];
    uint32_t uv_bits[CLUSTER_UV_SETS][2];
} Widths;

static Widths measure(const UnpackedCluster *cluster) {
    Widths widths = {0};
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    int32_t high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], cluster->positions[v][axis]);
            high[axis] = MAX(high[axis], cluster->positions[v][axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        widths.low[axis] = low[axis];
        widths.extent[axis] = (uint32_t)high[axis] - (uint32_t)low[axis];
    }
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        for (int axis = 0; axis < 2 && cluster_has_uvs(cluster->flags, set); axis++) {
            int32_t lowest = INT32_MAX;
            int32_t highest = INT32_MIN;
            for (uint32_t v = 0; v < cluster->vertex_count; v++) {
                lowest = MIN(lowest, cluster->uvs[set][v][axis]);
                highest = MAX(highest, cluster->uvs[set][v][axis]);
            }
            widths.uv_base[set][axis] = lowest;
            widths.uv_bits[set][axis] = bit_width((uint32_t)highest - (uint32_t)lowest);
        }
    }
    return widths;
}

static bool ends_range(const UnpackedCluster *cluster, uint32_t triangle) {
    return triangle + 1 == cluster->triangle_count ||
           !face_state_equal(cluster->face_states[triangle + 1], cluster->face_states[triangle]);
}

uint32_t cluster_baked_words(const UnpackedCluster *cluster) {
    return cluster->flags & CLUSTER_HAS_BAKED_COLORS
               ? baked_colors_word_count(cluster->baked_colors, cluster->triangle_count)
               : 0;
}

uint32_t cluster_data_words(const UnpackedCluster *cluster) {
    Widths widths = measure(cluster);
    uint32_t words = cluster->flags & CLUSTER_HAS_FACE_IDS ? cluster->triangle_count : 0;
    words += cluster_has_back_face_ids(cluster->flags) ? cluster->triangle_count : 0;
    words += cluster->flags & CLUSTER_HAS_NORMAL_OFFSETS ? DIVIDE_UP(cluster->triangle_count, 2) : 0;
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        if (ends_range(cluster, t))
            words += cluster->flags & CLUSTER_HAS_FACE_STATES ? 3 : 1;
    words += cluster->flags & CLUSTER_HAS_DEFORMATION ? deformation_words(cluster) : 0;
    uint32_t position_bits = bit_width(widths.extent[0]) + bit_width(widths.extent[1]) + bit_width(widths.extent[2]);
    uint32_t attribute_bits = 2 * cluster->normal_bits;
    attribute_bits += cluster->flags & CLUSTER_HAS_TANGENTS ? 2 * cluster->normal_bits + 1 : 0;
    attribute_bits += cluster->flags & CLUSTER_HAS_COLORS ? 32 : 0;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        words += cluster_has_uvs(cluster->flags, set) ? UV_HEADER_WORDS : 0;
        attribute_bits += widths.uv_bits[set][0] + widths.uv_bits[set][1];
    }
    return words + cluster_baked_words(cluster) + DIVIDE_UP(cluster->triangle_count * 3 * CORNER_BITS, 32) +
           DIVIDE_UP(cluster->vertex_count * position_bits, 32) + DIVIDE_UP(cluster->vertex_count * attribute_bits, 32);
}

/* Each of these writes one part of the data, and returns the word after it. */

static uint32_t *pack_ranges(const UnpackedCluster *cluster, uint32_t *words) {
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        if (ends_range(cluster, t))
            *words++ = cluster->face_states[t].material << 8 | (t + 1);
    return words;
}

static uint32_t *pack_face_states(const UnpackedCluster *cluster, uint32_t *words) {
    for (uint32_t t = 0; t < cluster->triangle_count && (cluster->flags & CLUSTER_HAS_FACE_STATES); t++) {
        if (!ends_range(cluster, t))
            continue;
        *words++ = cluster->face_states[t].member << SIDES_BITS | cluster->face_states[t].sides;
        *words++ = cluster->face_states[t].back_material;
    }
    return words;
}

static uint32_t *pack_normal_offsets(const UnpackedCluster *cluster, BitWriter writer) {
    for (uint32_t t = 0; t < cluster->triangle_count && (cluster->flags & CLUSTER_HAS_NORMAL_OFFSETS); t++)
        for (int side = 0; side < 2; side++)
            bits_put(&writer, (uint8_t)cluster->normal_offsets[t][side], 8);
    return bits_flush(&writer);
}

static uint32_t *pack_uv_headers(const UnpackedCluster *cluster, const Widths *widths, uint32_t *words) {
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        if (!cluster_has_uvs(cluster->flags, set))
            continue;
        *words++ = (uint32_t)widths->uv_base[set][0];
        *words++ = (uint32_t)widths->uv_base[set][1];
        *words++ = widths->uv_bits[set][0] | widths->uv_bits[set][1] << 8 | cluster->uv_fraction_bits[set] << 16;
    }
    return words;
}

static uint32_t *pack_triangles(const UnpackedCluster *cluster, BitWriter writer) {
    for (uint32_t t = 0, count = cluster->triangle_count; t < count; t++) {
        const uint8_t *c = cluster->corners[t];
        bits_put(&writer, c[0] | (uint32_t)c[1] << CORNER_BITS | (uint32_t)c[2] << 2 * CORNER_BITS, 3 * CORNER_BITS);
    }
    return bits_flush(&writer);
}

static uint32_t *pack_positions(const UnpackedCluster *cluster, Widths widths, BitWriter writer) {
    uint32_t bits[3] = {bit_width(widths.extent[0]), bit_width(widths.extent[1]), bit_width(widths.extent[2])};
    for (uint32_t v = 0, count = cluster->vertex_count; v < count; v++)
        for (int axis = 0; axis < 3; axis++)
            bits_put(&writer, (uint32_t)cluster->positions[v][axis] - (uint32_t)widths.low[axis], bits[axis]);
    return bits_flush(&writer);
}

static uint32_t *pack_attributes(const UnpackedCluster *cluster, const Widths *widths, BitWriter writer) {
    uint32_t bits = cluster->normal_bits;
    uint32_t flags = cluster->flags;
    for (uint32_t v = 0, count = cluster->vertex_count; v < count; v++) {
        bits_put(&writer, cluster->normals[v][0] | (uint32_t)cluster->normals[v][1] << bits, 2 * bits);
        if (flags & CLUSTER_HAS_TANGENTS) {
            bits_put(&writer, cluster->tangents[v][0] | (uint32_t)cluster->tangents[v][1] << bits, 2 * bits);
            bits_put(&writer, cluster->negative_bitangents[v], 1);
        }
        for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
            for (int axis = 0; axis < 2 && cluster_has_uvs(flags, set); axis++)
                bits_put(&writer, (uint32_t)cluster->uvs[set][v][axis] - (uint32_t)widths->uv_base[set][axis],
                         widths->uv_bits[set][axis]);
        for (int channel = 0; channel < 4 && (flags & CLUSTER_HAS_COLORS); channel++)
            bits_put(&writer, cluster->colors[v][channel], 8);
    }
    return bits_flush(&writer);
}

uint32_t cluster_pack(const UnpackedCluster *cluster, uint32_t *header, uint32_t *data) {
    Widths widths = measure(cluster);
    uint32_t *next = pack_ranges(cluster, data);
    uint32_t range_count = (uint32_t)(next - data);
    next = pack_face_states(cluster, next);
    next = pack_normal_offsets(cluster, (BitWriter){.next = next});
    next = pack_uv_headers(cluster, &widths, next);
    next = pack_triangles(cluster, (BitWriter){.next = next});
    next = pack_positions(cluster, widths, (BitWriter){.next = next});
    if (cluster->flags & CLUSTER_HAS_DEFORMATION)
        next = deformation_pack(cluster, next);
    next = pack_attributes(cluster, &widths, (BitWriter){.next = next});
    if (cluster->flags & CLUSTER_HAS_FACE_IDS) {
        memcpy(next, cluster->face_ids, cluster->triangle_count * sizeof *next);
        next += cluster->triangle_count;
    }
    if (cluster_has_back_face_ids(cluster->flags)) {
        memcpy(next, cluster->back_face_ids, cluster->triangle_count * sizeof *next);
        next += cluster->triangle_count;
    }
    if (cluster->flags & CLUSTER_HAS_BAKED_COLORS) {
        memcpy(next, cluster->baked_colors, cluster_baked_words(cluster) * sizeof *next);
        next += cluster_baked_words(cluster);
    }

    Cluster packed = {
        .low_x = (uint32_t)widths.low[0],
        .low_y = (uint32_t)widths.low[1],
        .low_z = (uint32_t)widths.low[2],
        .counts = cluster->vertex_count | cluster->triangle_count << CLUSTER_TRIANGLES_SHIFT |
                  range_count << CLUSTER_RANGES_SHIFT | cluster->normal_bits << CLUSTER_NORMAL_BITS_SHIFT |
                  cluster->flags << CLUSTER_LOW_FLAGS_SHIFT,
        .extent_x = widths.extent[0],
        .extent_y = widths.extent[1],
        .extent_z = widths.extent[2],
        .data = (cluster->flags & ~CLUSTER_LOW_FLAGS) | (uint32_t)(data - header),
        .error = cluster->error,
        .child_page = cluster->child_page,
        .cone = cluster->cone,
        .id = cluster->id,
    };
    memcpy(packed.lod_sphere, cluster->lod_sphere, sizeof packed.lod_sphere);
    memcpy(header, &packed, sizeof packed);
    return (uint32_t)(next - data);
}

uint32_t page_finish(uint32_t *words, uint32_t used_words) {
    uint32_t word_count = ALIGN_UP(used_words + 1, 4);
    memset(words + used_words, 0, (word_count - used_words) * sizeof *words);
    return word_count;
}

/* Each of these reads one part of the data, and returns the word after it. */

static const uint32_t *unpack_ranges(const uint32_t *ranges, uint32_t count, UnpackedCluster *out) {
    const uint32_t *next = ranges + count;
    for (uint32_t range = 0, t = 0; range < count; range++) {
        FaceState face_state = {.material = ranges[range] >> 8};
        if (out->flags & CLUSTER_HAS_FACE_STATES) {
            face_state = (FaceState){face_state.material, next[1], next[0] >> SIDES_BITS, next[0] & SIDES_MASK};
            next += 2;
        }
        while (t < (ranges[range] & 0xFF))
            out->face_states[t++] = face_state;
    }
    return next;
}

static const uint32_t *unpack_normal_offsets(BitReader reader, UnpackedCluster *out) {
    for (uint32_t t = 0; t < out->triangle_count && (out->flags & CLUSTER_HAS_NORMAL_OFFSETS); t++)
        for (int side = 0; side < 2; side++)
            out->normal_offsets[t][side] = (int8_t)bits_take(&reader, 8);
    return reader.next;
}

static const uint32_t *unpack_uv_headers(const uint32_t *words, Widths *widths, UnpackedCluster *out) {
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++) {
        out->uv_fraction_bits[set] = 0;
        if (!cluster_has_uvs(out->flags, set))
            continue;
        for (int axis = 0; axis < 2; axis++) {
            widths->uv_base[set][axis] = (int32_t)words[axis];
            widths->uv_bits[set][axis] = words[2] >> 8 * axis & 0xFF;
        }
        out->uv_fraction_bits[set] = words[2] >> 16;
        words += UV_HEADER_WORDS;
    }
    return words;
}

static const uint32_t *unpack_triangles(BitReader reader, UnpackedCluster *out) {
    for (uint32_t t = 0, count = out->triangle_count; t < count; t++)
        for (int corner = 0; corner < 3; corner++)
            out->corners[t][corner] = (uint8_t)bits_take(&reader, CORNER_BITS);
    return reader.next;
}

static const uint32_t *unpack_positions(BitReader reader, Widths widths, UnpackedCluster *out) {
    for (uint32_t v = 0, count = out->vertex_count; v < count; v++)
        for (int axis = 0; axis < 3; axis++)
            out->positions[v][axis] = widths.low[axis] + (int32_t)bits_take(&reader, bit_width(widths.extent[axis]));
    return reader.next;
}

static const uint32_t *unpack_attributes(BitReader reader, const Widths *widths, UnpackedCluster *out) {
    for (uint32_t v = 0; v < out->vertex_count; v++) {
        for (int axis = 0; axis < 2; axis++)
            out->normals[v][axis] = (uint16_t)bits_take(&reader, out->normal_bits);
        if (out->flags & CLUSTER_HAS_TANGENTS) {
            for (int axis = 0; axis < 2; axis++)
                out->tangents[v][axis] = (uint16_t)bits_take(&reader, out->normal_bits);
            out->negative_bitangents[v] = bits_take(&reader, 1);
        }
        for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
            for (int axis = 0; axis < 2 && cluster_has_uvs(out->flags, set); axis++)
                out->uvs[set][v][axis] =
                    (int32_t)((uint32_t)widths->uv_base[set][axis] + bits_take(&reader, widths->uv_bits[set][axis]));
        for (int channel = 0; channel < 4 && (out->flags & CLUSTER_HAS_COLORS); channel++)
            out->colors[v][channel] = (uint8_t)bits_take(&reader, 8);
    }
    return reader.next;
}

void cluster_unpack(const uint32_t *page_words, uint32_t index, UnpackedCluster *out) {
    const uint32_t *header = page_words + (size_t)index * CLUSTER_WORDS;
    Cluster packed;
    memcpy(&packed, header, sizeof packed);
    out->vertex_count = packed.counts & 0xFF;
    out->triangle_count = packed.counts >> CLUSTER_TRIANGLES_SHIFT & 0xFF;
    out->normal_bits = packed.counts >> CLUSTER_NORMAL_BITS_SHIFT & 0xF;
    out->flags = (packed.data & ~CLUSTER_DISTANCE_MASK) | packed.counts >> CLUSTER_LOW_FLAGS_SHIFT;
    memcpy(out->lod_sphere, packed.lod_sphere, sizeof out->lod_sphere);
    out->error = packed.error;
    out->child_page = packed.child_page;
    out->cone = packed.cone;
    out->id = packed.id;

    Widths widths = {.low = {(int32_t)packed.low_x, (int32_t)packed.low_y, (int32_t)packed.low_z},
                     .extent = {packed.extent_x, packed.extent_y, packed.extent_z}};
    const uint32_t *next = unpack_ranges(header + (packed.data & CLUSTER_DISTANCE_MASK),
                                         packed.counts >> CLUSTER_RANGES_SHIFT & 0xFF, out);
    next = unpack_normal_offsets((BitReader){.next = next}, out);
    next = unpack_uv_headers(next, &widths, out);
    next = unpack_triangles((BitReader){.next = next}, out);
    next = unpack_positions((BitReader){.next = next}, widths, out);
    if (out->flags & CLUSTER_HAS_DEFORMATION)
        next = deformation_unpack(next, out);
    next = unpack_attributes((BitReader){.next = next}, &widths, out);
    out->baked_colors = out->flags & CLUSTER_HAS_BAKED_COLORS ? next : NULL;
    if (out->flags & CLUSTER_HAS_FACE_IDS)
        memcpy(out->face_ids, next, out->triangle_count * sizeof *next);
    if (cluster_has_back_face_ids(out->flags))
        memcpy(out->back_face_ids, next + out->triangle_count, out->triangle_count * sizeof *next);
}

/* Mirrors a point of the map's inner diamond into its corners, or back. */
static void octahedral_fold(float *x, float *y) {
    float folded_x = (1 - fabsf(*y)) * (*x < 0 ? -1.0F : 1.0F);
    *y = (1 - fabsf(*x)) * (*y < 0 ? -1.0F : 1.0F);
    *x = folded_x;
}

void octahedral_encode(Vec3 direction, uint32_t bits, uint16_t out[2]) {
    float sum = fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z);
    bool usable = sum > 0 && isfinite(sum);
    float x = usable ? direction.x / sum : 0;
    float y = usable ? direction.y / sum : 0;
    if (usable && direction.z < 0)
        octahedral_fold(&x, &y);
    float half = (float)((1U << (bits - 1)) - 1);
    out[0] = (uint16_t)lrintf((x + 1) * half);
    out[1] = (uint16_t)lrintf((y + 1) * half);
}

Vec3 octahedral_decode(const uint16_t code[2], uint32_t bits) {
    float half = (float)((1U << (bits - 1)) - 1);
    Vec3 point = {(float)code[0] / half - 1, (float)code[1] / half - 1, 0};
    point.z = 1 - fabsf(point.x) - fabsf(point.y);
    if (point.z < 0)
        octahedral_fold(&point.x, &point.y);
    return vec3_normalize(point);
}
