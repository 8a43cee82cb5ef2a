#include "cook/foliage/fit.h"

#include "cook/hash.h"

enum {
    SAMPLES_PER_FLAKE = 4,
    MIN_SAMPLES = 1000,
    WHOLE_SAMPLES = 4000, /* for a whole level, whose noise no other group evens out */
    OWN_ROUNDS = 2,       /* in which each flake is scaled to its own cell's visible area */
    FEW_FLAKES = 128,     /* so few do not even out the directions by chance */
    FEW_FLAKES_VIEW_ROUNDS = 6,
    MAX_TOTAL_ROUNDS = 4,
    TURN_ROUNDS = 24,
};

#define COVERAGE_TOLERANCE 0.004F
#define SPARSE_SHARE 0.9F  /* if this much of the flakes shows, one round fits them */
#define BELOW_WEIGHT 0.03F /* for colours and normals: far plants are seldom seen from below, where grass is darker */
#define BLACK_BRIGHTNESS 0.05F /* for its highlights */
#define TURN_RATE 2.0F
#define MIN_MODEL_SHARE 0.25F       /* of the visible area of the cell's most visible element */
#define MAX_STEP 2.0F               /* of a flake's area in one round */
#define MIN_RESPONSE 0.5F           /* of the visible area to a change of area, in a dense crown */
#define MAX_AREA_RADII 32.0F        /* of a compact flake, in squared radii of a cell */
#define EQUILATERAL_SIDE 1.5196714F /* at an area of 1 */
#define LENGTH_DEVIATIONS 4.9F      /* a flake's length over the standard deviation along it */

/* A flake as it was first shaped. Scaling its area widens a long flake, and does not lengthen it. */
typedef struct Shape {
    Vec3 offsets[3];
    Vec3 axis;
    float area, max_area;
    float length_power; /* its length grows with this power of its area */
    float wanted;       /* visible area, summed over the views */
    float weight;       /* of its normal */
    float shown;        /* its visible area over the wanted one */
} Shape;

typedef struct Fitter {
    const FitDesc *desc;
    FoliageViews views;
    float *weights;      /* per element, its visible area, summed over the views */
    float *look_weights; /* the same, mostly from above */
    Element *flakes;
    Shape *shapes;
    Visibility found;
    float wanted[FOLIAGE_VIEWS];
    float facing_debt[FOLIAGE_VIEWS]; /* projected area that the flakes so far lack */
    float (*kind_areas)[2];           /* wanted and found */
    uint32_t kind_count;
} Fitter;

/* An element's projected area, times the share of it that shows from above. Its visible area from above would favour
 * those that lie flat, and more so on each level. */
static float look_weight(const Fitter *fitter, const Element *element, const float visible[FOLIAGE_VIEWS]) {
    float projected = 0, from_above = 0, seen = 0;
    for (int view = 0; view < FOLIAGE_VIEWS; view++) {
        Vec3 toward_eye = fitter->views.toward_eye[view];
        float share = facing_share(element->normal, element->is_two_sided, toward_eye);
        float weight = CLAMP(2 * vec3_dot(toward_eye, fitter->desc->mesh->up), BELOW_WEIGHT, 1);
        projected += share;
        from_above += weight * share;
        seen += weight * visible[view];
    }
    return from_above > 0 ? projected * seen / from_above : 0;
}

/* Solid parts are left out: they hide the flakes as they hid the elements. */
static ScreeResult measure_source(Arena *arena, Fitter *fitter) {
    const FitDesc *desc = fitter->desc;
    uint32_t *numbers = NULL, count = 0;
    Element *gathered = NULL;
    Visibility source;
    TRY(ARENA_ALLOCATE(arena, numbers, desc->element_count));
    TRY(ARENA_ALLOCATE(arena, gathered, desc->element_count));
    TRY(ARENA_ALLOCATE(arena, fitter->weights, desc->element_count));
    TRY(ARENA_ALLOCATE(arena, fitter->look_weights, desc->element_count));
    TRY(visibility_create(arena, desc->element_count, &source));
    Box box = box_empty();
    float area = 0;
    for (const Cell *cell = desc->cells->items; cell < desc->cells->items + desc->cells->count; cell++) {
        area += cell->area;
        for (uint32_t e = cell->first; e != NO_INDEX; e = desc->cells->next[e]) {
            const Element *element = &desc->elements[e];
            numbers[count] = e;
            gathered[count++] = *element;
            for (int i = 0; i < 3; i++)
                box = box_with_point(box, vec3_add(element->center, element->offsets[i]));
        }
    }
    TRY(foliage_views_create(arena, box_grow(box, desc->radius), area,
                             MAX(SAMPLES_PER_FLAKE * desc->cells->count, desc->is_whole ? WHOLE_SAMPLES : MIN_SAMPLES),
                             desc->is_whole ? hash_mix(1) : hash_position(box.low), &fitter->views));
    visibility_measure(&fitter->views, gathered, count, &source);
    for (uint32_t i = 0; i < count; i++) {
        fitter->weights[numbers[i]] = views_sum(source.of_element[i]);
        fitter->look_weights[numbers[i]] = look_weight(fitter, &gathered[i], source.of_element[i]);
    }
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        fitter->wanted[view] = desc->growth * source.total[view];
    return SCREE_OK;
}

