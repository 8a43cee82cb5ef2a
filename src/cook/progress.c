#include "cook/progress.h"

#include "base/maths.h"

static ScreeResult report(Cook *cook, double fraction) {
    if (cook->desc.progress.report && !cook->cancelled)
        cook->cancelled = !cook->desc.progress.report(cook->desc.progress.user, fraction);
    return cook->cancelled ? FAIL(SCREE_ERROR_CANCELLED, "cooking was cancelled") : SCREE_OK;
}

ScreeResult cook_advance(Cook *cook, uint64_t work) {
    lock_acquire(cook->lock);
    cook->work_done += work;
    ScreeResult result = report(cook, MIN((double)cook->work_done / (double)(cook->work_expected + 1), 0.99));
    lock_release(cook->lock);
    return result;
}

ScreeResult cook_complete(Cook *cook) {
    return report(cook, 1);
}
