/* Encodes and decodes one cluster: its header fields, its material ranges, its connectivity, its deformation, its
 * channels, then its baked colours. */
#include "asset/check.h"
#include "asset/cluster_deformation.h"
#include "asset/coder.h"
#include "asset/face_id.h"

/* A flag of the stored form only: the corner orders are in channels of their own. Left in the top bits of the face ids,
 * they would make the differences of those large. */
#define STORED_CORNER_ORDERS 0x10U
#define UNKNOWN_FLAGS (CLUSTER_DISTANCE_MASK & ~(CLUSTER_LOW_FLAGS | STORED_CORNER_ORDERS))

_Static_assert(CLUSTER_MAX_TRIANGLES <= CLUSTER_MAX_VERTICES, "face ids are coded like a channel of the vertices");

enum {
    RUN_BITS = 7,
    MATERIAL_BITS = 24,
    GUIDE_BITS = 16, /* of a summed face normal, so that scaling it to the octahedral map fits 32 bits */
};

/* Where the fields are, in their stored order. Each has 32 bits, and floats are coded by their bits. */
static const size_t field_offsets[CODER_FIELDS] = {
    offsetof(UnpackedCluster, vertex_count),
    offsetof(UnpackedCluster, triangle_count),
    offsetof(UnpackedCluster, flags),
    offsetof(UnpackedCluster, normal_bits),
    offsetof(UnpackedCluster, uv_fraction_bits[0]),
    offsetof(UnpackedCluster, uv_fraction_bits[1]),
    offsetof(UnpackedCluster, lod_sphere[0]),
    offsetof(UnpackedCluster, lod_sphere[1]),
    offsetof(UnpackedCluster, lod_sphere[2]),
    offsetof(UnpackedCluster, lod_sphere[3]),
    offsetof(UnpackedCluster, error),
    offsetof(UnpackedCluster, child_page),
    offsetof(UnpackedCluster, cone),
    offsetof(UnpackedCluster, id),
};

/* Where a channel's values are in an UnpackedCluster. */
typedef struct Column {
    bool present;
    size_t offset, stride, item_bytes;
    uint32_t bits;  /* that a value may have */
    uint32_t shift; /* of those bits within the item */
} Column;

#define COLUMN(is_present, member, component, components, value_bits)                                                  \
    (Column){is_present,                                                                                               \
             offsetof(UnpackedCluster, member) + (component) * sizeof cluster->member[0] / (components),               \
             sizeof cluster->member[0],                                                                                \
             sizeof cluster->member[0] / (components),                                                                 \
             value_bits,                                                                                               \
             0}

static Column face_id_column(const UnpackedCluster *cluster, uint32_t flags, bool is_back) {
    uint32_t bits = flags & STORED_CORNER_ORDERS ? FACE_ORDER_SHIFT : 32;
    return is_back ? COLUMN(cluster_has_back_face_ids(flags), back_face_ids, 0, 1, bits)
                   : COLUMN(flags & CLUSTER_HAS_FACE_IDS, face_ids, 0, 1, bits);
}

/* `flags` are the stored ones. */
static Column find_column(const UnpackedCluster *cluster, uint32_t flags, uint32_t channel) {
    if (channel < CHANNEL_OF_NORMALS)
        return COLUMN(true, positions, channel, 3, flags & CLUSTER_HAS_FLOATS ? FLOAT_POSITION_BITS : POSITION_BITS);
    if (channel < CHANNEL_OF_TANGENTS)
        return COLUMN(true, normals, channel - CHANNEL_OF_NORMALS, 2, cluster->normal_bits);
    if (channel < CHANNEL_OF_SIGNS)
        return COLUMN(flags & CLUSTER_HAS_TANGENTS, tangents, channel - CHANNEL_OF_TANGENTS, 2, cluster->normal_bits);
    if (channel < CHANNEL_OF_UVS)
        return COLUMN(flags & CLUSTER_HAS_TANGENTS, negative_bitangents, 0, 1, 1);
    if (channel < CHANNEL_OF_UVS + 2)
        return COLUMN(flags & CLUSTER_HAS_UV0, uvs[0], channel - CHANNEL_OF_UVS, 2, 32);
    if (channel < CHANNEL_OF_COLORS)
        return COLUMN(flags & CLUSTER_HAS_UV1, uvs[1], channel - CHANNEL_OF_UVS - 2, 2, 32);
    if (channel < CHANNEL_OF_FACE_IDS)
        return COLUMN(flags & CLUSTER_HAS_COLORS, colors, channel - CHANNEL_OF_COLORS, 4, 8);
    if (channel < CHANNEL_OF_NORMAL_OFFSETS)
        return face_id_column(cluster, flags, channel == CHANNEL_OF_BACK_FACE_IDS);
    if (channel < CHANNEL_OF_CORNER_ORDERS)
        return COLUMN(flags & CLUSTER_HAS_NORMAL_OFFSETS, normal_offsets, channel - CHANNEL_OF_NORMAL_OFFSETS, 2, 8);
    Column ids = face_id_column(cluster, flags, channel > CHANNEL_OF_CORNER_ORDERS);
    ids.present = ids.present && (flags & STORED_CORNER_ORDERS);
    ids.bits = 32 - FACE_ORDER_SHIFT;
    ids.shift = FACE_ORDER_SHIFT;
    return ids;
}

