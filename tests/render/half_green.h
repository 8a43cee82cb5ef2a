/* half_green.glsl, which several tests share, as a shader with a mask has many builds. */
#ifndef SCREE_TESTS_RENDER_HALF_GREEN_H
#define SCREE_TESTS_RENDER_HALF_GREEN_H

#include <scree/scene.h>

extern const ScreeMaterialShader *const HALF_GREEN;

#endif
