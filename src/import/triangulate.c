#include "import/triangulate.h"

/* The budget of point-in-triangle tests. */
enum {
    STEPS_PER_FILE = 200000000,
    STEPS_PER_CORNER = 1000
};

static DVec3 edge(const Vec3 *positions, uint32_t from, uint32_t to) {
    Vec3 a = positions[from];
    Vec3 b = positions[to];
    return (DVec3){(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
}

static inline DVec3 triangle_normal(const Vec3 *positions, const uint32_t *corners) {
    return dvec3_cross(edge(positions, corners[0], corners[1]), edge(positions, corners[0], corners[2]));
}

/* Twice the signed area: positive if a, b, c are counter-clockwise. */
static double orient_2d(const RingCorner *a, const RingCorner *b, const RingCorner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const RingCorner *a, const RingCorner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Projects to 2D by dropping the normal's dominant axis, which keeps collinear corners exactly collinear. */
static void project_to_2d(RingCorner *ring, uint32_t count, const Vec3 *positions, const uint32_t *fan, DVec3 normal) {
    double along[3];
    dvec3_store(along, normal);
    int axis = fabs(along[0]) > fabs(along[1]) ? 0 : 1;
    axis = fabs(along[axis]) > fabs(along[2]) ? axis : 2;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = i < 2 ? fan[i] : fan[(size_t)(i - 2) * 3 + 2];
        double xyz[3] = {positions[vertex].x, positions[vertex].y, positions[vertex].z};
        ring[i] = (RingCorner){xyz[(axis + 1) % 3], copysign(1, along[axis]) * xyz[(axis + 2) % 3], vertex,
                               (i + count - 1) % count, (i + 1) % count};
    }
}

static bool is_ear(Triangulator *triangulator, uint32_t tip) {
    const RingCorner *ring = triangulator->ring.items;
    const RingCorner *b = &ring[tip];
    const RingCorner *a = &ring[b->previous];
    const RingCorner *c = &ring[b->next];
    triangulator->steps_taken++;
    if (coincide(a, b) || coincide(b, c) || coincide(c, a))
        return true;
    if (orient_2d(a, b, c) <= 0)
        return false;
    for (const RingCorner *other = &ring[c->next]; other != a; other = &ring[other->next]) {
        triangulator->steps_taken++;
        if (orient_2d(c, a, other) >= 0 && orient_2d(a, b, other) >= 0 && orient_2d(b, c, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c))
            return false;
    }
    return true;
}

static ScreeResult clip_ears(Triangulator *triangulator, uint32_t *indices, uint32_t corner_count) {
    RingCorner *ring = triangulator->ring.items;
    TriangulationBudget *budget = triangulator->budget;
    uint64_t step_limit = STEPS_PER_FILE + STEPS_PER_CORNER * budget->corner_count, steps_before = budget->steps_taken;
    triangulator->steps_taken = 0;
    uint32_t tip = 1;
    uint32_t misses = 0;
    for (uint32_t left = corner_count; left >= 3 && steps_before + triangulator->steps_taken <= step_limit;) {
        RingCorner corner = ring[tip];
        /* A self-intersecting outline may have no ear; after a full loop without one, any corner is clipped. */
        if (misses++ < left && !is_ear(triangulator, tip)) {
            tip = corner.next;
            continue;
        }
        *indices++ = ring[corner.previous].vertex;
        *indices++ = corner.vertex;
        *indices++ = ring[corner.next].vertex;
        ring[corner.previous].next = corner.next;
        ring[corner.next].previous = corner.previous;
        tip = ring[corner.next].next; /* skipping one avoids a fan of slivers */
        misses = 0;
        left--;
    }
    if ((budget->steps_taken += triangulator->steps_taken) > step_limit)
        return FAIL(SCREE_ERROR_LIMIT, "a concave face with %u corners is too intricate; export it as triangles",
                    corner_count);
    return SCREE_OK;
}

ScreeResult triangulate_fan(Triangulator *triangulator, const Vec3 *positions, uint32_t *indices,
                            uint32_t corner_count) {
    size_t index_count = (size_t)(corner_count - 2) * 3;
    if (corner_count == 4 &&
        dvec3_dot(triangle_normal(positions, indices), triangle_normal(positions, &indices[3])) > 0)
        return SCREE_OK; /* by far the commonest case */
    DVec3 normal = {0};
    for (size_t i = 0; i < index_count; i += 3)
        normal = dvec3_add(normal, triangle_normal(positions, &indices[i]));
    double size = dvec3_dot(normal, normal);
    if (size == 0 || !isfinite(size))
        return SCREE_OK;

    /* A fan whose triangles all face one way already covers the polygon. */
    size_t checked = 0;
    while (checked < index_count && dvec3_dot(triangle_normal(positions, &indices[checked]), normal) > 0)
        checked += 3;
    if (checked == index_count)
        return SCREE_OK;
    TRY(ARRAY_RESERVE(triangulator->ring, corner_count));
    project_to_2d(triangulator->ring.items, corner_count, positions, indices, normal);
    return clip_ears(triangulator, indices, corner_count);
}
