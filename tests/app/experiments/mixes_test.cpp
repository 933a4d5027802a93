#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "sw/base/random.h"
#include "tests/app/experiments/experiment_files.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

class Mixes : public ExperimentFiles {
 protected:
  // Jobs on three random places of four nodes, and moves into a fourth.
  std::string random_mix(Random& random, const std::string& settings, unsigned vcs) const {
    std::vector<NodeId> nodes(16);
    std::iota(nodes.begin(), nodes.end(), 0);
    random.shuffle(nodes);
    const bool has_subcubes = settings.find("cube:4") != std::string::npos && random.chance(0.6);
    const auto place = [&](unsigned index) {
      if (has_subcubes) return fmt::format("'{}x{}x'", index / 2, index % 2);
      return fmt::format("'nodes:{}'", fmt::join(std::span(nodes).subspan(4 * index, 4), ","));
    };
    std::string toml = settings;
    for (unsigned job = 0; job < 3; ++job) {
      toml += fmt::format(
          "[job.j{}]\non = {}\nat = {}\nsteps = 3\nstep = [{{ compute = {} }}, {{ op = '{}', bytes "
          "= {}, algorithm = '{}' }}]\n",
          job, place(job), random.below(50), random.below(100),
          one_of(random, {"all-reduce", "all-to-all", "broadcast"}), 1 + random.below(300),
          one_of(random, {"ring", "tree", "butterfly"}));
    }
    const bool has_switches = settings.find("file:") != std::string::npos;
    const bool takes_detours =
        vcs > 1 && settings.find("torus") == std::string::npos && !has_switches;
    for (unsigned load = random.below(3); load-- > 0;) {
      toml += fmt::format(
          "[traffic.t{}]\n{}\n{}\n{}\n", load,
          one_of(random, {"rate = 0.6", "rate = 0.2\nburst = '9:20'",
                          "outstanding = 3\nservice-cycles = 9"}),
          one_of<std::string>(random,
                              {"", "", "job = 'j0'", "on = " + place(1), "targets = " + place(2)}),
          takes_detours ? one_of(random, {"", "", "routing = 'valiant'", "routing = 'ugal'"}) : "");
    }
    const auto transport = [&] {
      return one_of(random, {"", "", "strategy = 'single'", "pace = 0.5",
                             has_switches ? "" : "reliable = true"});
    };
    if (has_subcubes && random.chance(0.3)) return toml + "[compact.c]\nat = 90\nbytes = 500\n";
    toml += fmt::format("[migrate.m0]\njob = 'j0'\nto = {}\nat = {}\nbytes = 900\n{}\n", place(3),
                        random.below(100), transport());
    toml += fmt::format("[migrate.m1]\njob = 'j1'\nto = {}\nat = 100\nbytes = 700\n{}\n", place(0),
                        transport());
    if (random.chance(0.5))
      toml += fmt::format("[migrate.idle]\nfrom = 'nodes:{}'\nto = 'nodes:{}'\nbytes = 999\n",
                          nodes[8], nodes[9]);
    if (random.chance(0.5)) toml += "[collective.all]\nop = 'all-gather'\nbytes = 40\nat = 70\n";
    if (random.chance(0.5))
      toml += "[send.rows]\nat = 30\npackets = '" +
              folder_.write("rows.csv", "cycle,source,target,bytes\n0,0,15,400\n9,13,2,900\n") +
              "'\n";
    return toml;
  }

  nlohmann::json results_on(const std::string& engine, const std::string& toml) const {
    nlohmann::json flat = run(toml, "--engine " + engine).flatten();
    for (auto entry = flat.begin(); entry != flat.end();) {
      const std::string& key = entry.key();
      const bool may_differ = key.ends_with("skipped_cycles") || key == "/config/engine" ||
                              key.starts_with("/arguments");
      entry = may_differ ? flat.erase(entry) : std::next(entry);
    }
    return flat;
  }
};

TEST_F(Mixes, NeverDeadlockAndAgreeOnFastAndPins) {
  for (std::uint64_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    Random random(seed);
    const unsigned vcs = one_of(random, {1U, 1U, 2U, 2U, 4U});
    const std::string settings = fmt::format(
        "topology = '{}'\nseed = {}\nrouter = {{ vcs = {}, buffer_flits = {}, ports = '{}', "
        "switching = '{}' }}\nnode.startup_cycles = {}\n",
        one_of<std::string>(random, {"cube:4", "cube:4", "mesh:4x4", "torus:4x4", "bh:2,3,2",
                                     "file:" + source_path("examples/networks/fat-tree-16.csv"),
                                     "file:" + source_path("examples/networks/dragonfly-24.csv")}),
        seed, vcs, 2 + random.below(4), one_of(random, {"all", "all", "one"}),
        one_of(random, {"wormhole", "wormhole", "circuit"}), 5 * random.below(2));
    const std::string toml = random_mix(random, settings, vcs);
    SCOPED_TRACE(toml);
    const nlohmann::json fast = results_on("fast", toml);
    std::uint64_t blocked = 0;
    for (const auto& entry : fast.items()) {
      const std::string& key = entry.key();
      if (std::ranges::count(key, '/') == 3 && key.ends_with("/blocked_cycles"))
        blocked += entry.value().get<std::uint64_t>();
    }
    EXPECT_EQ(fast["/blocked_cycles"], blocked);
    if (seed % 3 == 0) {
      EXPECT_EQ(nlohmann::json::diff(fast, results_on("pins", toml)), nlohmann::json::array());
    }
  }
}

TEST_F(Mixes, NeverDeadlockWithMulticastsAndVirtualNetworks) {
  for (std::uint64_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    Random random(seed);
    const unsigned vcs = 1 + random.below(2);
    const std::string mix = random_mix(
        random,
        fmt::format(
            "topology = '{}'\nrouter = {{ vcs = {}, buffer_flits = 3, ports = '{}', vnets = 2, "
            "priority = 'strict', starvation_limit = 9, multicast = true }}\n",
            one_of(random, {"cube:4", "mesh:4x4", "torus:4x4"}), vcs,
            one_of(random, {"all", "one"})),
        vcs);
    const std::string casts = folder_.write(
        "casts.csv",
        "cycle,source,target,bytes,vnet\n0,3,nodes:0-15,200,0\n90,12,nodes:1-9,300,1\n");
    std::string toml;
    const std::string all = fmt::format(
        "{}[traffic.f]\nfanout = 3\nrate = 0.05\n[send.casts]\npackets = '{}'\n", mix, casts);
    for (const std::string_view line : split(all, "\n")) {
      toml += fmt::format("{}\n", line);
      if (line.starts_with('[')) toml += fmt::format("vnet = {}\n", random.below(2));
    }
    SCOPED_TRACE(toml);
    run(toml);
  }
}

TEST_F(Mixes, AgreeWithTheRtl) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const std::string toml = random_mix(random, "topology = 'cube:4'\n", 1);
    EXPECT_EQ(nlohmann::json::diff(results_on("fast", toml), results_on("cosim", toml)),
              nlohmann::json::array())
        << toml;
  }
}

}  // namespace
}  // namespace flitcube
