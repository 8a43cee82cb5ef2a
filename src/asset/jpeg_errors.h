/* Turns libjpeg's errors into results. Call setjmp(errors->exit) before any libjpeg call; if that returns again, the
 * message is set and errors->result has the code. */
#ifndef SCREE_ASSET_JPEG_ERRORS_H
#define SCREE_ASSET_JPEG_ERRORS_H

#include "base/error.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it */

#include <jpeglib.h>

typedef struct JpegErrors {
    struct jpeg_error_mgr manager;
    jmp_buf exit;
    ScreeResult result;
} JpegErrors;

/* The value for a libjpeg object's `err`. */
struct jpeg_error_mgr *jpeg_errors_init(JpegErrors *errors);

/* Leaves libjpeg from one of its callbacks, once the message is set. */
_Noreturn void jpeg_errors_leave(struct jpeg_error_mgr *manager, ScreeResult result);

#endif
