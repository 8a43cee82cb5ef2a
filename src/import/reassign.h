/* Splits materials into variants by what each triangle's corners hold, such as its UV tile or its colours' alpha. */
#ifndef SCREE_IMPORT_REASSIGN_H
#define SCREE_IMPORT_REASSIGN_H

#include "import/polygon_batch.h"

typedef struct MaterialRule MaterialRule;

typedef struct ReassignDesc {
    uint8_t *traits; /* by material; a heap block, which the call takes over */
    /* Gives any number that tells the variants of one material apart. Runs on any thread, and in every later pass. */
    ScreeResult (*classify)(PolygonBatch *batch, size_t triangle, uint8_t traits, uint32_t *variant);
    /* Gives the new material. Called once for each variant, in the order of their first triangles. */
    ScreeResult (*make)(void *user, uint32_t material, uint32_t variant, uint32_t *out);
    void *user;
} ReassignDesc;

/* Finds the variants in one pass, and adds a rule that later passes apply. */
ScreeResult polygons_reassign(Polygons *polygons, const ReassignDesc *desc);

ScreeResult material_rule_apply(const MaterialRule *rule, PolygonBatch *batch);
void material_rule_free(MaterialRule *rule);

#endif
