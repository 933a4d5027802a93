#include "tb/workloads/send/send.h"

#include "tb/experiment/seat.h"
#include "tb/workloads/send/sender.h"

namespace flitcube {
namespace {

class Sending final : public Workload {
 public:
  explicit Sending(SendSpec spec) : spec_(std::move(spec)) {}

  void declare(Needs& needs) const override {
    needs.routing = spec_.routing;
    if (!spec_.may_give_routes) return;
    needs.own_routes = [this](Scope& scope, const Needs::RouteVisitor& visit) {
      const RowRoutes routes(Seat::of(scope));
      spec_.open([&](const PacketRow& row, std::uint64_t index) {
        if (!row.route && row.vc_class == VcClass::kAny) return;
        for (const Branch& branch : routes.branches_of(row, index)) {
          visit(row.source, branch.route, row.vnet);
        }
      });
    };
    needs.further_vnets = [this] {
      unsigned vnets = 0;
      spec_.open(
          [&](const PacketRow& row, std::uint64_t) { vnets |= row.vnet ? 1U << *row.vnet : 0; });
      return vnets;
    };
  }

  void start(Scope& scope) override {
    Seat& seat = Seat::of(scope);
    const RowRoutes routes(seat);
    rows_ = spec_.open([&](const PacketRow& row, std::uint64_t index) {
      if (row.targets.empty()) {
        piece_flits(seat.fabric(), row, routes.route_of(row, index));
        return;
      }
      for (const Branch& branch : routes.branches_of(row, index)) {
        piece_flits(seat.fabric(), row, branch.route);
      }
    });
    sender_ = std::make_unique<PacketSender>(seat, *rows_, spec_);
  }

  void on_wake(Cycle now) override { sender_->on_wake(now); }
  bool done() const override { return sender_->done(); }
  void report(Results& results) const override { sender_->finish(results); }

 private:
  SendSpec spec_;
  std::unique_ptr<PacketRows> rows_;
  std::unique_ptr<PacketSender> sender_;
};

}  // namespace

NamedWorkload send_workload(std::string name, SendSpec spec) {
  return {std::move(name), [spec = std::move(spec)] { return std::make_unique<Sending>(spec); }};
}

}  // namespace flitcube
