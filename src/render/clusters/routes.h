/* Chooses who rasterizes which clusters. */
#ifndef SCREE_RENDER_CLUSTERS_ROUTES_H
#define SCREE_RENDER_CLUSTERS_ROUTES_H

#include <scree/renderer.h>

typedef struct RasterRoutes {
    bool compute, hardware;
    bool mesh_shaders;      /* for the hardware's share */
    float hardware_from_px; /* a cluster's size on screen */
} RasterRoutes;

/* Fails if the device cannot take a route that is asked for by name. */
ScreeResult raster_routes_choose(const ScreeDeviceInfo *device, ScreeRaster raster, RasterRoutes *out);

#endif
