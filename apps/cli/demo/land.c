/* Procedural terrain. The mountains use the ridged multifractal of Musgrave, in Ebert et al., "Texturing & Modeling: A
 * Procedural Approach". */
#include "land.h"

#include "noise.h"

static double noise_on_map(double x, double z, double width, int octaves) {
    return noise_fbm((Vector){x / width, 0.37, z / width}, octaves);
}

double land_height(double x, double z) {
    /* The slope curves out into the valley ahead, and fans of fallen rock swell it. */
    double across = x - 125 * smoothstep(0, -480, z) + 420 * smoothstep(-440, -1000, z) + 9 * (cos(z / 31) - 1);
    double slope = 86 * (exp(-fmax(across, -60) / 170) - 1) + 0.72 * fmin(fmax(-60 - across, 0), 150);
    double far_shore = 50 * smoothstep(620, 1100, x) + 50 * smoothstep(-1300, -2000, z);
    double bumps = 7 * noise_on_map(x, z, 160, 4) * smoothstep(10, 250, hypot(x, z)) + 0.5 * noise_on_map(x, z, 12, 2);
    return slope + far_shore + bumps;
}

double land_scree(double x, double z) {
    return smoothstep(-66, -44, land_height(x, z) + 22 * noise_on_map(x / 2.5, z, 45, 3)) * smoothstep(600, 450, x) *
           smoothstep(-1000, -800, z);
}

static Vector grass_color(double x, double z) {
    return vector_mix((Vector){0.06, 0.1, 0.04}, (Vector){0.16, 0.17, 0.07},
                      smoothstep(-0.6, 0.8, noise_on_map(x, z, 70, 4)));
}

/* Cells grow with their distance from the origin, where the camera stands. */
static Vector ground_position(const void *shape, double u, double v) {
    (void)shape;
    double x = 30 * sinh(5.6 * u);
    double z = 30 * sinh(5.6 * v);
    return (Vector){x, land_height(x, z), z};
}

static Vector ground_color(const void *shape, Vector at, Vector normal) {
    (void)shape, (void)normal;
    /* Close to the camera, the ground shows only in the dark gaps between stones. Far away, its colour stands in for
     * the smallest stones. */
    Vector gravel = vector_scale((Vector){0.2, 0.18, 0.16}, 0.12 + 0.88 * smoothstep(15, 350, hypot(at.x, at.z)));
    Vector color = vector_mix(grass_color(at.x, at.z), gravel, land_scree(at.x, at.z));
    return vector_mix(color, (Vector){0.38, 0.35, 0.29},
                      smoothstep(LAND_LAKE_LEVEL + 1.5, LAND_LAKE_LEVEL + 0.3, at.y));
}

static Vector lake_position(const void *shape, double u, double v) {
    (void)shape;
    return (Vector){300 + 900 * u, LAND_LAKE_LEVEL, 2000 * v};
}

static Vector lake_color(const void *shape, Vector at, Vector normal) {
    (void)shape, (void)normal;
    double depth = at.y - land_height(at.x, at.z);
    return vector_mix((Vector){0.1, 0.3, 0.24}, (Vector){0.004, 0.085, 0.13},
                      smoothstep(0, 9, depth + 2 * noise_on_map(at.x, at.z / 2, 60, 2)));
}

/* A ridged multifractal: each octave of sharp crests is weighted by the one before, so detail gathers on high
 * ground. */
static double ridges(double x, double z) {
    double sum = 0;
    double height = 0.5;
    double weight = 1;
    for (int layer = 0; layer < 7; layer++) {
        double crest = 1 - fabs(noise((Vector){x, 4.4 + layer, z}));
        sum += height * weight * crest * crest;
        weight = fmin(1, 0.55 + 0.9 * weight * crest * crest);
        height *= 0.48;
        double turned = 1.66 * x + 1.24 * z;
        z = 1.66 * z - 1.24 * x;
        x = turned;
    }
    return sum;
}

static Vector mountain_position(const void *shape, double u, double v) {
    (void)shape;
    double cone = fmax(0, 1 - hypot(u, v));
    double bend = 0.06 * noise_on_map(u, v, 0.4, 2);
    double height = 0.3 * cone + 0.3 * pow(cone, 0.6) * ridges(2.6 * (u + bend), 2.6 * (v - bend));
    /* Noise that changes slowly with the distance from the summit makes gullies that run downhill. */
    Vector around = vector_scale((Vector){u + bend, 0.13 * cone, v - bend}, 13 / (1.15 - cone));
    return (Vector){u, height + 0.045 * sqrt(cone) * (1 - cone) * fabs(noise_fbm(around, 3)), v};
}

static Vector mountain_color(const void *shape, Vector at, Vector normal) {
    (void)shape;
    double patches = noise_on_map(at.x, at.z, 0.08, 4) + 0.5 * noise_on_map(at.x, at.z, 0.007, 1);
    double layers = noise_fbm((Vector){3 * at.x, 60 * at.y + 14 * at.x, 3 * at.z}, 3);
    Vector color = vector_scale((Vector){0.18, 0.19, 0.215}, 1 + 0.3 * layers + 0.2 * patches);
    color = vector_mix(color, (Vector){0.31, 0.31, 0.32}, smoothstep(0.72, 0.86, normal.y));
    Vector green = vector_mix((Vector){0.035, 0.07, 0.045}, (Vector){0.13, 0.16, 0.07},
                              smoothstep(0.07, 0.18, at.y + 0.05 * patches));
    color = vector_mix(color, green, smoothstep(0.21, 0.17, at.y + 0.06 * patches) * smoothstep(0.62, 0.72, normal.y));
    double snow = smoothstep(0.29, 0.305, at.y + 0.04 * patches + 0.42 * (normal.y - 0.74));
    return vector_mix(color, (Vector){0.86, 0.88, 0.93}, snow);
}

const Surface land_ground = {.cells = 224, .roughness = 1, .position = ground_position, .color = ground_color};
const Surface land_lake = {.cells = 128, .roughness = 0.6F, .position = lake_position, .color = lake_color};
const Surface land_mountain = {.cells = 512, .roughness = 1, .position = mountain_position, .color = mountain_color};