static uint32_t stored_flags(const UnpackedCluster *cluster) {
    for (uint32_t t = 0; (cluster->flags & CLUSTER_HAS_FACE_IDS) && t < cluster->triangle_count; t++)
        if (face_is_reordered(cluster->face_ids[t]) ||
            (cluster_has_back_face_ids(cluster->flags) && face_is_reordered(cluster->back_face_ids[t])))
            return cluster->flags | STORED_CORNER_ORDERS;
    return cluster->flags;
}

/* Copies the low bytes of each item. The constant sizes let each copy become one move. */
static void copy_items(void *to, size_t to_stride, const void *from, size_t from_stride, size_t bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *target = (uint8_t *)to + i * to_stride;
        const uint8_t *source = (const uint8_t *)from + i * from_stride;
        if (bytes == sizeof(uint32_t))
            memcpy(target, source, sizeof(uint32_t));
        else if (bytes == sizeof(uint16_t))
            memcpy(target, source, sizeof(uint16_t));
        else
            *target = *source;
    }
}

/* The octahedral code of a direction, in integers so that every machine finds the same. */
static void guide_from_direction(const int64_t direction[3], uint32_t bits, uint32_t *x, uint32_t *y) {
    uint64_t size[3] = {(uint64_t)llabs(direction[0]), (uint64_t)llabs(direction[1]), (uint64_t)llabs(direction[2])};
    uint64_t sum = size[0] + size[1] + size[2];
    uint32_t width = 64 - (uint32_t)__builtin_clzll(sum | 1);
    uint32_t shift = MAX(width, GUIDE_BITS) - GUIDE_BITS;
    uint32_t divisor = (uint32_t)((sum | !sum) >> shift);
    uint32_t half = (1U << (bits - 1)) - 1;
    uint32_t u = ((uint32_t)(size[0] >> shift) * half + divisor / 2) / divisor;
    uint32_t v = ((uint32_t)(size[1] >> shift) * half + divisor / 2) / divisor;
    uint32_t fold = (direction[2] < 0) * (half - u - v); /* takes u to half - v, and v to half - u */
    *x = half + (u + fold) * (1 - 2U * (direction[0] < 0));
    *y = half + (v + fold) * (1 - 2U * (direction[1] < 0));
}

/* Predicts each normal as the sum of the cross products of the triangles around its vertex. */
static void guess_normals(const UnpackedCluster *cluster, uint32_t guides[2][CLUSTER_MAX_VERTICES]) {
    int64_t sums[CLUSTER_MAX_VERTICES][3] = {0};
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        const uint8_t *corners = cluster->corners[t];
        int64_t a[3];
        int64_t b[3];
        for (int axis = 0; axis < 3; axis++) {
            a[axis] = (int64_t)cluster->positions[corners[1]][axis] - cluster->positions[corners[0]][axis];
            b[axis] = (int64_t)cluster->positions[corners[2]][axis] - cluster->positions[corners[0]][axis];
        }
        int64_t cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                sums[corners[corner]][axis] += cross[axis];
    }
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        guide_from_direction(sums[v], cluster->normal_bits, &guides[0][v], &guides[1][v]);
}

