/* For code above the RHI whose commands are right, but beyond what a validation layer can prove. */
#ifndef SCREE_RHI_VALIDATION_H
#define SCREE_RHI_VALIDATION_H

#include <scree/rhi.h>

/* Whether it was created with `validate`. */
bool device_validates(const ScreeDevice *device);

#endif