/* The element's projected area in each view, with a sum of 1. */
static void facing_of(const Fitter *fitter, const Element *element, float out[FOLIAGE_VIEWS]) {
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        out[view] = facing_share(element->normal, element->is_two_sided, fitter->views.toward_eye[view]);
    float scale = 1 / views_sum(out);
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        out[view] *= scale;
}

/* A bright element's normal decides more of the light that is reflected. */
static float normal_weight(const Fitter *fitter, uint32_t element) {
    Vec3 color = fitter->desc->elements[element].color;
    return fitter->look_weights[element] * (color.x + color.y + color.z + BLACK_BRIGHTNESS);
}

/* An average of normals would shade as a smooth surface does. So a flake takes one of its elements' normals, and error
 * diffusion chooses the one that keeps the distribution of all. */
static uint32_t choose_model(Fitter *fitter, const Cell *cell, float weight) {
    const uint32_t *next = fitter->desc->cells->next;
    float facing[FOLIAGE_VIEWS], *debt = fitter->facing_debt, heaviest = 0, least = INFINITY;
    for (uint32_t e = cell->first; e != NO_INDEX; e = next[e]) {
        heaviest = fmaxf(heaviest, normal_weight(fitter, e));
        facing_of(fitter, &fitter->desc->elements[e], facing);
        for (int view = 0; view < FOLIAGE_VIEWS; view++)
            debt[view] += normal_weight(fitter, e) * facing[view];
    }
    uint32_t model = cell->first;
    for (uint32_t e = cell->first; e != NO_INDEX; e = next[e]) {
        if (normal_weight(fitter, e) < MIN_MODEL_SHARE * heaviest)
            continue;
        facing_of(fitter, &fitter->desc->elements[e], facing);
        float cost = 0;
        for (int view = 0; view < FOLIAGE_VIEWS; view++)
            cost += (weight * facing[view] - 2 * debt[view]) * facing[view];
        model = cost < least ? e : model;
        least = fminf(least, cost);
    }
    facing_of(fitter, &fitter->desc->elements[model], facing);
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        debt[view] -= weight * facing[view];
    return model;
}

/* A material's factors multiply its flakes' colours, so only elements with the model's count. */
static void mix_colors(const Fitter *fitter, const Cell *cell, uint32_t model, Element *flake) {
    const FitDesc *desc = fitter->desc;
    Vec3 tint = {0}, color = {0};
    float total = 0;
    for (uint32_t e = cell->first; e != NO_INDEX; e = desc->cells->next[e]) {
        float weight = desc->keys[e] == desc->keys[model] ? fitter->look_weights[e] : 0;
        tint = vec3_add(tint, vec3_scale(desc->elements[e].tint, weight));
        color = vec3_add(color, vec3_scale(desc->elements[e].color, weight));
        total += weight;
    }
    if (total > 0) {
        flake->tint = vec3_scale(tint, 1 / total);
        flake->color = vec3_scale(color, 1 / total);
    }
}

/* The direction in a plane along which the variance is largest. `aspect` is the ratio of the standard deviations. */
static Vec3 axis_in_plane(Tensor covariance, Vec3 normal, float *aspect) {
    Vec3 u = vec3_perpendicular(normal), v = vec3_cross(normal, u);
    float uu = tensor_along(covariance, u), vv = tensor_along(covariance, v);
    float uv = vec3_dot(u, tensor_apply(covariance, v)), spread = hypotf(uu - vv, 2 * uv);
    float angle = atan2f(2 * uv, uu - vv) / 2, major = uu + vv + spread;
    *aspect = major > 0 ? sqrtf(major / fmaxf(uu + vv - spread, 1e-6F * major)) : 1;
    return vec3_add(vec3_scale(u, cosf(angle)), vec3_scale(v, sinf(angle)));
}

