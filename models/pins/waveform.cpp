#include "models/pins/waveform.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <exception>
#include <span>
#include <system_error>

#include "sw/base/files.h"

namespace flitcube {
namespace {

// The data follows these, and an output lacks the last two.
constexpr std::array kNarrowWires{"valid",  "tail", "vc",      "length", "tag",
                                  "credit", "ack",  "blocked", "starved"};
using NarrowValues = std::array<std::uint64_t, kNarrowWires.size()>;

constexpr std::size_t narrow_wires(bool is_input) {
  return kNarrowWires.size() - (is_input ? 0 : 2);
}

NarrowValues narrow_values(const FlitWires& flit, const CreditWires& back) {
  return {flit.valid,  flit.tail, flit.vc,      flit.length, flit.tag,
          back.credit, back.ack,  back.blocked, back.starved};
}

NarrowValues narrow_widths(const RouterConfig& config) {
  const unsigned vcs = config.all_vcs();
  return {1,
          1,
          std::max<unsigned>(std::bit_width(vcs - 1), 1U),
          static_cast<unsigned>(std::bit_width(config.buffer_flits)),
          32,
          vcs,
          vcs,
          vcs,
          vcs};
}

// Letters only, so that none is taken for a keyword, a time or one of the two fixed codes.
std::string code_of(std::size_t variable) {
  std::string code;
  do {
    code += static_cast<char>('A' + variable % 26);
  } while ((variable /= 26) != 0);
  return code;
}

std::string binary_digits(std::span<const std::uint64_t> words) {
  while (words.size() > 1 && words.back() == 0) words = words.first(words.size() - 1);
  std::string digits = fmt::format("{:b}", words.back());
  for (std::size_t word = words.size() - 1; word-- > 0;)
    digits += fmt::format("{:064b}", words[word]);
  return digits;
}

[[noreturn]] void refuse_draft() {
  throw std::system_error(errno, std::generic_category(), "cannot keep a draft of the waveform");
}

}  // namespace

Waveform::Waveform(const FabricOptions& options, const RouterConfig& config, unsigned link_ports)
    : path_(options.vcd),
      failure_(options.vcd_failure),
      config_(config),
      link_ports_(link_ports),
      draft_(std::tmpfile(), std::fclose),
      has_internals_(options.vcd_internals) {
  require_writable(path_);
  if (!draft_) refuse_draft();
  fmt::print(draft_.get(),
             "$version flitcube $end\n$timescale 100 ps $end\n$scope module fabric $end\n"
             "$var wire 1 ! clk $end\n$var integer 64 % cycle $end\n");
}

Waveform::~Waveform() {
  if (std::uncaught_exceptions() > 0) return;
  try {
    publish();
  } catch (const std::exception& error) {
    if (failure_ != nullptr) {
      *failure_ = error.what();
    } else {
      std::fprintf(stderr, "flitcube: %s\n", error.what());
    }
  }
}

void Waveform::add(const std::string& scope, const RouterPins& router) {
  fmt::print(draft_.get(), "$scope module {} $end\n", scope);
  for (unsigned channel = 0; channel < router.flit_i.size(); ++channel) {
    const bool is_link = channel < link_ports_;
    const unsigned index = is_link ? channel : channel - link_ports_;
    declare(fmt::format("{}{}", is_link ? "input_link" : "injection", index),
            {router.flit_i[channel][0], router.credit_o[channel][0], variables_, true});
    declare(fmt::format("{}{}", is_link ? "output_link" : "ejection", index),
            {router.flit_o[channel][0], router.credit_i[channel][0], variables_, false});
  }
  if (const auto* traced = dynamic_cast<const TracedInsides*>(&router); traced && has_internals_) {
    fmt::print(draft_.get(), "{}", insides_.emplace_back(*traced, insides_.size()).declarations());
  }
  fmt::print(draft_.get(), "$upscope $end\n");
}

void Waveform::declare(const std::string& scope, Probe probe) {
  const auto variable = [&](const char* name, std::uint64_t width) {
    fmt::print(draft_.get(), "$var wire {} {} {}{} $end\n", width, code_of(variables_++), name,
               width > 1 ? fmt::format(" [{}:0]", width - 1) : "");
  };
  fmt::print(draft_.get(), "$scope module {} $end\n", scope);
  for (std::size_t wire = 0; wire < narrow_wires(probe.is_input); ++wire) {
    variable(kNarrowWires[wire], narrow_widths(config_)[wire]);
  }
  variable("data", 8 * config_.flit_bytes);
  fmt::print(draft_.get(), "$upscope $end\n");
  probes_.push_back(probe);
}

void Waveform::sample(Cycle cycle) {
  const bool is_first = cycle_ == kNever;
  if (is_first) fmt::print(draft_.get(), "$upscope $end\n$enddefinitions $end\n");
  if (cycle != cycle_) {
    if (!is_first) fmt::print(draft_.get(), "#{}\n0!\n", 10 * cycle_ + 5);
    fmt::print(draft_.get(), "#{}\n1!\nb{:b} %\n", 10 * cycle, cycle);
    cycle_ = cycle;
  }
  for (Probe& probe : probes_) record(probe, is_first);
  for (InsidesRecorder& each : insides_) fmt::print(draft_.get(), "{}", each.changes());
}

void Waveform::record(Probe& probe, bool everything) {
  const FlitWires& flit = probe.flit->read();
  const NarrowValues before = narrow_values(probe.last_flit, probe.last_back);
  const NarrowValues now = narrow_values(flit, probe.back->read());
  const std::size_t count = narrow_wires(probe.is_input);
  for (std::size_t wire = 0; wire < count; ++wire) {
    if (!everything && now[wire] == before[wire]) continue;
    const std::string code = code_of(probe.first_variable + wire);
    if (narrow_widths(config_)[wire] == 1) {
      fmt::print(draft_.get(), "{}{}\n", now[wire], code);
    } else {
      fmt::print(draft_.get(), "b{:b} {}\n", now[wire], code);
    }
  }
  if (everything || flit.data != probe.last_flit.data) {
    fmt::print(draft_.get(), "b{} {}\n", binary_digits(flit.data),
               code_of(probe.first_variable + count));
  }
  probe.last_flit = flit;
  probe.last_back = probe.back->read();
}

void Waveform::publish() {
  // So that the last cycle has a width on the screen.
  fmt::print(draft_.get(), "#{}\n0!\n#{}\n", 10 * cycle_ + 5, 10 * cycle_ + 10);
  if (std::fflush(draft_.get()) != 0) refuse_draft();
  const std::size_t size = std::ftell(draft_.get());
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(draft_.get()), 0);
  if (mapped == MAP_FAILED) refuse_draft();
  const std::shared_ptr<void> unmap(mapped, [size](void* start) { munmap(start, size); });
  write_file(path_, {static_cast<const char*>(mapped), size});
}

}  // namespace flitcube
