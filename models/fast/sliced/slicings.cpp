#include "models/fast/sliced/slicings.h"

#include <memory>

#include "models/fast/sliced/interface.h"
#include "models/fast/sliced/router.h"

namespace flitcube::sliced {
namespace {

template <typename Bits, unsigned kVcs>
class FabricLogic : public PlaneLogic {
 public:
  using Block = PlaneBlock<Bits, kVcs>;

  explicit FabricLogic(Machinery& parts) : block_(parts) {}

 protected:
  void receive_in_all_blocks() {
    alignas(64) Bits flits{};
    block_.parts.planes.awake_blocks().for_each([&](unsigned number) {
      block_.turn_to(number);
      interfaces_.receive(flits);
    });
    block_.parts.context.scoreboard.totals.flits_received += sum_of(flits);
  }

  void send_in_all_blocks() {
    Machinery& parts = block_.parts;
    alignas(64) Bits flits{};
    alignas(64) Bits hops{};
    WaitCounts<Bits> waits{};
    parts.planes.awake_blocks().filter([&](unsigned number) {
      block_.turn_to(number);
      count_credits(block_);
      interfaces_.send(flits);
      routers_.clock(waits);
      wires_.send_flits(hops);
      return (block_.awake->inputs | block_.awake->sources | block_.awake->outputs) != 0;
    });
    wires_.carry();
    parts.context.scoreboard.totals.flits_sent += sum_of(flits);
    parts.ledger.totals.counters += {.flit_hops = sum_of(hops),
                                     .blocked_cycles = sum_of(waits.blocked),
                                     .credit_wait_cycles = sum_of(waits.starved)};
  }

 private:
  Block block_;
  Arbitration<Block> arbiters_{block_};
  WireLogic<Block> wires_{block_};
  InterfaceLogic<Block> interfaces_{block_, arbiters_};
  RouterLogic<Block> routers_{block_, arbiters_, wires_};
};

// `flatten` takes all the logic into these two functions, and so compiles it for their target.
#define FLITCUBE_LOGIC(Name, Bits, ...)                                        \
  template <unsigned kVcs>                                                     \
  struct Name final : FabricLogic<Bits, kVcs> {                                \
    using FabricLogic<Bits, kVcs>::FabricLogic;                                \
    [[__VA_ARGS__]] void receive() override { this->receive_in_all_blocks(); } \
    [[__VA_ARGS__]] void send() override { this->send_in_all_blocks(); }       \
  }

FLITCUBE_LOGIC(PortableLogic, PortableBits, gnu::flatten);
#ifdef __x86_64__
FLITCUBE_LOGIC(Avx2Logic, Avx2Bits, gnu::flatten, FLITCUBE_AVX2);
FLITCUBE_LOGIC(Avx512Logic, Avx512Bits, gnu::flatten, FLITCUBE_AVX512);
#endif
#undef FLITCUBE_LOGIC

// Common routers with one of `kVcs` get logic of their own.
template <template <unsigned> typename Logic, unsigned... kVcs>
Slicing slicing(const char* name, double cost) {
  return {name, cost, {kVcs...}, [](Machinery& parts) {
            std::unique_ptr<PlaneLogic> logic;
            [[maybe_unused]] const unsigned vcs = is_common(parts) ? parts.shape.router.vcs : 0;
            ((logic = vcs == kVcs ? std::make_unique<Logic<kVcs>>(parts) : std::move(logic)), ...);
            if (!logic) logic = std::make_unique<Logic<0>>(parts);
            return logic;
          }};
}

}  // namespace

std::vector<Slicing> available_slicings() {
  std::vector all{slicing<PortableLogic>("portable", 2.5)};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return all;
  all.push_back(slicing<Avx2Logic, 1, 2, 4>("AVX2", 1.7));
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vpopcntdq")) {
    all.push_back(slicing<Avx512Logic, 1, 2, 4, 8>("AVX-512", 1));
  }
#endif
  return all;
}

}  // namespace flitcube::sliced
