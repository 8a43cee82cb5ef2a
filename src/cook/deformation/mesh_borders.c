#include "cook/deformation/mesh_borders.h"

/* In steps of the coarsest grid. */
enum {
    CELL_STEPS = 128,
    TOLERANCE_STEPS = 8,
};

static Vec3 cell_of(const MeshBorders *borders, DVec3 point, double offset) {
    DVec3 at = dvec3_scale(dvec3_sub(point, borders->origin), 1 / borders->cell_size);
    return dvec3_narrow((DVec3){floor(at.x + offset), floor(at.y + offset), floor(at.z + offset)});
}

/* Claims each cell within the tolerance of a vertex, and returns how many there are. Without a table it only counts. */
static size_t claim_cells(const MeshBorders *borders, const PlainMesh *mesh, uint32_t owner) {
    const double REACH = (double)TOLERANCE_STEPS / CELL_STEPS;
    size_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        DVec3 point = dvec3_add(mesh->origin, vec3_widen(mesh->positions[v]));
        Vec3 low = cell_of(borders, point, -REACH), high = cell_of(borders, point, REACH);
        uint32_t straddled = (low.x != high.x) | (low.y != high.y) << 1 | (low.z != high.z) << 2;
        for (uint32_t corner = 0; corner < 8; corner++) {
            Vec3 cell = {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z};
            count += !(corner & ~straddled);
            if (borders->cells.slots && !(corner & ~straddled))
                borders_claim(&borders->cells, cell, owner);
        }
    }
    return count;
}

ScreeResult mesh_borders_find(const Body *bodies, uint32_t count, MeshBorders *out) {
    uint32_t mesh_count = 0;
    for (const Body *body = bodies; body < bodies + count; body++) {
        if (!body->deformed)
            continue;
        mesh_count++;
        out->origin = body->deformed->plain.origin;
        out->cell_size = fmax(out->cell_size, CELL_STEPS * body->deformed->grid_step);
    }
    if (mesh_count < 2)
        return SCREE_OK;
    size_t cell_count = 0;
    for (uint32_t i = 0; i < count; i++)
        cell_count += bodies[i].deformed ? claim_cells(out, &bodies[i].deformed->plain, i) : 0;
    out->cells.slot_count = cell_count + cell_count / 2 + 1;
    TRY(ARENA_ALLOCATE(&out->arena, out->cells.slots, out->cells.slot_count));
    for (uint32_t i = 0; i < count; i++) {
        if (!bodies[i].deformed)
            continue;
        claim_cells(out, &bodies[i].deformed->plain, i);
        bodies[i].deformed->borders = out;
    }
    return SCREE_OK;
}

bool mesh_borders_contain(const DeformedMesh *mesh, Vec3 position) {
    DVec3 point = dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(position), mesh->grid_step));
    return mesh->borders && borders_are_shared(&mesh->borders->cells, cell_of(mesh->borders, point, 0));
}
