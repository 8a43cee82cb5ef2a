#include "asset/cluster_deformation.h"

#include "asset/check.h"

#include <float.h>

_Static_assert(sizeof(VertexSkin) == DEFORMATION_SKIN_WORDS * sizeof(uint32_t), "skins are packed as they are");

/* The joints that have a weight, ascending. */
typedef struct JointList {
    uint32_t count;
    uint16_t joints[CLUSTER_MAX_JOINTS];
} JointList;

/* Where the joint is in the list, or belongs. */
static uint32_t find_joint(const JointList *list, uint16_t joint) {
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (list->joints[middle] < joint)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void list_joints(const UnpackedCluster *cluster, JointList *list) {
    list->count = 0;
    for (uint32_t v = 0; cluster->is_skinned && v < cluster->vertex_count; v++) {
        const VertexSkin *skin = &cluster->skins[v];
        for (int i = 0; i < MESH_MAX_INFLUENCES && skin->weights[i]; i++) {
            uint32_t at = find_joint(list, skin->joints[i]);
            if (at < list->count && list->joints[at] == skin->joints[i])
                continue;
            memmove(list->joints + at + 1, list->joints + at, (list->count++ - at) * sizeof *list->joints);
            list->joints[at] = skin->joints[i];
        }
    }
}

static uint32_t vertex_words(const UnpackedCluster *cluster) {
    return (cluster->is_skinned ? DEFORMATION_SKIN_WORDS : 0) + cluster->is_morphed;
}

uint32_t deformation_words(const UnpackedCluster *cluster) {
    JointList list;
    list_joints(cluster, &list);
    return DEFORMATION_HEADER_WORDS + cluster->vertex_count * vertex_words(cluster) +
           list.count * DEFORMATION_JOINT_WORDS;
}

/* Each position in units of JOINT_BOX_ONE across the cluster's box. */
static void find_box_fractions(const UnpackedCluster *cluster, double fractions[CLUSTER_MAX_VERTICES][3]) {
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, high[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        dvec3_store(fractions[v], vec3_widen(cluster_position(cluster, v)));
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], fractions[v][axis]);
            high[axis] = MAX(high[axis], fractions[v][axis]);
        }
    }
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        for (int axis = 0; axis < 3; axis++)
            fractions[v][axis] = low[axis] < high[axis]
                                     ? (fractions[v][axis] - low[axis]) / (high[axis] - low[axis]) * JOINT_BOX_ONE
                                     : 0;
}

static uint32_t *pack_joints(const UnpackedCluster *cluster, const JointList *list, BitWriter writer) {
    double fractions[CLUSTER_MAX_VERTICES][3];
    uint8_t lows[CLUSTER_MAX_JOINTS][3], highs[CLUSTER_MAX_JOINTS][3] = {0};
    memset(lows, JOINT_BOX_ONE, sizeof lows);
    find_box_fractions(cluster, fractions);
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        for (int i = 0; i < MESH_MAX_INFLUENCES && cluster->skins[v].weights[i]; i++) {
            uint32_t at = find_joint(list, cluster->skins[v].joints[i]);
            for (int axis = 0; axis < 3; axis++) {
                lows[at][axis] = MIN(lows[at][axis], (uint8_t)fractions[v][axis]);
                highs[at][axis] = MAX(highs[at][axis], (uint8_t)ceil(fractions[v][axis]));
            }
        }
    }
    for (uint32_t at = 0; at < list->count; at++) {
        bits_put(&writer, list->joints[at], 16);
        for (int axis = 0; axis < 3; axis++)
            bits_put(&writer, lows[at][axis], 8);
        for (int axis = 0; axis < 3; axis++)
            bits_put(&writer, highs[at][axis], 8);
    }
    return writer.next;
}

uint32_t *deformation_pack(const UnpackedCluster *cluster, uint32_t *words) {
    JointList list;
    list_joints(cluster, &list);
    *words++ = list.count | (cluster->is_morphed ? DEFORMATION_MORPHED : 0);
    memcpy(words++, &cluster->morph_reach, sizeof *words);
    for (uint32_t v = 0; v < cluster->vertex_count; v++, words += vertex_words(cluster)) {
        if (cluster->is_skinned)
            memcpy(words, &cluster->skins[v], sizeof(VertexSkin));
        if (cluster->is_morphed)
            words[vertex_words(cluster) - 1] = cluster->morph_vertices[v];
    }
    return cluster->is_skinned ? pack_joints(cluster, &list, (BitWriter){.next = words}) : words;
}

