#include "base/process.h"

#include <io.h>
#include <process.h>

uint32_t process_id(void) {
    return (uint32_t)_getpid();
}

void process_close_descriptor(int descriptor) {
    _close(descriptor);
}
