// A kind of workload that the product does not know: this file, and one row.
#include "app/command_line.h"
#include "app/experiments/plan.h"
#include "tb/experiment/scope.h"
#include "tests/app/experiments/experiment_files.h"

namespace flitcube {
namespace {

constexpr Figure<std::uint64_t> kLaps{
    "laps", {"times round"}, "that the token made", Better::kHigher, "laps made"};

class TokenRing final : public Workload {
 public:
  explicit TokenRing(std::uint64_t laps) : laps_(laps) {}

  void start(Scope& scope) override { scope_ = &scope; }
  void on_wake(Cycle /*now*/) override { scope_->send(0, 1, 0); }
  void on_delivery(const Delivery& token) override {
    if (token.target == 0 && ++made_ == laps_) return;
    scope_->send(token.target, (token.target + 1) % scope_->fabric().topology().node_count(), 0);
  }
  void report(Results& results) const override { results.set(kLaps, made_); }

 private:
  Scope* scope_ = nullptr;
  std::uint64_t laps_;
  std::uint64_t made_ = 0;
};

class TokenReader final : public WorkloadReader {
 public:
  void declare(Options& options) override {
    options.add("--laps", laps_, whole_number(1, 100), "How often");
  }
  void add_to(Experiment& experiment, Invocation& /*invocation*/) override {
    add({name, [this] { return std::make_unique<TokenRing>(laps_); }}, experiment);
  }

 private:
  std::uint64_t laps_ = 1;
};

class OwnKind : public ExperimentFiles {
 protected:
  std::string printed(std::vector<std::string> words, int status = 0) const {
    std::vector<WorkloadKind> kinds = workload_kinds();
    kinds.push_back({.name = "token", .make = [] { return std::make_unique<TokenReader>(); }});
    words.insert(words.begin(),
                 {"run", folder_.write("ring.toml",
                                       "topology = 'cube:3'\n[traffic.noise]\nrate = "
                                       "0.8\n[token.ring]\nlaps = 5\nexpect.at_most.laps = 5\n")});
    testing::internal::CaptureStdout();
    const int ended_with = run_command_line({run_command(kinds)}, words);
    std::string out = testing::internal::GetCapturedStdout();
    EXPECT_EQ(ended_with, status);
    return out;
  }
};

TEST_F(OwnKind, GetsItsTableItsStatisticsAndItsLossToOthers) {
  const auto ring = nlohmann::json::parse(printed({"--alone", "--json"}))["workloads"]["ring"];
  EXPECT_EQ(ring["measured_packets"], 40);
  EXPECT_GT(ring["blocked_cycles"], 0);
  EXPECT_EQ(ring["alone"]["blocked_cycles"], 0);
  EXPECT_GT(ring["cycles"], ring["alone"]["cycles"]);
  EXPECT_DOUBLE_EQ(40 * ring["latency"]["mean"].get<double>(), ring["cycles"]);
}

TEST_F(OwnKind, ItsFigureReachesTheTextTheJsonTheExpectationsAndThePage) {
  EXPECT_THAT(printed({"--html", folder_.path("page.html")}),
              testing::ContainsRegex("laps made +5 times round"));
  EXPECT_THAT(folder_.read("page.html"), testing::HasSubstr("that the token made"));
  EXPECT_EQ(nlohmann::json::parse(printed({"--json"}))["workloads"]["ring"]["laps"], 5);
  EXPECT_THAT(printed({"--set", "token.ring.laps=6"}, 1),
              testing::HasSubstr("laps is 6; expected at most 5"));
}

}  // namespace
}  // namespace flitcube
