#include "models/node/cores.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Firmware has run away if one event takes so many instructions, and so many more for each byte of
// its memory.
constexpr std::uint64_t kRunawayInstructions = 10'000'000;
constexpr std::uint64_t kRunawayInstructionsAByte = 64;
// Cores that poll, or only wind their timers, advance side by side. They are caught by their sum.
constexpr std::uint64_t kRunawayWakes = 10'000'000;

}  // namespace

Cores::Cores(Fabric& fabric, Account account, Owner& owner)
    : fabric_(fabric), account_(account), owner_(owner) {
  std::shared_ptr<const Firmware>& shared = fabric.residents().firmware;
  if (!shared) {
    const FabricOptions& options = fabric.options();
    // The cache's file is no input of the run.
    shared = options.firmware.empty()
                 ? std::make_shared<Firmware>(shipped_firmware(*options.context), kNoContext)
                 : std::make_shared<Firmware>(options.firmware, *options.context);
  }
  firmware_ = shared;
}

void Cores::reserve(std::size_t cores) {
  next_ram_ = rams_.emplace_back(cores * FLITCUBE_RAM_BYTES, ZeroedBlock::Use::kSparse).data();
}

Cores::OnNode& Cores::add(Hal& hal, Role role) {
  if (role == Role::kOwn && fabric_.options().firmware.empty()) {
    throw InputError(
        "node.core = rv32 cannot run a Program of the host's; name its ELF file in "
        "FabricOptions::firmware");
  }
  constexpr std::uint64_t kMostMemory = FLITCUBE_REGISTERS_START - FLITCUBE_MEMORY_START;
  if (hal.memory().size() > kMostMemory) {
    throw InputError(fmt::format("node {} needs {} bytes of memory, and its core reaches {}",
                                 hal.node(), with_commas(hal.memory().size()),
                                 with_commas(kMostMemory)));
  }
  return cores_.emplace_back(*this, hal, role,
                             std::exchange(next_ram_, next_ram_ + FLITCUBE_RAM_BYTES));
}

Cores::OnNode::OnNode(Cores& all, Hal& hal, Role role, std::uint8_t* ram)
    : all_(all),
      node_(hal.node()),
      registers_(hal, role, [this](const NodeEvent& event) { on_take(event); }),
      core_(*all.firmware_, registers_, ram, hal.memory(), all.fabric_.now()),
      work_(all.fabric_.residents().firmware_work[all.account_][node_]),
      alarm_(all.fabric_.set_alarm(all.fabric_.now(), *this)),
      allowance_(kRunawayInstructions + kRunawayInstructionsAByte * hal.memory().size()),
      limit_(allowance_) {
  begin_command();
}

Cores::OnNode::~OnNode() {
  if (alarm_) all_.fabric_.cancel_alarm(*alarm_);
}

void Cores::OnNode::command(Address address, std::span<const std::uint8_t> bytes) {
  begin_command();
  post({FLITCUBE_ON_COMMAND, address, static_cast<ByteCount>(bytes.size()), 0,
        std::vector(bytes.begin(), bytes.end())});
}

void Cores::OnNode::on_sent_from(Hal& /*hal*/, Address from, ByteCount bytes) {
  post({FLITCUBE_ON_SENT, from, bytes});
}

void Cores::OnNode::on_received_from(Hal& /*hal*/, NodeId source, ByteCount offset,
                                     ByteCount bytes) {
  post({FLITCUBE_ON_RECEIVED, offset, bytes, source});
}

void Cores::OnNode::post(NodeEvent event) {
  const Cycle due = registers_.events().post(std::move(event), all_.fabric_.now());
  if (core_.is_asleep() && (!alarm_ || due < alarm_cycle_)) wake_at(due);
}

void Cores::OnNode::wake_at(Cycle cycle) {
  if (alarm_) all_.fabric_.cancel_alarm(*alarm_);
  alarm_ = all_.fabric_.set_alarm(cycle, *this);
  alarm_cycle_ = cycle;
}

void Cores::OnNode::on_wake(Cycle now) {
  using enum rv32::Core::Stop;
  alarm_.reset();
  if (!all_.fabric_.errors().empty()) return;
  const FirmwareWork before{core_.instructions(), core_.cycles_awake()};
  rv32::Core::Stop stop = kOutOfInstructions;
  // Taking an event raises the limit.
  while (stop == kOutOfInstructions && core_.instructions() < limit_) stop = core_.run(now, limit_);
  work_.instructions += core_.instructions() - before.instructions;
  work_.cycles += core_.cycles_awake() - before.cycles;

  if (stop == kTrapped) return fail("trapped", core_.trap());
  if (stop == kOutOfInstructions) return fail("ran away", "it neither sleeps nor takes an event");
  if (++all_.fruitless_wakes_ > kRunawayWakes) {
    return fail("ran away", "the cores keep running, though nothing happens on any node");
  }
  stop == kAsleep ? fall_asleep(now) : wake_at(core_.cycle());
}

// A core that sleeps through its interrupt will deal with no command.
void Cores::OnNode::fall_asleep(Cycle now) {
  if (const auto due = registers_.events().next_after(now)) wake_at(*due);
  const unsigned in_hand = std::exchange(is_in_command_, false) ? 1 : 0;
  end_commands(registers_.has_interrupt() ? open_commands_ : std::min(open_commands_, in_hand));
}

// To ask for an event is to have dealt with the one before.
void Cores::OnNode::on_take(const NodeEvent& event) {
  if (std::exchange(is_in_command_, event.kind == FLITCUBE_ON_COMMAND)) {
    end_commands(std::min(open_commands_, 1U));
  }
  if (event.kind == FLITCUBE_NO_EVENT) return;
  if (event.kind == FLITCUBE_ON_RECEIVED) all_.owner_.on_packet_heard(node_);
  limit_ = core_.instructions() + allowance_;
  if (event.kind != FLITCUBE_ON_TIMER) all_.fruitless_wakes_ = 0;
}

void Cores::OnNode::begin_command() {
  round_ = all_.round_;
  ++open_commands_;
  ++all_.open_commands_;
}

void Cores::OnNode::end_commands(unsigned count) {
  open_commands_ -= count;
  all_.open_commands_ -= count;
  if (count == 0 || all_.open_commands_ != 0) return;
  ++all_.round_;
  all_.owner_.release_sends();
}

void Cores::OnNode::fail(const char* what, const std::string& cause) {
  all_.fabric_.fail(fmt::format("the firmware of node {} {} at {}: {}", node_, what,
                                all_.firmware_->describe(core_.pc()), cause));
}

}  // namespace flitcube
