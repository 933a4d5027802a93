#pragma once

// The whole public interface; docs/library.md describes it.

#include "models/engines/fabric_module.h"
#include "models/fabric/fabric.h"
#include "models/node/machine.h"
#include "models/pins/router_module.h"
#include "models/tlm/tlm_fabric.h"
#include "sw/base/input_error.h"
#include "sw/firmware/hal.h"
#include "sw/firmware/messages.h"
#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"
#include "sw/routing/listed.h"
#include "sw/routing/shortest_routes.h"
#include "sw/topology/make_topology.h"
#include "tb/checkers/verdict.h"
#include "tb/experiment/experiment.h"
#include "tb/experiment/scope.h"
#include "tb/experiment/studies.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/send/stepped_fabric.h"
#include "tb/workloads/traffic/traffic.h"
