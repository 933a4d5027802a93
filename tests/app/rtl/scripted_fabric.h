#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "app/export/fabric_folder.h"
#include "tests/support/program.h"

namespace flitcube {

// Builds `host`, a module of tests/rtl, with an export in `folder`.
inline void build_in_icarus(const std::string& host, const std::string& folder,
                            const std::string& macro = "STREAMS") {
  const ProgramResult built = Process({"iverilog", "-g2012", "-D", macro, "-s", host, "-o", "host",
                                       "-f", "files.f", source_path("tests/rtl/" + host + ".sv")},
                                      folder)
                                  .wait();
  // A warning counts, since one tells of logic that never runs.
  if (built.status != 0 || !built.err.empty()) throw std::runtime_error(built.err);
}

// An exported fabric in Icarus Verilog, which is given lists of packets.
class ScriptedFabric {
 public:
  enum class Top : std::uint8_t { kStreams, kRaw };
  using Bytes = std::vector<unsigned>;

  struct Beat {
    unsigned port = 0;
    // As Verilog prints them, in hexadecimal and in binary.
    std::string data, keep;
    bool is_last = false;
    unsigned id = 0;
    // TDEST on `s_routed`, and TUSER elsewhere.
    unsigned aside = 0;
    // In which it came out.
    Cycle cycle = 0;
  };

  struct Outcome {
    // By sender, target and TID. Packets of the raw fabric all count as node 0's. A target is
    // numbered as the element of `s_routed` of its node and virtual network.
    std::map<std::tuple<NodeId, NodeId, unsigned>, std::vector<Bytes>> streams;
    // How often each was printed, as in "too_long 0". "damaged 3" counts packets at node 3.
    std::map<std::string, unsigned> errors;
    std::vector<Beat> beats;
  };

  ScriptedFabric(const Topology& topology, const Config& config, Top top = Top::kStreams,
                 bool adapts = false)
      : top_(top), flit_bytes_(config.router.flit_bytes) {
    FabricFolder(topology, config, {}, adapts).write(scratch_.path("."));
    build_in_icarus("flitcube_script_host", scratch_.path("."),
                    top == Top::kRaw ? "RAW" : "STREAMS");
  }

  // As its README gives it.
  unsigned size(const std::string& name) const {
    const std::string readme = scratch_.read("README.md");
    std::smatch row;
    EXPECT_TRUE(std::regex_search(readme, row, std::regex("`" + name + "` \\| ([0-9]+) \\|")));
    return std::stoul(row[1]);
  }

  void add(unsigned port, const Bytes& bytes, unsigned id, unsigned aside) {
    for (std::size_t first = 0; first < bytes.size(); first += flit_bytes_) {
      Beat beat{port, "", "", first + flit_bytes_ >= bytes.size(), id, aside};
      for (std::size_t at = first + flit_bytes_; at-- > first;) {
        beat.data += fmt::format("{:02x}", at < bytes.size() ? bytes[at] : 0xee);
        beat.keep += at < bytes.size() ? '1' : '0';
      }
      script.push_back(beat);
    }
  }

  // Uses up the script. The first `closed` ports take no beat.
  Outcome run(unsigned pause_percent, unsigned stall_percent, unsigned closed = 0) {
    std::ranges::stable_sort(script, {}, &Beat::port);
    std::string text;
    for (const Beat& beat : script) {
      text += fmt::format("{} {} {} {:d} {} {}\n", beat.port, beat.data, beat.keep, beat.is_last,
                          beat.id, beat.aside);
    }
    script.clear();
    scratch_.write("script", text);
    const ProgramResult result =
        Process({"vvp", "host", fmt::format("+pauses={}", pause_percent),
                 fmt::format("+stalls={}", stall_percent), fmt::format("+closed={}", closed)},
                scratch_.path("."))
            .wait();
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return outcome_of(result.out);
  }

  std::vector<Beat> script;

 private:
  Outcome outcome_of(const std::string& log) const {
    const unsigned locals = size("Locals");
    const unsigned damaged = 1U << size("DestBits");
    Outcome outcome;
    // Packets that mix on a port would mix here.
    std::map<unsigned, Bytes> arriving;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::string kind;
      Beat beat;
      if (!(words >> kind >> beat.port >> beat.data >> beat.keep >> beat.is_last >> beat.id >>
            beat.aside >> beat.cycle)) {
        ++outcome.errors[line];
        continue;
      }
      outcome.beats.push_back(beat);
      Bytes& bytes = arriving[beat.port];
      for (std::size_t at = flit_bytes_; at-- > 0;) {
        if (beat.keep[at] == '1') bytes.push_back(std::stoul(beat.data.substr(2 * at, 2), {}, 16));
      }
      if (!beat.is_last) continue;
      const NodeId target = beat.port / locals;
      const unsigned sender = top_ == Top::kRaw ? 0 : beat.aside;
      if (sender >= damaged) {
        ++outcome.errors[fmt::format("damaged {}", target)];
      } else {
        outcome.streams[{sender, target, beat.id}].push_back(bytes);
      }
      arriving.erase(beat.port);
    }
    EXPECT_TRUE(arriving.empty()) << "a packet never ends";
    return outcome;
  }

  Top top_;
  unsigned flit_bytes_;
  ScratchFolder scratch_;
};

}  // namespace flitcube
