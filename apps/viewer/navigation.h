/* Moving a camera. Its target is the centre of attention: what it orbits and zooms to when the cursor is on nothing. */
#ifndef SCREE_VIEWER_NAVIGATION_H
#define SCREE_VIEWER_NAVIGATION_H

#include "../cli/vector.h"

#include <scree/content.h>

/* A place in a picture, in pixels right and down from its centre, and that picture's height. */
typedef struct Spot {
    double x, y, height;
} Spot;

double navigation_target_depth(const ScreeCamera *camera);
/* The distance of a point along the view axis. */
double navigation_depth_of(const ScreeCamera *camera, Vector point);
/* What is seen at `spot`, if it lies at that depth. */
Vector navigation_point(const ScreeCamera *camera, Spot spot, double depth);
/* The camera of a picture of one pixel, which is the one at `spot`. */
ScreeCamera navigation_one_pixel(const ScreeCamera *camera, Spot spot);

/* Turns the view right and down, in radians, about `pivot`. The horizon ends up level with `up`. */
void navigation_turn(ScreeCamera *camera, Vector up, Vector pivot, double right, double down);
/* Slides the camera, so that `point` is seen at `spot`. */
void navigation_pan(ScreeCamera *camera, Vector point, Spot spot);
/* Magnifies `point` where it is seen. */
void navigation_zoom(ScreeCamera *camera, Vector point, double factor);
/* `step` is to the right, along `up`, and forward. */
void navigation_fly(ScreeCamera *camera, Vector up, Vector step);

/* Slides the target along the view axis. */
void navigation_focus(ScreeCamera *camera, double depth);
/* Gives the camera this up, if that leaves its picture as it is. */
void navigation_adopt_up(ScreeCamera *camera, Vector up);

#endif
