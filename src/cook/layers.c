/* Casts probes, which are short rays along the normal, through a sample of each body's triangles. A hit is recorded as
 * a contact in both bodies, so a large surface also knows of a small one that its own probes miss. */
#include "cook/layers.h"

enum {
    DENSE_PROBES = 1 << 13, /* a body of up to this many triangles has a probe in each */
    MAX_STRIDE = 64,
    PROBES_PER_BODY = 1 << 16,
    MAX_PROBED_PLACEMENTS = 64,
};

#define MAX_GAP_SHARE 0.05 /* of the body's size; with a larger error it is a few pixels wide */
#define PARALLEL_COSINE 0.95F
#define ALONGSIDE_GAPS 4.0
#define KEPT_GAP_SHARE 0.5F
#define NARROW_GAP_SHARE 0.02 /* of a triangle's size: a narrower gap needs no further probes */

typedef struct BodyContact {
    uint32_t body, order;
    Contact contact;
} BodyContact;

typedef struct Run {
    uint32_t body;
    Blob blob; /* contacts */
} Run;

/* One piece of a placement. */
typedef struct Block {
    uint32_t body, placement, piece;
    const PlainMesh *mesh;    /* while it is probed */
    const bool *is_leaf;      /* likewise; see ProbedPiece */
    Array(BodyContact) found; /* likewise */
    Array(Run) runs;
} Block;

typedef struct Survey {
    Cook *cook;
    Layers *layers;
    Array(Block) blocks;
    uint32_t *probe_counts; /* per body */
} Survey;

static const double MIDDLE[3] = {1.0 / 3, 1.0 / 3, 1.0 / 3};

static ProbeLine probe_through(const Prober *prober, const Block *block, uint32_t triangle) {
    const PlainMesh *mesh = block->mesh;
    DVec3 a = vec3_widen(mesh_corner(mesh, triangle, 0)), b = vec3_widen(mesh_corner(mesh, triangle, 1)),
          c = vec3_widen(mesh_corner(mesh, triangle, 2));
    Box box = bvh_bounds(&prober->bodies[block->body].bvh);
    return (ProbeLine){block->placement, dvec3_scale(dvec3_add(a, dvec3_add(b, c)), 1.0 / 3),
                       dvec3_normalize(mesh_triangle_normal(mesh, triangle)),
                       MAX_GAP_SHARE * dvec3_length(dvec3_sub(vec3_widen(box.high), vec3_widen(box.low)))};
}

/* The consecutive triangles that one probe represents. */
typedef struct Stride {
    Box box;
    uint32_t count;
} Stride;

static ScreeResult add_contacts(const Prober *prober, ProbeLine probe, Contact contact, const ProbeHit *hit,
                                Block *block) {
    const Placement *own = &prober->placements.items[probe.placement],
                    *other = &prober->placements.items[hit->placement];
    uint32_t order = (uint32_t)block->found.count;
    float gap = contact.extent.rank = fabsf(hit->height);
    Box around = contact.extent.box = box_grow(contact.extent.box, gap + box_diagonal(contact.extent.box) / 4);
    TRY(ARRAY_PUSH(block->found, (BodyContact){own->body, order, contact}));

    ScreeTransform across = transform_multiply(&other->from_world, &own->to_world);
    DBox there = transform_box(&across, (DBox){vec3_widen(around.low), vec3_widen(around.high)});
    Box box = box_union((Box){dvec3_narrow(there.min), dvec3_narrow(there.max)}, hit->box);
    DVec3 direction = transform_vector(&across, probe.direction);
    float scale = (float)dvec3_length(direction);
    contact = (Contact){{box, gap * scale},
                        contact.area * scale * scale,
                        dvec3_narrow(dvec3_normalize(direction)),
                        dvec3_narrow(transform_point(&across, probe.middle)),
                        hit->placement};
    return ARRAY_PUSH(block->found, (BodyContact){other->body, order + 1, contact});
}

