/* Everything that drawing a file takes, set up as the options say. */
#ifndef SCREE_CLI_STAGE_H
#define SCREE_CLI_STAGE_H

#include "demo/demo.h"
#include "options.h"

#include <scree/renderer.h>

typedef struct Stage {
    const char *name; /* of the file, for messages */
    ScreeDevice *device;
    ScreeAsset *asset; /* or */
    Demo demo;
    ScreeScene *scene;
    ScreeModel model;
    ScreeRenderer *renderer;
    ScreeFrameDesc frame;
    float background[3], sun_color[3];
} Stage;

/* Close the stage even if this fails. */
Status stage_open(const Options *options, Stage *stage);
void stage_close(Stage *stage);

/* Submits one live frame, and does not wait for it. */
Status stage_draw(Stage *stage, const ScreeFrameDesc *frame);

#endif
