/* A visible area is the exact projected area times the share of the triangle's pixels that are nearest. So it has no
 * noise where nothing overlaps, however few pixels there are. */
#include "cook/foliage/visibility.h"

#include <string.h>

enum {
    MIN_SIDE = 40,
    MAX_SIDE = 160,
    DRAWN = 0,
    SEEN = 1,
};

#define GOLDEN_ANGLE 2.3999632F

/* One pass draws a pair of opposite views. Elements are numbered from 1. */
typedef struct FoliagePixel {
    float depths[2];
    uint32_t elements[2];
} FoliagePixel;

typedef struct Image {
    Vec3 origin, right, up, toward_eye; /* the first two axes are in pixels per step */
    int width, height;
    uint32_t view;
} Image;

ScreeResult foliage_views_create(Arena *arena, Box box, float area, uint32_t samples, uint64_t seed,
                                 FoliageViews *out) {
    float size = box_diagonal(box);
    *out = (FoliageViews){.box = box, .pixel = CLAMP(sqrtf(area / (float)samples), size / MAX_SIDE, size / MIN_SIDE)};
    Vec3 pole = vec3_normalize(
        (Vec3){(float)(seed & 0xFF) - 127.5F, (float)(seed >> 8 & 0xFF) - 127.5F, (float)(seed >> 16 & 0xFF) - 127.5F});
    Vec3 u = vec3_perpendicular(pole), v = vec3_cross(pole, u);
    for (int view = 0; view < FOLIAGE_VIEWS; view += 2) { /* a Fibonacci lattice on a hemisphere */
        float height = (float)(view + 1) / FOLIAGE_VIEWS, radius = sqrtf(1 - height * height);
        float angle = GOLDEN_ANGLE * (float)view / 2;
        Vec3 around = vec3_add(vec3_scale(u, cosf(angle)), vec3_scale(v, sinf(angle)));
        out->toward_eye[view] = vec3_add(vec3_scale(pole, height), vec3_scale(around, radius));
        out->toward_eye[view + 1] = vec3_scale(out->toward_eye[view], -1);
    }
    out->pixels = arena_allocate_uncleared(arena, (size_t)MAX_SIDE * MAX_SIDE * sizeof *out->pixels);
    return out->pixels ? SCREE_OK : SCREE_ERROR_MEMORY;
}

ScreeResult visibility_create(Arena *arena, uint32_t count, Visibility *out) {
    TRY(ARENA_ALLOCATE(arena, out->of_element, count));
    return ARENA_ALLOCATE(arena, out->tallies, count + 1);
}

static int pixels_across(Box box, Vec3 axis) {
    Vec3 size = vec3_sub(box.high, box.low);
    return (int)fminf(fabsf(size.x * axis.x) + fabsf(size.y * axis.y) + fabsf(size.z * axis.z) + 1, MAX_SIDE);
}

static Image image_of(const FoliageViews *views, uint32_t view) {
    Image image = {.origin = box_center(views->box), .toward_eye = views->toward_eye[view], .view = view};
    image.right = vec3_scale(vec3_perpendicular(image.toward_eye), 1 / views->pixel);
    image.up = vec3_cross(image.toward_eye, image.right);
    image.width = pixels_across(views->box, image.right);
    image.height = pixels_across(views->box, image.up);
    return image;
}

static int first_pixel(float low, int size) {
    return (int)CLAMP(low + 1, 0, (float)size);
}

