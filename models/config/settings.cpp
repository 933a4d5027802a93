#include "models/config/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <limits>
#include <type_traits>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

using Whole = ConfigKey::Whole;
using Real = ConfigKey::Real;
using Choice = ConfigKey::Choice;
using Flag = ConfigKey::Flag;

// The choice `cut-through` is the enumerator kCutThrough, so the two cannot drift apart.
template <typename Enum>
Choice choice_of(std::initializer_list<Enum> values, std::string_view enumerators) {
  Choice choice{std::vector<std::string>(values.size())};
  const Enum* value = values.begin();
  for (const std::string_view enumerator : split(enumerators, ", ")) {
    std::string name;
    for (const unsigned char letter : enumerator.substr(1)) {
      if (std::isupper(letter) != 0 && !name.empty()) name += '-';
      name += static_cast<char>(std::tolower(letter));
    }
    choice.names.at(static_cast<std::size_t>(*value++)) = name;
  }
  return choice;
}

#define CHOICE(Enum, ...)                                \
  [] {                                                   \
    using enum Enum;                                     \
    return choice_of<Enum>({__VA_ARGS__}, #__VA_ARGS__); \
  }()

Choice arbiter_policies() {
  return {{
#define FLITCUBE_ARBITER(enumerator, name, make) name,
#include "models/config/arbiters.inc"
#undef FLITCUBE_ARBITER
  }};
}

template <typename Member>
std::uint64_t to_bits(Member member) {
  if constexpr (std::is_same_v<Member, double>) {
    return std::bit_cast<std::uint64_t>(member);
  } else {
    return static_cast<std::uint64_t>(member);
  }
}

template <typename Member>
void from_bits(Member& member, std::uint64_t bits) {
  if constexpr (std::is_same_v<Member, double>) {
    member = std::bit_cast<double>(bits);
  } else {
    member = static_cast<Member>(bits);
  }
}

// A key is named after its member, so the two cannot drift apart.
#define KEY(member, values, help)                                                          \
  ConfigKey {                                                                              \
    "" #member, values, help, [](const Config& config) { return to_bits(config.member); }, \
        [](Config& config, std::uint64_t bits) { from_bits(config.member, bits); }         \
  }

std::vector<ConfigKey> make_config_keys() {
  const auto from = [](std::uint64_t min, std::uint64_t max) { return Whole{min, max}; };
  const Whole seeds{0, std::numeric_limits<std::uint64_t>::max()};
  const Whole packet_limits{0, std::numeric_limits<std::uint32_t>::max(), true};
  const Whole overhead = from(0, kMaxOverheadCycles);
  const Real frequencies{1e-6, 1e6};
  const Choice matchings = CHOICE(Matching, kOutputFirst, kInputFirst);
  const Choice port_models{CHOICE(Ports, kAll, kOne).names, {"none"}};
  return {
      KEY(engine, CHOICE(Engine, kFast, kPins, kRtl, kCosim), "What simulates the routers"),
      KEY(seed, seeds, "The seed of every random choice"),
      KEY(skip, Flag{}, "Whether fast may work ahead of the clock; the result is the same"),
      KEY(router.flit_bytes, from(1, kMaxFlitBytes), "The width of a flit, and of every channel"),
      KEY(router.buffer_flits, from(1, kMaxBufferFlits),
          "The depth of each virtual channel's input buffer"),
      KEY(router.stages, from(1, kMaxStages), "Cycles that a flit takes through a router"),
      KEY(router.switching, CHOICE(Switching, kWormhole, kCircuit, kCutThrough, kStoreAndForward),
          "When a packet may go on to the next router"),
      KEY(router.vcs, from(1, kMaxVcs),
          "Virtual channels of each virtual network; if unset, 2 where the routes need them"),
      KEY(router.arbiter, arbiter_policies(), "Which of several requests an output grants"),
      KEY(router.ports, port_models,
          "Whether a node sends and receives on all its links at once, or on one"),
      KEY(router.head_cycles, from(0, kMaxHeadCycles),
          "Cycles that a head stands at its buffer's front before it asks for the crossbar"),
      KEY(router.vc_allocator, CHOICE(VcAllocator, kCombined, kSpeculative, kSeparate),
          "Whether a head wins its virtual channel with the crossbar, beside it or before it"),
      KEY(router.vc_release, CHOICE(VcRelease, kTail, kCredit),
          "Whether a virtual channel is free once a tail has left, or once its buffer is empty"),
      KEY(router.crossbar, CHOICE(Crossbar, kPerVc, kPerInput),
          "Whether each virtual channel has a crossbar input, or those of an input share one"),
      KEY(router.input_speedup, from(1, kMaxVcs),
          "The crossbar inputs that an input's virtual channels share, if it is per-input"),
      KEY(router.vc_matching, matchings, "Who chooses first in an allocator of virtual channels"),
      KEY(router.switch_matching, matchings, "Who chooses first at a per-input crossbar"),
      KEY(router.vc_choice, CHOICE(VcChoice, kFree, kKept),
          "Whether a head takes any virtual channel of its class, or one that keeps order"),
      KEY(router.vnets, from(1, kMaxVnets),
          "Virtual networks, each with its own queues and channels, of which 16 may be in all"),
      KEY(router.priority, CHOICE(VnetPriority, kNone, kStrict),
          "Whether the flits of a higher virtual network go first"),
      KEY(router.starvation_limit, from(0, kMaxStarvationLimit),
          "Cycles after which a flit that gives way ranks with the highest; 0 sets no limit"),
      KEY(router.multicast, Flag{}, "Whether a route can drop copies on its way"),
      KEY(router.adaptive, Flag{},
          "Whether a header can leave the order of its hops to the routers"),
      KEY(link.cycles, from(1, kMaxWireCycles), "Cycles that a flit or credit takes over a link"),
      KEY(link.credit_delay, from(0, kMaxWireCycles), "Further cycles for a credit"),
      KEY(node.inject_cycles, from(1, kMaxWireCycles), "Cycles from a node to its router"),
      KEY(node.eject_cycles, from(1, kMaxWireCycles), "Cycles from a router to its node"),
      KEY(node.inject_credit_cycles, from(0, kMaxWireCycles),
          "Cycles for a credit from a router to its node; 0 is node.inject_cycles"),
      KEY(node.eject_credit_cycles, from(0, kMaxWireCycles),
          "Cycles for a credit from a node to its router; 0 is node.eject_cycles"),
      KEY(node.inject_vcs, CHOICE(InjectVcs, kClass, kAny),
          "The virtual channels of its injection channel that a packet may take"),
      KEY(node.inject_choice, CHOICE(InjectChoice, kEmptyFirst, kInTurn),
          "Whether it prefers an empty one of those, or takes them in turn"),
      KEY(node.eject_vcs, CHOICE(EjectVcs, kAny, kClass),
          "Those that it may take to a one-port node, or to an endpoint on a switch"),
      KEY(node.loopback, CHOICE(Loopback, kInterface, kRouter),
          "What a packet to its own source passes through"),
      KEY(node.max_packet_flits, packet_limits, "Longer sends are split; 0 sets no limit"),
      KEY(node.core, CHOICE(CoreKind, kIdeal, kRv32),
          "What runs the firmware: in no time, or on a RISC-V core"),
      KEY(node.startup_cycles, overhead, "Software's cost before each send"),
      KEY(node.copy_bytes_per_cycle, from(1, kMaxImageBytes), "The speed of a copy within a node"),
      KEY(node.suspend_cycles, overhead, "The cost of stopping a job before it moves"),
      KEY(node.resume_cycles, overhead, "The cost of starting it again"),
      KEY(compaction.plan_cycles, overhead, "The cost of planning one compaction"),
      KEY(clock.mhz, frequencies,
          "Turns cycles into seconds; if unset, --energy and synth take what the router reaches"),
  };
}

#undef CHOICE
#undef KEY

bool is_in_range(const ConfigKey& key, const Config& config) {
  const std::uint64_t bits = key.read(config);
  if (const auto* whole = std::get_if<Whole>(&key.values)) {
    return bits >= whole->min && bits <= whole->max;
  }
  if (const auto* choice = std::get_if<Choice>(&key.values)) return bits < choice->names.size();
  const auto* real = std::get_if<Real>(&key.values);
  const auto value = std::bit_cast<double>(bits);
  return real == nullptr || (value >= real->min && value <= real->max);
}

}  // namespace

