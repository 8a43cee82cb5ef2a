#include "asset/jpeg_errors.h"

#include <jerror.h>

_Noreturn void jpeg_errors_leave(struct jpeg_error_mgr *manager, ScreeResult result) {
    JpegErrors *errors = (JpegErrors *)manager;
    errors->result = result;
    longjmp(errors->exit, 1);
}

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    jpeg_errors_leave(jpeg->err, jpeg->err->msg_code == JERR_OUT_OF_MEMORY
                                     ? FAIL(SCREE_ERROR_MEMORY, "out of memory in libjpeg")
                                     : FAIL(SCREE_ERROR_FORMAT, "bad JPEG image: %s", message));
}

/* libjpeg warns of harmless oddities that cameras and editors leave. Only missing data is a failure. */
static void on_message(j_common_ptr jpeg, int level) {
    if (level < 0 && (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER))
        on_error(jpeg);
}

struct jpeg_error_mgr *jpeg_errors_init(JpegErrors *errors) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    return &errors->manager;
}
