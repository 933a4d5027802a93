#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

// Passes every question on to another network. A derived class answers some of them itself.
class WrappedNetwork : public Topology {
 public:
  explicit WrappedNetwork(std::shared_ptr<const Topology> inner) : inner_(std::move(inner)) {}

  std::string name() const override { return inner_->name(); }
  NodeId node_count() const override { return inner_->node_count(); }
  NodeId endpoint_count() const override { return inner_->endpoint_count(); }
  unsigned port_count() const override { return inner_->port_count(); }
  std::optional<Geometry> geometry() const override { return inner_->geometry(); }
  bool has_failed_links() const override { return inner_->has_failed_links(); }
  bool routes_take_classes() const override { return inner_->routes_take_classes(); }
  const Topology* in_one_class() const override { return inner_->in_one_class(); }
  bool has_minimal_rule() const override { return inner_->has_minimal_rule(); }
  bool has_route_table() const override { return inner_->has_route_table(); }
  std::vector<unsigned> sides() const override { return inner_->sides(); }
  bool has_router(NodeId node) const override { return inner_->has_router(node); }
  NodeId switch_label(NodeId node) const override { return inner_->switch_label(node); }
  LinkTraits link_traits(Channel channel) const override { return inner_->link_traits(channel); }
  bool has_unequal_links() const override { return inner_->has_unequal_links(); }
  std::optional<Channel> reverse(Channel channel) const override {
    return inner_->reverse(channel);
  }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    inner_->append_route(source, target, route);
  }

 protected:
  const Topology& inner() const { return *inner_; }

 private:
  std::shared_ptr<const Topology> inner_;
};

}  // namespace flitcube
