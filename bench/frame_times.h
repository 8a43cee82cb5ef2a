/* Times live frames at 1920x1080 and half a pixel of error, for the benchmarks that build a scene through the API. */
#ifndef SCREE_BENCH_FRAME_TIMES_H
#define SCREE_BENCH_FRAME_TIMES_H

#include <scree/scree.h>

typedef struct FrameBench {
    ScreeDevice *device;
    ScreeRenderer *renderer;
    ScreeCamera camera;
    double creep; /* how far the eye moves along x in each frame, so that none repeats */
    ScreeResult (*animate)(void *user, double seconds); /* called before each frame; may be NULL */
    void *user;
} FrameBench;

/* Prints the median frame without and with shadows, and after each the longer passes of one more frame. */
ScreeResult frame_times_print(const FrameBench *bench, const char *name);

#endif