/* Pixels are at whole coordinates. An element that is hidden takes its pixel off its tally. */
static void draw(const Image *image, const Element *element, uint32_t number, FoliagePixel *pixels,
                 uint32_t (*tallies)[FOLIAGE_VIEWS][2]) {
    Vec3 p[3], center = vec3_sub(element->center, image->origin);
    for (int i = 0; i < 3; i++) {
        Vec3 corner = vec3_add(center, element->offsets[i]);
        p[i] = (Vec3){vec3_dot(corner, image->right) + (float)image->width / 2,
                      vec3_dot(corner, image->up) + (float)image->height / 2, vec3_dot(corner, image->toward_eye)};
    }
    int left = first_pixel(MIN(p[0].x, MIN(p[1].x, p[2].x)), image->width);
    int right = first_pixel(MAX(p[0].x, MAX(p[1].x, p[2].x)), image->width);
    int bottom = first_pixel(MIN(p[0].y, MIN(p[1].y, p[2].y)), image->height);
    int top = first_pixel(MAX(p[0].y, MAX(p[1].y, p[2].y)), image->height);
    Vec3 b = vec3_sub(p[1], p[0]), c = vec3_sub(p[2], p[0]);
    float area = b.x * c.y - b.y * c.x;
    if (left == right || area == 0)
        return;
    float inverse = 1 / area;
    uint32_t first_side = !element->is_two_sided && area < 0, last_side = element->is_two_sided || area < 0;
    for (int y = bottom; y < top; y++) {
        for (int x = left; x < right; x++) {
            float dx = (float)x - p[0].x, dy = (float)y - p[0].y;
            float u = (dx * c.y - dy * c.x) * inverse, v = (b.x * dy - b.y * dx) * inverse;
            if (!((u >= 0) & (v >= 0) & (u + v < 1)))
                continue;
            FoliagePixel *pixel = &pixels[y * image->width + x];
            for (uint32_t side = first_side; side <= last_side; side++) {
                float depth = (p[0].z + u * b.z + v * c.z) * (side ? -1.0F : 1.0F);
                tallies[number][image->view + side][DRAWN]++;
                if (pixel->elements[side] && depth <= pixel->depths[side])
                    continue;
                tallies[pixel->elements[side]][image->view + side][SEEN]--;
                tallies[number][image->view + side][SEEN]++;
                pixel->depths[side] = depth;
                pixel->elements[side] = number;
            }
        }
    }
}

/* Where there are few pixels, the estimate leans on the one given. */
static float seen_share(const uint32_t tally[2], float prior) {
    return ((float)tally[SEEN] + prior) / ((float)tally[DRAWN] + 1);
}

static float projected_area(const Element *element, Vec3 toward_eye) {
    return element->area * facing_share(element->normal, element->is_two_sided, toward_eye);
}

/* Returns the share that shows in all views together. */
static float sum_up(const FoliageViews *views, const Element *elements, uint32_t count, const Visibility *visibility,
                    float sums[FOLIAGE_VIEWS]) {
    uint32_t tallies[FOLIAGE_VIEWS][2] = {0};
    memset(sums, 0, FOLIAGE_VIEWS * sizeof *sums);
    for (uint32_t i = 0; i < count; i++) {
        for (int view = 0; view < FOLIAGE_VIEWS; view++) {
            tallies[view][DRAWN] += visibility->tallies[i + 1][view][DRAWN];
            tallies[view][SEEN] += visibility->tallies[i + 1][view][SEEN];
            sums[view] += projected_area(&elements[i], views->toward_eye[view]);
        }
    }
    float projected = views_sum(sums);
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        sums[view] *= seen_share(tallies[view], 1);
    return projected > 0 ? views_sum(sums) / projected : 1;
}

void visibility_measure(const FoliageViews *views, const Element *elements, uint32_t count, Visibility *out) {
    memset(out->tallies, 0, (count + 1) * sizeof *out->tallies);
    for (uint32_t view = 0; view < FOLIAGE_VIEWS; view += 2) {
        Image image = image_of(views, view);
        memset(views->pixels, 0, (size_t)image.width * (size_t)image.height * sizeof *views->pixels);
        for (uint32_t i = 0; i < count; i++)
            draw(&image, &elements[i], i + 1, views->pixels, out->tallies);
    }
    out->share = sum_up(views, elements, count, out, out->total);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t (*tallies)[2] = out->tallies[i + 1], total[2] = {0};
        for (int view = 0; view < FOLIAGE_VIEWS; view++) {
            total[DRAWN] += tallies[view][DRAWN];
            total[SEEN] += tallies[view][SEEN];
        }
        float prior = seen_share(total, out->share);
        for (int view = 0; view < FOLIAGE_VIEWS; view++)
            out->of_element[i][view] =
                projected_area(&elements[i], views->toward_eye[view]) * seen_share(tallies[view], prior);
    }
}
