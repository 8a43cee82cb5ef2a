/* Chooses between the compute (software) and hardware rasterizers, by device and by a cluster's size on screen. */
#ifndef SCREE_RENDER_CLUSTERS_RASTER_PATHS_H
#define SCREE_RENDER_CLUSTERS_RASTER_PATHS_H

#include <scree/renderer.h>

#include <math.h>

typedef struct RasterPaths {
    bool compute, hardware;
    bool mesh_shaders;      /* used by the hardware path */
    float hardware_from_px; /* clusters at least this large on screen take the hardware path */
} RasterPaths;

#define COMPUTE_RASTER_ONLY ((RasterPaths){.compute = true, .hardware_from_px = INFINITY})

/* Fails if the device cannot take a raster path that is asked for by name. */
ScreeResult raster_paths_choose(const ScreeDeviceInfo *device, ScreeRaster raster, RasterPaths *out);

#endif