/* Whether two surfaces keep their gap over a few times its width. This rejects leaves that only happen to be close. */
static bool runs_alongside(const Prober *prober, ProbeLine probe, const ProbeHit *layer) {
    static const double AROUND[][2] = {{1, 0}, {-0.5, 0.866}, {-0.5, -0.866}};
    DVec3 middle = probe.middle, axis = fabs(probe.direction.x) < 0.5 ? (DVec3){1, 0, 0} : (DVec3){0, 1, 0};
    float gap = fabsf(layer->height);
    DVec3 u = dvec3_scale(dvec3_normalize(dvec3_cross(probe.direction, axis)), ALONGSIDE_GAPS * gap);
    DVec3 v = dvec3_cross(probe.direction, u);
    probe.reach = ALONGSIDE_GAPS * gap;
    if (probe.reach < NARROW_GAP_SHARE * box_diagonal(layer->box))
        return true;
    for (size_t i = 0; i < COUNT_OF(AROUND); i++) {
        probe.middle = dvec3_add(middle, dvec3_add(dvec3_scale(u, AROUND[i][0]), dvec3_scale(v, AROUND[i][1])));
        ProbeHit hits[PROBE_MAX_HITS];
        const ProbeHit *end = hits + prober_cast(prober, probe, hits);
        bool is_kept = false;
        for (const ProbeHit *own = hits; own < end; own++)
            for (const ProbeHit *other = hits; other < end; other++)
                is_kept |= own->placement == probe.placement && own->cosine > 0 &&
                           other->placement == layer->placement && other->key == layer->key &&
                           other->cosine * layer->cosine > 0 &&
                           fabsf(other->height - own->height - layer->height) < KEPT_GAP_SHARE * gap;
        if (!is_kept)
            return false;
    }
    return true;
}

/* Records the nearest layer on each side of the triangle. */
static ScreeResult probe_triangle(const Prober *prober, uint32_t triangle, Stride stride, Block *block) {
    ProbeLine probe = probe_through(prober, block, triangle);
    Appearance appearance = prober_appearance(prober, &prober->bodies[block->body], block->mesh, triangle, MIDDLE);
    float area = (float)(stride.count * dvec3_length(mesh_triangle_normal(block->mesh, triangle)) / 2);
    Contact contact = {
        {stride.box, 0}, area, dvec3_narrow(probe.direction), dvec3_narrow(probe.middle), probe.placement};
    ProbeHit hits[PROBE_MAX_HITS];
    ProbeHit own = {.box = mesh_triangle_box(block->mesh, triangle),
                    .is_leaf = block->is_leaf && block->is_leaf[triangle]};
    const ProbeHit *nearest[2] = {0};
    for (const ProbeHit *c = hits, *end = c + prober_cast(prober, probe, hits); c < end; c++) {
        if (hits_meet_by_chance(&own, c))
            continue;
        const ProbeHit **side = &nearest[c->height > 0];
        if (fabsf(c->cosine) > PARALLEL_COSINE && appearances_differ(&appearance, &c->appearance) &&
            (!*side || fabsf(c->height) < fabsf((*side)->height)))
            *side = c;
    }
    for (int side = 0; side < 2; side++)
        if (nearest[side] && runs_alongside(prober, probe, nearest[side]))
            TRY(add_contacts(prober, probe, contact, nearest[side], block));
    return SCREE_OK;
}

/* Probes the first triangle of a stride, and the first that has another material or is far larger. */
static ScreeResult probe_stride(const Prober *prober, const uint32_t *triangles, uint32_t count, Block *block) {
    const PlainMesh *mesh = block->mesh;
    Box first = mesh_triangle_box(mesh, triangles[0]), around = first;
    uint32_t key = mesh_triangle_key(mesh, triangles[0]), odd = 0;
    for (uint32_t i = 1; i < count; i++) {
        Box box = mesh_triangle_box(mesh, triangles[i]);
        around = box_union(around, box);
        if (!odd && (mesh_triangle_key(mesh, triangles[i]) != key || box_diagonal(box) > 2 * box_diagonal(first)))
            odd = i;
    }
    TRY(probe_triangle(prober, triangles[0], (Stride){around, count}, block));
    return odd ? probe_triangle(prober, triangles[odd], (Stride){around, count}, block) : SCREE_OK;
}

static uint32_t stride_for(uint32_t triangle_count) {
    return MIN(1U << bit_width((triangle_count - 1) / DENSE_PROBES), MAX_STRIDE);
}

static int compare_found(const void *first, const void *second) {
    const BodyContact *a = first, *b = second;
    return a->body != b->body ? (a->body > b->body) - (a->body < b->body)
                              : (a->order > b->order) - (a->order < b->order);
}

static ScreeResult spill_runs(Spill *spill, Block *block, Contact *contacts) {
    const BodyContact *found = block->found.items;
    for (size_t next = 0; next < block->found.count;) {
        uint32_t body = found[next].body, count = 0;
        for (; next < block->found.count && found[next].body == body && count < CONTACT_SET_MAX; next++)
            contacts[count++] = found[next].contact;
        TRY(ARRAY_PUSH(block->runs, (Run){.body = body}));
        TRY(spill_put(spill, contacts, count * sizeof *contacts, &block->runs.items[block->runs.count - 1].blob));
    }
    return SCREE_OK;
}

