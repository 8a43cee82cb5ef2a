/* All of Scree. core.h has the conventions that the other headers share. */
#ifndef SCREE_SCREE_H
#define SCREE_SCREE_H

#include <scree/animation.h>
#include <scree/asset.h>
#include <scree/batch.h>
#include <scree/content.h>
#include <scree/core.h>
#include <scree/cuda.h>
#include <scree/drawlist.h>
#include <scree/graph.h>
#include <scree/jobs.h>
#include <scree/output.h>
#include <scree/poses.h>
#include <scree/renderer.h>
#include <scree/rhi.h>
#include <scree/scene.h>

#endif