const uint32_t *deformation_unpack(const uint32_t *words, UnpackedCluster *out) {
    uint32_t joint_count = words[0] & DEFORMATION_JOINT_COUNT_MASK;
    out->is_skinned = joint_count > 0;
    out->is_morphed = words[0] & DEFORMATION_MORPHED;
    memcpy(&out->morph_reach, &words[1], sizeof *words);
    words += DEFORMATION_HEADER_WORDS;
    for (uint32_t v = 0; v < out->vertex_count; v++, words += vertex_words(out)) {
        if (out->is_skinned)
            memcpy(&out->skins[v], words, sizeof(VertexSkin));
        if (out->is_morphed)
            out->morph_vertices[v] = words[vertex_words(out) - 1];
    }
    return words + (size_t)joint_count * DEFORMATION_JOINT_WORDS;
}

/* The number of a skin that a channel holds. The first weight has no channel: it is what the others leave. */
static size_t skin_offset(uint32_t channel) {
    return channel < CHANNEL_OF_WEIGHTS
               ? offsetof(VertexSkin, joints) + (channel - CHANNEL_OF_JOINTS) * sizeof(uint16_t)
               : offsetof(VertexSkin, weights) + (channel - CHANNEL_OF_WEIGHTS + 1) * sizeof(uint16_t);
}

void deformation_encode(PageEncoder *encoder, const UnpackedCluster *cluster, const Neighbours *neighbours) {
    uint32_t values[CLUSTER_MAX_VERTICES] = {0}, reach = 0;
    memcpy(&reach, &cluster->morph_reach, sizeof reach);
    bits_put(&encoder->bits, cluster->is_skinned, 1);
    bits_put(&encoder->bits, cluster->is_morphed, 1);
    number_encode(encoder, reach, &encoder->history.morph_reach);
    for (uint32_t index = CHANNEL_OF_JOINTS; cluster->is_skinned && index < CHANNEL_OF_MORPH_VERTICES; index++) {
        for (uint32_t v = 0; v < cluster->vertex_count; v++)
            memcpy(&values[v], (const uint8_t *)&cluster->skins[v] + skin_offset(index), sizeof(uint16_t));
        channel_encode(encoder, (Channel){index, cluster->vertex_count, neighbours, NULL}, values);
    }
    if (cluster->is_morphed)
        channel_encode(encoder, (Channel){CHANNEL_OF_MORPH_VERTICES, cluster->vertex_count, neighbours, NULL},
                       cluster->morph_vertices);
}

/* Sets the first weight. False if the skin breaks a rule of VertexSkin. */
static bool complete_skin(VertexSkin *skin) {
    uint32_t others = (uint32_t)skin->weights[1] + skin->weights[2] + skin->weights[3];
    skin->weights[0] = (uint16_t)(SKIN_WEIGHT_ONE - others);
    bool is_valid = others < SKIN_WEIGHT_ONE;
    for (int i = 1; i < MESH_MAX_INFLUENCES; i++)
        is_valid &=
            skin->weights[i] <= skin->weights[i - 1] && (skin->weights[i] || skin->joints[i] == skin->joints[0]);
    return is_valid;
}

static ScreeResult decode_skins(PageDecoder *decoder, UnpackedCluster *cluster, const Neighbours *neighbours) {
    for (uint32_t index = CHANNEL_OF_JOINTS; index < CHANNEL_OF_MORPH_VERTICES; index++) {
        uint32_t values[CLUSTER_MAX_VERTICES];
        bool fits = channel_decode(decoder, (Channel){index, cluster->vertex_count, neighbours, NULL}, values);
        for (uint32_t v = 0; fits && v < cluster->vertex_count; v++) {
            fits = values[v] <= UINT16_MAX;
            memcpy((uint8_t *)&cluster->skins[v] + skin_offset(index), &values[v], sizeof(uint16_t));
        }
        REQUIRE(fits, "channel %u of a cluster is out of range", index);
    }
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        REQUIRE(complete_skin(&cluster->skins[v]), "a cluster has impossible skin weights");
    return SCREE_OK;
}

ScreeResult deformation_decode(PageDecoder *decoder, UnpackedCluster *cluster, const Neighbours *neighbours) {
    cluster->is_skinned = decoder_take_bits(decoder, 1);
    cluster->is_morphed = decoder_take_bits(decoder, 1);
    uint32_t reach = number_decode(decoder, &decoder->history.morph_reach);
    memcpy(&cluster->morph_reach, &reach, sizeof reach);
    REQUIRE((cluster->is_skinned || cluster->is_morphed) && cluster->morph_reach >= 0 &&
                cluster->morph_reach <= ROOT_ERROR,
            "a cluster has an impossible deformation");
    if (cluster->is_skinned)
        TRY(decode_skins(decoder, cluster, neighbours));
    Channel channel = {CHANNEL_OF_MORPH_VERTICES, cluster->vertex_count, neighbours, NULL};
    REQUIRE(!cluster->is_morphed || channel_decode(decoder, channel, cluster->morph_vertices),
            "channel %u of a cluster is out of range", channel.index);
    return SCREE_OK;
}