typedef struct Predictions {
    Neighbours neighbours[NEIGHBOUR_SLOTS];
    uint32_t normals[2][CLUSTER_MAX_VERTICES];
} Predictions;

/* Called in the order of the channels, when all lower ones are known. */
static Channel begin_channel(const UnpackedCluster *cluster, uint32_t index, Predictions *predictions) {
    Channel channel = {.index = index, .count = cluster->vertex_count, .neighbours = predictions->neighbours};
    bool has_guide =
        index >= CHANNEL_OF_NORMALS && index < CHANNEL_OF_TANGENTS && !(cluster->flags & CLUSTER_HAS_FLOATS);
    if (has_guide && index == CHANNEL_OF_NORMALS)
        guess_normals(cluster, predictions->normals);
    if (has_guide)
        channel.guide = predictions->normals[index - CHANNEL_OF_NORMALS];
    if (index >= CHANNEL_OF_FACE_IDS) {
        neighbours_in_sequence(predictions->neighbours);
        channel.count = cluster->triangle_count;
    }
    return channel;
}

static void encode_ranges(PageEncoder *encoder, const UnpackedCluster *cluster) {
    for (uint32_t first = 0, end = 0; first < cluster->triangle_count; first = end) {
        FaceState face_state = cluster->face_states[first];
        while (end < cluster->triangle_count && face_state_equal(cluster->face_states[end], face_state))
            end++;
        number_encode(encoder, face_state.material, &encoder->history.material);
        bits_put(&encoder->bits, end - first - 1, RUN_BITS);
        if (!(cluster->flags & CLUSTER_HAS_FACE_STATES))
            continue;
        number_encode(encoder, face_state.back_material, &encoder->history.back_material);
        number_encode(encoder, face_state.member, &encoder->history.member);
        bits_put(&encoder->bits, face_state.sides, SIDES_BITS);
    }
}

void cluster_encode(PageEncoder *encoder, const UnpackedCluster *cluster) {
    uint32_t flags = stored_flags(cluster);
    for (int i = 0; i < CODER_FIELDS; i++) {
        uint32_t field = flags;
        if (field_offsets[i] != offsetof(UnpackedCluster, flags))
            memcpy(&field, (const uint8_t *)cluster + field_offsets[i], sizeof field);
        number_encode(encoder, field, &encoder->history.fields[i]);
    }
    encode_ranges(encoder, cluster);
    Predictions predictions;
    connectivity_encode(encoder, cluster, predictions.neighbours);
    if (flags & CLUSTER_HAS_DEFORMATION)
        deformation_encode(encoder, cluster, predictions.neighbours);
    for (uint32_t index = 0; index < CHANNEL_OF_JOINTS; index++) {
        Column column = find_column(cluster, flags, index);
        if (!column.present)
            continue;
        Channel channel = begin_channel(cluster, index, &predictions);
        uint32_t values[CLUSTER_MAX_VERTICES] = {0};
        copy_items(values, sizeof *values, (const uint8_t *)cluster + column.offset, column.stride, column.item_bytes,
                   channel.count);
        for (uint32_t i = 0; index >= CHANNEL_OF_FACE_IDS && i < channel.count; i++)
            values[i] = values[i] >> column.shift & UINT32_MAX >> (32 - column.bits);
        channel_encode(encoder, channel, values);
    }
    if (flags & CLUSTER_HAS_BAKED_COLORS)
        baked_encode(encoder, cluster);
}

static ScreeResult decode_fields(PageDecoder *decoder, UnpackedCluster *cluster) {
    for (int i = 0; i < CODER_FIELDS; i++) {
        uint32_t field = number_decode(decoder, &decoder->history.fields[i]);
        memcpy((uint8_t *)cluster + field_offsets[i], &field, sizeof field);
    }
    REQUIRE(cluster->vertex_count - 1 < CLUSTER_MAX_VERTICES && cluster->triangle_count - 1 < CLUSTER_MAX_TRIANGLES,
            "a cluster has %u vertices and %u triangles", cluster->vertex_count, cluster->triangle_count);
    REQUIRE(!(cluster->flags & UNKNOWN_FLAGS), "a cluster has unknown flags");
    REQUIRE(!(cluster->flags & CLUSTER_HAS_TWINS) || (cluster->flags & CLUSTER_HAS_FACE_STATES),
            "a cluster has twins without face states");
    REQUIRE(!(cluster->flags & CLUSTER_HAS_BAKED_COLORS) || !(cluster->flags & CLUSTER_HAS_FACE_IDS),
            "a cluster has both baked colours and face ids");
    REQUIRE(abs(cluster_exponent(cluster->flags)) <= CLUSTER_MAX_EXPONENT,
            "a cluster's positions have an impossible scale");
    REQUIRE(cluster->normal_bits >= 2 && cluster->normal_bits <= 15 && cluster->uv_fraction_bits[0] <= 31 &&
                cluster->uv_fraction_bits[1] <= 31,
            "a cluster's normals or UVs have an impossible precision");
    return SCREE_OK;
}

