#include "support/reference.h"

#include "support/albedo.h"
#include "support/posing.h"

/* Depths that differ by less than this share are equal but for rounding. */
#define COINCIDENT 1e-10

/* Where a triangle of the BVH came from. Faces are numbered by instance, then by triangle. */
typedef struct Face {
    uint32_t mesh, triangle, material;
    bool is_mirrored; /* its instance reverses the winding */
} Face;

struct Reference {
    const Source *source;
    ReferenceInfo info;
    Face *faces;
    RayTree *tree;
    Albedo *albedo;
};

static const ScreeMaterialDesc *factors_of(const Reference *reference, uint32_t material) {
    return &reference->source->description.materials.items[material].factors;
}

static void add_instance(Reference *reference, const Posing *posing, const AssetInstance *instance,
                         RayTriangle *triangles) {
    const PlainMesh *mesh = &reference->source->meshes.items[instance->mesh];
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (factors_of(reference, part->material)->alpha_mode == SCREE_ALPHA_BLEND)
            reference->info.blended_triangles += part->triangle_count;
        for (uint32_t i = part->first_triangle; i < part->first_triangle + part->triangle_count; i++) {
            uint32_t number = triangles[reference->info.triangles].number = reference->info.triangles;
            reference->info.triangles++;
            reference->faces[number] = (Face){instance->mesh, i, part->material};
            for (int corner = 0; corner < 3; corner++)
                triangles[number].corners[corner] =
                    posing_vertex(posing, instance, mesh, mesh->indices[3 * (size_t)i + corner],
                                  &reference->faces[number].is_mirrored);
        }
    }
}

static ScreeResult build(Reference *reference, const Posing *posing) {
    const Source *source = reference->source;
    const SceneDescription *description = &source->description;
    size_t count = 0;
    for (size_t i = 0; i < description->instances.count; i++)
        count += source->meshes.items[description->instances.items[i].mesh].triangle_count;
    if (count > INT32_MAX)
        return FAIL(SCREE_ERROR_LIMIT, "%zu triangles are too many for the ray caster", count);
    TRY(albedo_create(description, &reference->albedo));
    TRY(ALLOCATE(reference->faces, count));
    RayTriangle *triangles = NULL;
    TRY(ALLOCATE(triangles, count));
    for (size_t i = 0; i < description->instances.count; i++)
        add_instance(reference, posing, &description->instances.items[i], triangles);
    TRY(ray_tree_create(triangles, reference->info.triangles, &reference->tree));
    reference->info.bounds = ray_tree_bounds(reference->tree);
    return SCREE_OK;
}

ScreeResult reference_create(const Source *source, Reference **out) {
    return reference_create_posed(source, NULL, 0, out);
}

ScreeResult reference_create_posed(const Source *source, const AssetAnimation *animation, double seconds,
                                   Reference **out) {
    TRY(ALLOCATE(*out, 1));
    (*out)->source = source;
    Posing posing;
    ScreeResult result = posing_create(&source->description, animation, seconds, &posing);
    if (result == SCREE_OK)
        result = build(*out, &posing);
    posing_free(&posing);
    if (result != SCREE_OK) {
        reference_destroy(*out);
        *out = NULL;
    }
    return result;
}

void reference_destroy(Reference *reference) {
    if (!reference)
        return;
    albedo_destroy(reference->albedo);
    ray_tree_destroy(reference->tree);
    free(reference->faces);
    free(reference);
}

ReferenceInfo reference_info(const Reference *reference) {
    return reference->info;
}

static void color_at(const Reference *reference, const RayCrossing *crossing, double rgba[4]) {
    const Face *face = &reference->faces[crossing->number];
    const double *weights = crossing->weights;
    SurfacePoint point = {&reference->source->meshes.items[face->mesh],
                          face->triangle,
                          face->material,
                          {weights[0], weights[1], weights[2]}};
    albedo_at(reference->albedo, &point, rgba);
}

static bool wins_over(const RayCrossing *a, const RayCrossing *b) {
    if (fabs(a->depth - b->depth) > COINCIDENT * a->depth)
        return a->depth < b->depth;
    return a->is_front != b->is_front ? a->is_front : a->number < b->number;
}

typedef struct Search {
    const Reference *reference;
    RayCrossing best; /* at HUGE_VAL until there is one */
} Search;

static double keep_best(void *user, const RayCrossing *found) {
    Search *search = user;
    const Face *face = &search->reference->faces[found->number];
    const ScreeMaterialDesc *material = factors_of(search->reference, face->material);
    RayCrossing crossing = *found;
    crossing.is_front = found->is_front != face->is_mirrored;
    if (!(crossing.is_front || material->two_sided) || !wins_over(&crossing, &search->best))
        return HUGE_VAL;
    if (material->alpha_mode == SCREE_ALPHA_MASK) {
        double rgba[4];
        color_at(search->reference, &crossing, rgba);
        if (rgba[3] < material->alpha_cutoff)
            return HUGE_VAL;
    }
    search->best = crossing;
    return crossing.depth * (1 + COINCIDENT);
}

ReferenceHit reference_cast(const Reference *reference, Ray ray) {
    Search search = {reference, {.depth = HUGE_VAL}};
    ray_tree_trace(reference->tree, ray, keep_best, &search);
    if (search.best.depth == HUGE_VAL)
        return (ReferenceHit){0};
    double rgba[4];
    color_at(reference, &search.best, rgba);
    ScreeAlphaMode mode = factors_of(reference, reference->faces[search.best.number].material)->alpha_mode;
    return (ReferenceHit){search.best.depth, {rgba[0], rgba[1], rgba[2]}, mode == SCREE_ALPHA_BLEND};
}
