/* How far simplification moves a model's outline. */
#ifndef SCREE_TESTS_RENDER_OUTLINE_H
#define SCREE_TESTS_RENDER_OUTLINE_H

#include "fixture.h"

/* At an error of one pixel, the frame must draw fewer than half the triangles of full detail, and any pixel that it
 * gains or loses against the ray caster must lie within two pixels of the true outline. */
void assert_outline_holds(Fixture *fixture, ScreeFrameDesc frame);

#endif