/* One edge runs along the cell's longest direction, and no further than its elements do unless the area needs it. */
static void shape_flake(const Fitter *fitter, const Cell *cell, float area, const Element *flake, Shape *shape) {
    const FitDesc *desc = fitter->desc;
    float aspect = 1, own_length = LENGTH_DEVIATIONS * sqrtf(tensor_elongation(cell->own));
    shape->axis = axis_in_plane(cell->covariance, flake->normal, &aspect);
    float low = 0, high = 0;
    for (uint32_t e = cell->first; e != NO_INDEX; e = desc->cells->next[e]) {
        for (int i = 0; i < 3; i++) {
            Vec3 corner = vec3_add(vec3_sub(desc->elements[e].center, cell->center), desc->elements[e].offsets[i]);
            low = fminf(low, vec3_dot(corner, shape->axis));
            high = fmaxf(high, vec3_dot(corner, shape->axis));
        }
    }
    float side = EQUILATERAL_SIDE * sqrtf(area);
    float length = fmaxf(side, fminf(high - low, fmaxf(side * sqrtf(aspect), own_length * 1.1F)));
    float behind = high > low ? CLAMP(-low / (high - low), 1.0F / 3, 2.0F / 3) : 0.5F, height = 2 * area / length;
    float xs[3] = {-behind, 1 - behind, 2 * behind - 1}, ys[3] = {-1.0F / 3, -1.0F / 3, 2.0F / 3};
    Vec3 across = vec3_cross(flake->normal, shape->axis);
    float turn = hash_position(cell->center) & 1 ? 1 : -1; /* by half a circle, or all would point one way */
    for (int i = 0; i < 3; i++)
        shape->offsets[turn > 0 || i == 2 ? i : 1 - i] =
            vec3_add(vec3_scale(shape->axis, xs[i] * length), vec3_scale(across, turn * ys[i] * height));
    shape->area = area;
    shape->length_power = side * side / (2 * length * length);
    shape->max_area = fmaxf(MAX_AREA_RADII * desc->radius, 2 * length) * desc->radius;
}

/* A cell of one element keeps its triangle, so that as little as possible changes between levels. */
static void keep_shape(const Element *element, float radius, Shape *shape) {
    float aspect = 1;
    memcpy(shape->offsets, element->offsets, sizeof shape->offsets);
    shape->axis = axis_in_plane(tensor_of_triangle(element->offsets), element->normal, &aspect);
    shape->area = element->area;
    shape->length_power = 1 / (2 * aspect);
    shape->max_area = fmaxf(MAX_AREA_RADII * radius * radius, MAX_STEP * element->area);
}

static void set_area(const Shape *shape, float area, Element *flake) {
    flake->area = CLAMP(area, shape->area / 64, shape->max_area);
    float scale = flake->area / shape->area, along = powf(scale, shape->length_power), across = scale / along;
    for (int i = 0; i < 3; i++)
        flake->offsets[i] =
            vec3_add(vec3_scale(shape->offsets[i], across),
                     vec3_scale(shape->axis, (along - across) * vec3_dot(shape->offsets[i], shape->axis)));
}

static int compare_by_area(const void *first, const void *second) {
    const Cell *a = first, *b = second;
    return a->area != b->area ? (a->area < b->area) - (a->area > b->area)
                              : (a->first > b->first) - (a->first < b->first);
}

static void start_flakes(Fitter *fitter, uint32_t *models) {
    const FitDesc *desc = fitter->desc;
    /* Small cells come last, and make up for the large ones' normals. */
    qsort(desc->cells->items, desc->cells->count, sizeof(Cell), compare_by_area);
    for (uint32_t i = 0; i < desc->cells->count; i++) {
        const Cell *cell = &desc->cells->items[i];
        Element *flake = &fitter->flakes[i];
        Shape *shape = &fitter->shapes[i];
        for (uint32_t e = cell->first; e != NO_INDEX; e = desc->cells->next[e]) {
            shape->wanted += fitter->weights[e];
            shape->weight += normal_weight(fitter, e);
        }
        shape->shown = 1;
        models[i] = choose_model(fitter, cell, shape->weight);
        *flake = desc->elements[models[i]];
        flake->center = cell->center;
        mix_colors(fitter, cell, models[i], flake);
        /* Elements hide each other, so the flake starts no larger than what an opaque cell would need. */
        float filled = 8 * tensor_trace(cell->covariance);
        if (cell->first == cell->last)
            keep_shape(flake, desc->radius, shape);
        else
            shape_flake(fitter, cell, fminf(cell->area, filled * (flake->is_two_sided ? 1.0F : 2.0F)), flake, shape);
        set_area(shape, shape->area, flake);
        fitter->kind_count = MAX(fitter->kind_count, cell->kind + 1);
    }
}

