#include "import/reassign.h"

#include "base/thread.h"
#include "import/names.h"

typedef struct VariantKey {
    uint32_t material, variant;
} VariantKey;

typedef struct Variant {
    VariantKey key;
    uint32_t first_triangle, new_material;
} Variant;

/* All zero is empty. */
typedef struct VariantSet {
    Names keys;
    Array(Variant) list; /* by key */
} VariantSet;

struct MaterialRule {
    ReassignDesc desc;
    VariantSet variants;
    Lock *lock;
};

static Text key_text(const VariantKey *key) {
    return (Text){(const char *)key, (const char *)(key + 1)};
}

static ScreeResult set_add(VariantSet *set, Variant variant) {
    uint32_t number = 0;
    TRY(names_add(&set->keys, key_text(&variant.key), &number));
    if (number >= set->list.count)
        return ARRAY_PUSH(set->list, variant);
    set->list.items[number].first_triangle = MIN(set->list.items[number].first_triangle, variant.first_triangle);
    return SCREE_OK;
}

static void set_free(VariantSet *set) {
    names_free(&set->keys);
    free(set->list.items);
}

/* Gives the batch's triangles their new materials or, if `found` is not NULL, adds their variants to that instead. */
static ScreeResult classify_batch(const MaterialRule *rule, PolygonBatch *batch, VariantSet *found) {
    MeshParts *parts = &batch->faces.parts, old = *parts;
    *parts = batch->spare_parts;
    batch->spare_parts = old;
    parts->count = 0;
    uint32_t first_triangle = batch->polygons->batches.items[batch->number].first_triangle, material = 0;
    for (const MeshPart *part = old.items; part < old.items + old.count; part++) {
        VariantKey key = {.material = part->material};
        for (uint32_t i = part->first_triangle; i < part->first_triangle + part->triangle_count; i++) {
            uint32_t previous = key.variant;
            TRY(rule->desc.classify(batch, i, rule->desc.traits[key.material], &key.variant));
            bool is_new = i == part->first_triangle || key.variant != previous;
            if (is_new && found) {
                TRY(set_add(found, (Variant){key, first_triangle + i, 0}));
            } else if (is_new) {
                uint32_t number = names_find(&rule->variants.keys, key_text(&key));
                if (number == NO_INDEX)
                    return FAIL(SCREE_ERROR_IO, "the file changed while it was read");
                material = rule->variants.list.items[number].new_material;
            }
            TRY(parts_extend(parts, i + 1, material));
        }
    }
    return SCREE_OK;
}

ScreeResult material_rule_apply(const MaterialRule *rule, PolygonBatch *batch) {
    return classify_batch(rule, batch, NULL);
}

static ScreeResult find_variants(void *user, PolygonBatch *batch) {
    MaterialRule *rule = user;
    VariantSet found = {0};
    ScreeResult result = classify_batch(rule, batch, &found);
    lock_acquire(rule->lock);
    for (size_t i = 0; i < found.list.count && result == SCREE_OK; i++)
        result = set_add(&rule->variants, found.list.items[i]);
    lock_release(rule->lock);
    set_free(&found);
    return result;
}

static int compare_first_triangles(const void *left, const void *right) {
    uint32_t a = ((const Variant *)left)->first_triangle, b = ((const Variant *)right)->first_triangle;
    return (a > b) - (a < b);
}

static ScreeResult make_materials(Polygons *polygons, MaterialRule *rule) {
    TRY(lock_create(&rule->lock));
    TRY(polygons_visit(polygons, PASS_EVERYTHING, find_variants, rule));
    VariantSet *set = &rule->variants;
    qsort(set->list.items, set->list.count, sizeof *set->list.items, compare_first_triangles);
    names_free(&set->keys);
    set->keys = (Names){0};
    polygons->survey.uses_material.count = 0;
    for (Variant *variant = set->list.items; variant < set->list.items + set->list.count; variant++) {
        uint32_t number = 0;
        TRY(names_add(&set->keys, key_text(&variant->key), &number));
        TRY(rule->desc.make(rule->desc.user, variant->key.material, variant->key.variant, &variant->new_material));
        TRY(face_survey_use_material(&polygons->survey, variant->new_material));
    }
    return SCREE_OK;
}

ScreeResult polygons_reassign(Polygons *polygons, const ReassignDesc *desc) {
    MaterialRule *rule = NULL;
    if (ALLOCATE(rule, 1) != SCREE_OK) {
        free(desc->traits);
        return SCREE_ERROR_MEMORY;
    }
    rule->desc = *desc;
    ScreeResult result = make_materials(polygons, rule);
    polygons->rules[polygons->rules[0] != NULL] = rule;
    return result;
}

void material_rule_free(MaterialRule *rule) {
    if (!rule)
        return;
    set_free(&rule->variants);
    lock_destroy(rule->lock);
    free(rule->desc.traits);
    free(rule);
}
