/* A pass that records merged draws for one or more views. Threads record contiguous chunks of them, each through a
 * state cache. */
#ifndef SCREE_RENDER_DRAWLIST_RECORD_H
#define SCREE_RENDER_DRAWLIST_RECORD_H

#include "render/drawlist/draw_list.h"

#define USES_DRAWS(draws, v)                                                                                           \
    UNIFORM_VIEWS((v)->views), READS(BIND_INSTANCES, (v)->scene->instances),                                           \
        READS(BIND_MATERIALS, (v)->scene->materials), READS(BIND_DRAW_ROWS, (draws)->resource),                        \
        USES_TEXTURES((v)->scene->features.has_textures, (v)->scene->textures), USES_SHADER_INPUTS((v)->scene)

/* One view's draws in a pass. Camera i draws into layer i of the targets. */
typedef struct DrawSegment {
    Range draws;
    uint32_t view;
    ScreeRect viewport; /* of a shadow cascade */
} DrawSegment;

typedef struct DrawPass {
    uint32_t kind; /* a DrawPassKind */
    Draws *draws;
    const DrawSegment *segments; /* they last for the frame */
    uint32_t segment_count;
    uint32_t width, height;
    PassUse uses[PASS_MAX_USES];
    ScreeResource *colors[PROGRAM_MAX_TARGETS]; /* as many as its pipelines have; each becomes its new version */
    ScreeLoad color_load;
    ScreeResource *depth;    /* cleared if its pipelines write depth, and otherwise only read */
    ScreeResource arguments; /* of casters: a ScreeIndexedDraw for each merged draw */
} DrawPass;

void draw_pass_add(DrawList *list, PassBuilder *builder, const DrawPass *desc);

#endif
