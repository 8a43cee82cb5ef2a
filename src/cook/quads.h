/* A quad that is stored twice is often cut along one diagonal for its front, and along the other for its back. */
#ifndef SCREE_COOK_QUADS_H
#define SCREE_COOK_QUADS_H

#include "base/jobs.h"
#include "cook/body.h"

/* Cuts each later copy as the first is cut, so that their triangles are twins. A quad is two triangles in a row. */
ScreeResult quads_align(Jobs *jobs, Body *body);

#endif
