/* Every corner of the intersection of two convex solids lies on an edge of one of them. Clipping each solid's edges
 * against the other's faces therefore finds all corners. */
#include "render/shadows/slice.h"

/* A box or a slice of a frustum. Bits 0, 1 and 2 of a corner's number choose its end along each direction. */
typedef struct Solid {
    DVec3 corners[8];
    DVec3 normals[6]; /* a point is inside where dot(normal, point) + offset >= 0 for all six */
    double offsets[6];
} Solid;

static Solid box_solid(DVec3 eye, DBox bounds) {
    DVec3 low = dvec3_sub(bounds.min, eye), high = dvec3_sub(bounds.max, eye);
    Solid solid = {.normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                   .offsets = {-low.x, -low.y, -low.z, high.x, high.y, high.z}};
    for (int i = 0; i < 8; i++)
        solid.corners[i] = (DVec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
    return solid;
}

static Solid slice_solid(const Lens *lens, double near_distance, double far_distance) {
    const double left = -lens->center_x / lens->focal_x, right = (lens->width - lens->center_x) / lens->focal_x;
    const double bottom = (lens->center_y - lens->height) / lens->focal_y, top = lens->center_y / lens->focal_y;
    Solid solid = {.normals = {lens->right, dvec3_scale(lens->right, -1), lens->up, dvec3_scale(lens->up, -1),
                               lens->forward, dvec3_scale(lens->forward, -1)},
                   .offsets = {-left, right, -bottom, top, -near_distance, far_distance}};
    for (int side = 0; side < 4 && !lens->is_orthographic; side++) {
        solid.normals[side] = dvec3_add(solid.normals[side], dvec3_scale(lens->forward, solid.offsets[side]));
        solid.offsets[side] = 0;
    }
    for (int i = 0; i < 8; i++) {
        double distance = i & 4 ? far_distance : near_distance, spread = lens->is_orthographic ? 1 : distance;
        DVec3 across =
            dvec3_add(dvec3_scale(lens->right, i & 1 ? right : left), dvec3_scale(lens->up, i & 2 ? top : bottom));
        solid.corners[i] = dvec3_add(dvec3_scale(across, spread), dvec3_scale(lens->forward, distance));
    }
    return solid;
}

/* A box around all that a distorting lens sees up to a distance. */
static Solid cone_solid(const Lens *lens, double far_distance) {
    double angle = lens->distortion.max_angle, across = far_distance * sin(fmin(angle, PI / 2));
    Lens box = *lens;
    box.is_orthographic = true;
    box.width = box.height = 2;
    box.center_x = box.center_y = 1;
    box.focal_x = box.focal_y = 1 / across;
    return slice_solid(&box, far_distance * fmin(cos(angle), 0), far_distance);
}

static DBox include_point(DBox extent, DVec3 point, const DVec3 axes[3]) {
    DVec3 along = {dvec3_dot(point, axes[0]), dvec3_dot(point, axes[1]), dvec3_dot(point, axes[2])};
    return dbox_union(extent, (DBox){along, along});
}

static DBox include_edge(DBox extent, DVec3 from, DVec3 to, const Solid *within, const DVec3 axes[3]) {
    double enter = 0, leave = 1;
    for (int face = 0; face < 6; face++) {
        double at_from = dvec3_dot(within->normals[face], from) + within->offsets[face];
        double at_to = dvec3_dot(within->normals[face], to) + within->offsets[face];
        if (at_from < 0 && at_to < 0)
            return extent;
        if (at_from < 0)
            enter = fmax(enter, at_from / (at_from - at_to));
        if (at_to < 0)
            leave = fmin(leave, at_from / (at_from - at_to));
    }
    if (enter > leave)
        return extent;
    DVec3 edge = dvec3_sub(to, from);
    extent = include_point(extent, dvec3_add(from, dvec3_scale(edge, enter)), axes);
    return include_point(extent, dvec3_add(from, dvec3_scale(edge, leave)), axes);
}

DBox slice_extent(const Lens *lens, double far_distance, DBox bounds, const DVec3 axes[3]) {
    Solid slice = lens_distorts(lens) ? cone_solid(lens, far_distance) : slice_solid(lens, 0, far_distance);
    Solid box = box_solid(lens->eye, bounds);
    DBox extent = dbox_empty();
    for (int from = 0; from < 8; from++) {
        for (int step = 1; step < 8; step *= 2) {
            if (from & step)
                continue;
            extent = include_edge(extent, slice.corners[from], slice.corners[from + step], &box, axes);
            extent = include_edge(extent, box.corners[from], box.corners[from + step], &slice, axes);
        }
    }
    return extent;
}

DBox bounds_extent(DVec3 eye, DBox bounds, const DVec3 axes[3]) {
    Solid box = box_solid(eye, bounds);
    DBox extent = dbox_empty();
    for (int i = 0; i < 8; i++)
        extent = include_point(extent, box.corners[i], axes);
    return extent;
}
