/* The demo's terrain, in metres: a slope that falls toward +x into a valley with a lake. The origin is on the slope. */
#ifndef SCREE_CLI_DEMO_LAND_H
#define SCREE_CLI_DEMO_LAND_H

#include "surface.h"

#define LAND_LAKE_LEVEL (-70.0)

double land_height(double x, double z);

/* 1 where loose rock covers the ground, and 0 on grass. */
double land_scree(double x, double z);

extern const Surface land_ground, land_lake;

/* A mountain of height about 0.5 whose foot fills the unit circle. */
extern const Surface land_mountain;

#endif
