/* Keyframes, interpolated as glTF 2.0 says in its appendix C. */
#ifndef SCREE_SCENE_ANIMATION_H
#define SCREE_SCENE_ANIMATION_H

#include "asset/stage.h"

/* Writes `channel->width` numbers. A rotation may be of any length. */
void animation_sample(const StageChannel *channel, double seconds, double *out);

double animation_seconds(const StageAnimation *animation);

#endif