static ScreeResult decode_ranges(PageDecoder *decoder, UnpackedCluster *cluster) {
    for (uint32_t t = 0; t < cluster->triangle_count;) {
        FaceState face_state = {.material = number_decode(decoder, &decoder->history.material)};
        uint32_t end = t + 1 + decoder_take_bits(decoder, RUN_BITS);
        if (cluster->flags & CLUSTER_HAS_FACE_STATES) {
            face_state.back_material = number_decode(decoder, &decoder->history.back_material);
            face_state.member = number_decode(decoder, &decoder->history.member);
            face_state.sides = decoder_take_bits(decoder, SIDES_BITS);
        }
        REQUIRE(end <= cluster->triangle_count && !(face_state.material >> MATERIAL_BITS) &&
                    (face_state.sides != SIDES_TWINNED || (cluster->flags & CLUSTER_HAS_TWINS)),
                "a cluster has a bad material range");
        while (t < end)
            cluster->face_states[t++] = face_state;
    }
    return SCREE_OK;
}

static bool values_fit(Channel channel, Column column, const uint32_t *values) {
    if (channel.index >= CHANNEL_OF_UVS && channel.index < CHANNEL_OF_COLORS) {
        int32_t lowest = INT32_MAX;
        int32_t highest = INT32_MIN;
        for (uint32_t i = 0; i < channel.count; i++) {
            lowest = MIN(lowest, (int32_t)values[i]);
            highest = MAX(highest, (int32_t)values[i]);
        }
        return (int64_t)highest - lowest <= INT32_MAX;
    }
    uint32_t all = 0;
    for (uint32_t i = 0; i < channel.count; i++) /* positions are signed */
        all |= channel.index < CHANNEL_OF_NORMALS && (int32_t)values[i] < 0 ? 0 - values[i] : values[i];
    return bit_width(all) <= column.bits;
}

ScreeResult cluster_decode(PageDecoder *decoder, UnpackedCluster *cluster) {
    TRY(decode_fields(decoder, cluster));
    uint32_t flags = cluster->flags;
    cluster->flags &= ~STORED_CORNER_ORDERS;
    TRY(decode_ranges(decoder, cluster));
    Predictions predictions;
    REQUIRE(connectivity_decode(decoder, cluster, predictions.neighbours),
            "a triangle refers to a vertex or triangle that does not exist");
    if (flags & CLUSTER_HAS_DEFORMATION)
        TRY(deformation_decode(decoder, cluster, predictions.neighbours));
    for (uint32_t index = 0; index < CHANNEL_OF_JOINTS; index++) {
        Column column = find_column(cluster, flags, index);
        if (!column.present)
            continue;
        Channel channel = begin_channel(cluster, index, &predictions);
        uint32_t values[CLUSTER_MAX_VERTICES];
        REQUIRE(channel_decode(decoder, channel, values) && values_fit(channel, column, values),
                "channel %u of a cluster is out of range", index);
        const uint32_t *numbers = index > CHANNEL_OF_CORNER_ORDERS ? cluster->back_face_ids : cluster->face_ids;
        for (uint32_t i = 0; index >= CHANNEL_OF_CORNER_ORDERS && i < channel.count; i++)
            values[i] = values[i] << column.shift | numbers[i];
        copy_items((uint8_t *)cluster + column.offset, column.stride, values, sizeof *values, column.item_bytes,
                   channel.count);
    }
    return flags & CLUSTER_HAS_BAKED_COLORS ? baked_decode(decoder, cluster) : SCREE_OK;
}
