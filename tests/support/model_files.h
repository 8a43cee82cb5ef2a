/* Small files in the scratch folder that use much of what each format has. They open without a warning. */
#ifndef SCREE_TESTS_MODEL_FILES_H
#define SCREE_TESTS_MODEL_FILES_H

#include "support/test.h"

/* A rigid triangle and a skinned, morphed and animated one, within 1 of the origin and facing +z, with a PNG, a JPEG
 * and a WebP texture, a light and a camera. */
TestPath write_sample_glb(void);

/* With materials in a library, whose maps must be merged, and found in another letter case. */
TestPath write_sample_obj(void);

TestPath write_sample_ply(void);
TestPath write_sample_stl(void);

/* Cooked hills from -1 to 1 in x and z, with several pages besides the root's. */
TestPath write_sample_scree(void);

#endif
