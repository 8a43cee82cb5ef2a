#include "target.h"

#include <stdio.h>
#include <stdlib.h>

bool was_accepted;

void report_fault(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: expected %s; the last error was \"%s\"\n", file, line, condition, scree_error_message());
    abort();
}

bool succeeded(ScreeResult result) {
    EXPECT(result != SCREE_ERROR_MEMORY);
    return result == SCREE_OK;
}
