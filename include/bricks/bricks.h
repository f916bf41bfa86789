// The whole of libbricks.
#ifndef BRICKS_BRICKS_H
#define BRICKS_BRICKS_H

#include <bricks/chart.h>
#include <bricks/collect.h>
#include <bricks/dataset.h>
#include <bricks/error.h>
#include <bricks/eval.h>
#include <bricks/experiment.h>
#include <bricks/fleet.h>
#include <bricks/generate.h>
#include <bricks/load.h>
#include <bricks/model.h>
#include <bricks/plan.h>
#include <bricks/ranks.h>
#include <bricks/rehearsal.h>
#include <bricks/render.h>
#include <bricks/repair.h>
#include <bricks/replay.h>
#include <bricks/run.h>
#include <bricks/shape.h>
#include <bricks/trace.h>
#include <bricks/train.h>
#include <bricks/twin.h>
#include <bricks/version.h>
#include <bricks/wiring.h>

#endif
