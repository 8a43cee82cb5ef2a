#include "half_green.h"

#include "half_green.shader.h"

const ScreeMaterialShader *const HALF_GREEN = &half_green;