/* Turns a vector by a small angle. The length of `turn` is about that angle, and it points along the axis. */
static Vec3 turned(Vec3 vector, Vec3 turn) {
    Vec3 half = vec3_scale(turn, 0.5F), once = vec3_cross(half, vector);
    return vec3_add(vector, vec3_scale(vec3_add(once, vec3_cross(half, once)), 2 / (1 + vec3_dot(half, half))));
}

/* Adds an element's projected areas, which sum to `weight`. */
static void add_facing(const Fitter *fitter, const Element *element, float weight, float sums[FOLIAGE_VIEWS]) {
    float facing[FOLIAGE_VIEWS];
    facing_of(fitter, element, facing);
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        sums[view] += weight * facing[view];
}

/* A few flakes have too few normals to choose from. So gradient descent turns them until they have the reference's
 * distribution, which decides how much light they take and show. Long ones turn less, as their ends move further. */
static void turn_flakes(Fitter *fitter) {
    const float *wanted = fitter->desc->mesh->facing;
    uint32_t count = fitter->desc->cells->count;
    for (int round = 0; round < TURN_ROUNDS; round++) {
        float lack[FOLIAGE_VIEWS] = {0};
        for (uint32_t i = 0; i < count; i++)
            add_facing(fitter, &fitter->flakes[i], fitter->shapes[i].weight * fitter->shapes[i].shown, lack);
        float found_sum = views_sum(lack), wanted_sum = views_sum(wanted);
        if (!(found_sum > 0 && wanted_sum > 0))
            return;
        for (int view = 0; view < FOLIAGE_VIEWS; view++)
            lack[view] = wanted[view] / wanted_sum - lack[view] / found_sum;
        for (uint32_t i = 0; i < count; i++) {
            Element *flake = &fitter->flakes[i];
            Shape *shape = &fitter->shapes[i];
            Vec3 pull = {0};
            for (int view = 0; view < FOLIAGE_VIEWS; view++) {
                Vec3 toward_eye = fitter->views.toward_eye[view];
                float side = vec3_dot(flake->normal, toward_eye) > 0 ? 1.0F : flake->is_two_sided ? -1.0F : 0.0F;
                pull = vec3_add(pull, vec3_scale(toward_eye, side * lack[view]));
            }
            Vec3 turn = vec3_scale(vec3_cross(flake->normal, pull), TURN_RATE * shape->length_power);
            flake->normal = turned(flake->normal, turn);
            shape->axis = turned(shape->axis, turn);
            for (int corner = 0; corner < 3; corner++)
                shape->offsets[corner] = turned(shape->offsets[corner], turn);
            set_area(shape, flake->area, flake);
        }
    }
}

static void follow_reference(Fitter *fitter) {
    const FitDesc *desc = fitter->desc;
    FoliageMesh *mesh = desc->mesh;
    if (!mesh->has_reference) {
        memcpy(mesh->coverage, fitter->wanted, sizeof mesh->coverage);
        for (uint32_t e = 0; e < desc->element_count; e++)
            add_facing(fitter, &desc->elements[e], normal_weight(fitter, e), mesh->facing);
        mesh->has_reference = true;
    }
    memcpy(fitter->wanted, mesh->coverage, sizeof fitter->wanted);
    turn_flakes(fitter);
}

static void measure_flakes(Fitter *fitter) {
    visibility_measure(&fitter->views, fitter->flakes, fitter->desc->cells->count, &fitter->found);
}

static float ratio_of(float wanted, float found) {
    return wanted > 0 && found > 0 ? wanted / found : 1;
}

static float total_ratio(const Fitter *fitter) {
    return ratio_of(views_sum(fitter->wanted), views_sum(fitter->found.total));
}

/* What overlaps shows less than it grows. */
static float total_step(const Fitter *fitter) {
    return powf(total_ratio(fitter), 1 / fmaxf(fitter->found.share, MIN_RESPONSE));
}

