// A workload of your own, in an experiment. It only sends: the latencies, the search for saturation
// and the diagnosis come from the library.
#include <flitcube/flitcube.h>

#include <iostream>
#include <memory>

namespace {

using namespace flitcube;

constexpr Figure<std::uint64_t> kReadings{"readings", {"packets"}, "that reached the collector"};

// Every node sends readings of 4 flits to node 0.
class Sensors final : public Workload {
 public:
  void start(Scope& scope) override { scope_ = &scope; }

  void on_wake(Cycle now) override {
    for (NodeId node = 0; node < scope_->fabric().topology().endpoint_count(); ++node) {
      if (scope_->random().chance(scope_->rate() / 4)) scope_->send(node, 0, 3);
    }
    scope_->wake_at(now + 1);
  }

  void on_delivery(const Delivery& /*delivery*/) override { ++readings_; }
  void report(Results& results) const override { results.set(kReadings, readings_); }

 private:
  Scope* scope_ = nullptr;
  std::uint64_t readings_ = 0;
};

}  // namespace

int main() {
  Experiment experiment{make_topology("mesh:4x4")};
  experiment.add({"sensors", [] { return std::make_unique<Sensors>(); },
                  Load{.rate = 0.02, .diagnoses = true}});

  const Results results = run(experiment);
  const Results& sensors = results.workload("sensors");
  std::cout << sensors[kReadings] << " readings took " << sensors[figures::kLatency][figures::kMean]
            << " cycles on average\n";

  const Results limit = find_saturation(experiment, "sensors").workload("sensors");
  std::cout << "The mesh saturates at " << limit[figures::kSaturation] << ":\n";
  for (const std::string& sentence : limit[figures::kDiagnosis][figures::kSentences])
    std::cout << "  " << sentence << '\n';

  // Twelve of the nodes share the last link on their way.
  const bool finds_limit =
      limit[figures::kSaturation] > 0.07 && limit[figures::kSaturation] <= 1.0 / 12;
  return results.ok() && finds_limit ? 0 : 1;
}
