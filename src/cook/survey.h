/* One pass over a body's chunks, which measures what must be the same for all its pieces. */
#ifndef SCREE_COOK_SURVEY_H
#define SCREE_COOK_SURVEY_H

#include "asset/description.h"
#include "cook/body.h"
#include "cook/progress.h"
#include "cook/spatial.h"

/* Sets the survey, and the used face states, of a body that has triangles. `centers` receives the box centres and the
 * face ids of that many triangles, spread evenly over the chunks. */
ScreeResult survey_body(Cook *cook, const AssetMaterial *materials, Body *body, SpatialPoint *centers,
                        uint32_t center_count);

#endif