static void scale_flake(Fitter *fitter, uint32_t flake, float factor) {
    set_area(&fitter->shapes[flake], fitter->flakes[flake].area * CLAMP(factor, 1 / MAX_STEP, MAX_STEP),
             &fitter->flakes[flake]);
}

/* Fills in the areas by kind, and returns the ratio of all wanted areas to all found. */
static float sum_kinds(Fitter *fitter) {
    const Cells *cells = fitter->desc->cells;
    float wanted = 0, found = 0;
    memset(fitter->kind_areas, 0, fitter->kind_count * sizeof *fitter->kind_areas);
    for (uint32_t i = 0; i < cells->count; i++) {
        float own = views_sum(fitter->found.of_element[i]);
        fitter->kind_areas[cells->items[i].kind][0] += fitter->shapes[i].wanted;
        fitter->kind_areas[cells->items[i].kind][1] += own;
        wanted += fitter->shapes[i].wanted;
        found += own;
    }
    return ratio_of(wanted, found);
}

static void match_cells(Fitter *fitter) {
    float step = total_step(fitter) / sum_kinds(fitter);
    for (uint32_t i = 0; i < fitter->desc->cells->count; i++)
        scale_flake(fitter, i, step * ratio_of(fitter->shapes[i].wanted, views_sum(fitter->found.of_element[i])));
}

/* Each flake grows as the views that see it lack coverage, and as its kind lacks its share. This is the multiplicative
 * update of Richardson ("Bayesian-Based Iterative Method of Image Restoration", 1972); a `power` of 0 leaves out the
 * views. */
static void match_views(Fitter *fitter, float power) {
    const Cells *cells = fitter->desc->cells;
    float step = total_step(fitter) / sum_kinds(fitter), ratios[FOLIAGE_VIEWS];
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        ratios[view] = ratio_of(fitter->wanted[view], fitter->found.total[view]) / total_ratio(fitter);
    for (uint32_t i = 0; i < cells->count; i++) {
        const float *seen = fitter->found.of_element[i], *kind = fitter->kind_areas[cells->items[i].kind];
        float wanted = 0;
        for (int view = 0; view < FOLIAGE_VIEWS; view++)
            wanted += seen[view] * ratios[view];
        scale_flake(fitter, i, step * ratio_of(kind[0], kind[1]) * powf(ratio_of(wanted, views_sum(seen)), power));
    }
}

/* Matching the views gives flakes other shares than their cells had, which the normals must make up for. */
static void turn_again(Fitter *fitter) {
    for (uint32_t i = 0; i < fitter->desc->cells->count; i++) {
        Shape *shape = &fitter->shapes[i];
        shape->shown = ratio_of(views_sum(fitter->found.of_element[i]), shape->wanted);
    }
    turn_flakes(fitter);
}

static void fit_areas(Fitter *fitter) {
    uint32_t count = fitter->desc->cells->count;
    for (int round = 0; round < OWN_ROUNDS; round++) {
        measure_flakes(fitter);
        match_cells(fitter);
        if (fitter->found.share > SPARSE_SHARE && !fitter->desc->is_whole)
            return;
    }
    for (int round = 0; fitter->desc->is_whole && count <= FEW_FLAKES && round < FEW_FLAKES_VIEW_ROUNDS; round++) {
        measure_flakes(fitter);
        if (round % 2 == 0)
            turn_again(fitter);
        match_views(fitter, 1);
    }
    for (int round = 0; round < MAX_TOTAL_ROUNDS; round++) {
        measure_flakes(fitter);
        bool is_close = fabsf(total_ratio(fitter) - 1) < COVERAGE_TOLERANCE;
        match_views(fitter, 0);
        if (is_close)
            break;
    }
}

ScreeResult flakes_fit(Arena *arena, const FitDesc *desc, FittedFlakes *out) {
    Fitter fitter = {.desc = desc};
    uint32_t count = desc->cells->count;
    TRY(ARENA_ALLOCATE(arena, fitter.flakes, count));
    TRY(ARENA_ALLOCATE(arena, fitter.shapes, count));
    TRY(ARENA_ALLOCATE(arena, out->models, count));
    TRY(visibility_create(arena, count, &fitter.found));
    TRY(measure_source(arena, &fitter));
    start_flakes(&fitter, out->models);
    if (desc->is_whole)
        follow_reference(&fitter);
    TRY(ARENA_ALLOCATE(arena, fitter.kind_areas, fitter.kind_count));
    fit_areas(&fitter);
    out->items = fitter.flakes;
    out->radius = desc->radius;
    return SCREE_OK;
}