const std::vector<ConfigKey>& config_keys() {
  static const std::vector<ConfigKey> keys = make_config_keys();
  return keys;
}

const ConfigKey* find_config_key(std::string_view name) {
  const auto found = std::ranges::find(config_keys(), name, &ConfigKey::name);
  return found == config_keys().end() ? nullptr : &*found;
}

ConfigKey::Value ConfigKey::get(const Config& config) const {
  const std::uint64_t bits = read(config);
  if (const auto* choice = std::get_if<Choice>(&values)) {
    const std::size_t settable = choice->names.size();
    return bits < settable ? choice->names[bits] : choice->derived_names.at(bits - settable);
  }
  if (std::holds_alternative<Real>(values)) return std::bit_cast<double>(bits);
  if (std::holds_alternative<Flag>(values)) return bits != 0;
  return bits;
}

std::string ConfigKey::text(const Config& config) const {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, get(config));
}

void ConfigKey::set(Config& config, std::string_view typed) const {
  if (const auto* whole = std::get_if<Whole>(&values)) {
    const bool is_none = whole->takes_none && lower_case(trimmed(typed)) == "none";
    write(config, is_none ? 0 : parse_integer(typed, name, whole->min, whole->max));
  } else if (const auto* real = std::get_if<Real>(&values)) {
    write(config, to_bits(parse_real(typed, name, real->min, real->max)));
  } else if (const auto* choice = std::get_if<Choice>(&values)) {
    write(config, parse_choice(typed, name, choice->names));
  } else {
    write(config, parse_choice(typed, name, {"false", "true"}));
  }
}

std::string ConfigKey::range() const {
  if (const auto* whole = std::get_if<Whole>(&values)) {
    return fmt::format("{} to {}", whole->min, whole->max);
  }
  if (const auto* real = std::get_if<Real>(&values)) {
    return fmt::format("{:f} to {:.0f}", real->min, real->max);
  }
  const auto* choice = std::get_if<Choice>(&values);
  return choice != nullptr ? joined(choice->names, ", ") : "false, true";
}

void require_vnet(const RouterConfig& router, unsigned vnet) {
  if (vnet < router.vnets) return;
  throw InputError(
      fmt::format("there is no virtual network {}: they count from 0, and "
                  "router.vnets is {}",
                  vnet, router.vnets));
}

void validate(const Config& config) {
  for (const ConfigKey& key : config_keys()) {
    if (is_in_range(key, config)) continue;
    throw InputError(
        fmt::format("{} is {}; it must be from {}", key.name, key.text(config), key.range()));
  }
  if (config.router.all_vcs() <= kMaxVcs) return;
  throw InputError(fmt::format(
      "router.vnets times router.vcs is {}, and a channel has at most {} virtual channels",
      config.router.all_vcs(), kMaxVcs));
}

}  // namespace flitcube
