/* Adds up, out of core, the partial sums of face normals that batches of faces have for the vertices they share. */
#ifndef SCREE_IMPORT_NORMAL_SUMS_H
#define SCREE_IMPORT_NORMAL_SUMS_H

#include "import/reader.h"

enum {
    NORMAL_SUMS_MAX_GROUPS = 16 /* at one vertex; faces of further groups may come out flat there */
};

typedef struct NormalSum {
    uint32_t vertex, group; /* the group is not 0 */
    Vec3 sum;
    float weight;
} NormalSum;

typedef struct LinkedNormalSum {
    NormalSum sum;
    uint32_t next; /* at the same vertex; 0 for none */
} LinkedNormalSum;

typedef struct NormalSumsDesc {
    const ReadRequest *request;
    const Blob *blobs; /* in the scratch spill; each holds sums in ascending order of their vertices */
    size_t blob_count;
    uint32_t vertex_count, group_count; /* upper bounds */
} NormalSumsDesc;

/* Replaces each sum by the total for its vertex and group, one range of vertices at a time. Sums are added in the order
 * of the blobs, so rounding does not depend on the size of the ranges. */
ScreeResult normal_sums_total(const NormalSumsDesc *desc);

#endif
