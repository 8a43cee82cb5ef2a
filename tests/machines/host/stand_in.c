/* Somebody else's build of a common library, newer than Scree's: it has the function NEWER, which Scree's lacks, and
 * COMMON, which both have. Scree would fail if it called this one's. */
#include "stand_ins.h"

#pragma GCC visibility push(default)

int NEWER(void) {
    return STAND_IN_MARK;
}

int COMMON(void) {
    return STAND_IN_MARK;
}