static ScreeResult spill_found(Spill *spill, Block *block) {
    if (!block->found.count)
        return SCREE_OK;
    qsort(block->found.items, block->found.count, sizeof *block->found.items, compare_found);
    Contact *contacts = NULL;
    TRY(ALLOCATE(contacts, MIN(block->found.count, CONTACT_SET_MAX)));
    ScreeResult result = spill_runs(spill, block, contacts);
    free(contacts);
    return result;
}

static ScreeResult probe_block(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Survey *survey = user;
    const Prober *prober = &survey->layers->prober;
    Block *block = &survey->blocks.items[index];
    const ProbedPiece *piece = prober_acquire(prober, block->body, block->piece);
    if (!piece)
        return residents_check(prober->residents);
    block->mesh = &piece->mesh;
    block->is_leaf = piece->is_leaf;
    const Bvh *bvh = &piece->triangles;
    uint32_t stride = stride_for(prober->bodies[block->body].triangle_count);
    ScreeResult result = SCREE_OK;
    for (uint32_t first = 0; first < bvh->item_count && result == SCREE_OK; first += stride)
        result = probe_stride(prober, bvh->order + first, MIN(stride, bvh->item_count - first), block);
    prober_release(prober, block->body, block->piece);
    if (result == SCREE_OK)
        result = spill_found(survey->cook->scratch, block);
    free(block->found.items);
    TRY(result);
    TRY(residents_check(prober->residents));
    return cook_advance(survey->cook, 0);
}

static ScreeResult index_contacts(void *user, uint32_t body, uint32_t lane) {
    (void)lane;
    const Survey *survey = user;
    return contacts_index(survey->cook, &survey->layers->residents, &survey->layers->contacts[body]);
}

/* A body is probed in its first placement, and in further ones until its budget of probes is spent. */
static ScreeResult list_blocks(Survey *survey) {
    const Prober *prober = &survey->layers->prober;
    TRY(ALLOCATE(survey->probe_counts, prober->body_count));
    for (uint32_t i = 0; i < prober->placements.count; i++) {
        uint32_t body = prober->placements.items[i].body, count = prober->bodies[body].triangle_count;
        if (survey->probe_counts[body] >= PROBES_PER_BODY)
            continue;
        survey->probe_counts[body] += MAX(count / stride_for(count), PROBES_PER_BODY / MAX_PROBED_PLACEMENTS);
        for (uint32_t piece = 0; piece < prober->bodies[body].pieces.count; piece++)
            TRY(ARRAY_PUSH(survey->blocks, (Block){.body = body, .placement = i, .piece = piece}));
    }
    return SCREE_OK;
}

static ScreeResult find_contacts(Survey *survey) {
    Layers *layers = survey->layers;
    const Prober *prober = &layers->prober;
    TRY(list_blocks(survey));
    TRY(jobs_for(survey->cook->jobs, (uint32_t)survey->blocks.count, probe_block, survey));
    for (size_t b = 0; b < survey->blocks.count; b++) {
        const Block *block = &survey->blocks.items[b];
        if (block->runs.count && !layers->contacts)
            TRY(ALLOCATE(layers->contacts, prober->body_count));
        for (size_t i = 0; i < block->runs.count; i++) {
            Run *run = &block->runs.items[i];
            TRY(ARRAY_PUSH(layers->contacts[run->body].runs, run->blob));
            run->blob = (Blob){0};
        }
    }
    return jobs_for(survey->cook->jobs, layers->contacts ? prober->body_count : 0, index_contacts, survey);
}

ScreeResult layers_find(Cook *cook, uint64_t cache_bytes, const SceneDescription *description, const ScreeAsset *asset,
                        const Body *bodies, Layers *out) {
    if (!bodies_vary_in_appearance(bodies, asset->meshes.count, description->materials.items))
        return SCREE_OK;
    TRY(residents_create(cache_bytes, &out->residents));
    TRY(prober_build(cook, &out->residents, description, asset, bodies, &out->prober));
    Survey survey = {.cook = cook, .layers = out};
    ScreeResult result = find_contacts(&survey);
    for (size_t b = 0; b < survey.blocks.count; b++) {
        for (size_t i = 0; i < survey.blocks.items[b].runs.count; i++)
            spill_drop(cook->scratch, &survey.blocks.items[b].runs.items[i].blob);
        free(survey.blocks.items[b].runs.items);
    }
    free(survey.blocks.items);
    free(survey.probe_counts);
    if (!out->contacts)
        layers_free(out);
    return result;
}

void layers_free(Layers *layers) {
    residents_free(&layers->residents);
    for (uint32_t i = 0; layers->contacts && i < layers->prober.body_count; i++)
        contacts_free(layers->prober.cook->scratch, &layers->contacts[i]);
    free(layers->contacts);
    layers->contacts = NULL;
    prober_free(&layers->prober);
}
