#pragma once

#include <string>

#include "app/workloads/common_options.h"
#include "app/workloads/reader.h"
#include "sw/planner/move_plan.h"
#include "tb/workloads/move/background.h"
#include "tb/workloads/move/move.h"

// What `paths`, `migrate` and `compact` share.
namespace flitcube {

struct MoveArguments {
  std::string from;
  std::string to;
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = kDefaultImageBytes;

  void declare(Options& options, bool needs_from = true);
  MovePlan plan(const Topology& topology, const Config& config, const Place& source) const;
};

// `strategy`, `nodes_moved`, `paths`, `paths_per_node`, `bound` and `rounds`.
Results plan_summary(const MovePlan& plan);
// A list of `{from, to, paths}`, without the nodes that stay.
Json moves_json(const Topology& topology, const MovePlan& plan);
// That list, as the field `moves`.
void add_moves(const Topology& topology, const MovePlan& plan, Outcome& outcome);

class MoveReader : public WorkloadReader {
 public:
  void open_network(Invocation& invocation, const std::string& implied) override {
    invocation.topology_for_moves(implied);
  }

 protected:
  // `--pace`, `--reliable`, and `--live` with its options. A link that dies makes any move
  // reliable.
  void declare_transport(Options& options);
  MoveSpec with_transport(MoveSpec spec, const Experiment& experiment) const;
  // Runs it among its neighbours, if it has any, and adds what reliability costs.
  Results study_move(const MoveSpec& spec, Experiment& experiment, const Runner& run,
                     const Context& context) const;
  // What that adds to the text.
  static std::string reliability_text(const Results& own);

  std::vector<Neighbour> neighbours_;
  bool is_live_ = false;

 private:
  Transport transport_;
  Live live_;
};

}  // namespace flitcube
