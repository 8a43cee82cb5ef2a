#ifndef SCREE_TESTS_STAND_INS_H
#define SCREE_TESTS_STAND_INS_H

#include <stdbool.h>

enum {
    STAND_IN_MARK = 0x5EED
};

/* Whether the caller's calls all reach the stand-ins of stand_ins.cmake. */
bool has_own_libraries(void);

#endif
