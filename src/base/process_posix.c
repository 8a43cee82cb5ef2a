#include "base/process.h"

#include <unistd.h>

uint32_t process_id(void) {
    return (uint32_t)getpid();
}

void process_close_descriptor(int descriptor) {
    close(descriptor);
}
