#pragma once

#include <algorithm>
#include <vector>

#include "models/config/config.h"

namespace flitcube {

// The rank of one virtual network's flit where it meets others: that network's number, or the
// highest once the flit has been blocked for `starvation_limit` cycles.
class Rank {
 public:
  Rank(const RouterConfig& config, unsigned vnet)
      : own_(config.ranks_vnets() ? vnet : 0),
        highest_(config.ranks_vnets() ? config.vnets - 1 : 0),
        limit_(config.starvation_limit) {}

  unsigned value() const { return limit_ != 0 && blocked_ == limit_ ? highest_ : own_; }

  // At the clock edge.
  void commit(bool was_blocked, bool has_left) {
    if (has_left) {
      blocked_ = 0;
    } else if (was_blocked && blocked_ < limit_) {
      ++blocked_;
    }
  }

 private:
  unsigned own_;
  unsigned highest_;
  unsigned limit_;
  unsigned blocked_ = 0;
};

// Holds back each request that meets one of a higher rank, so that arbiters choose among equals.
// Requests meet at their output, and those that are left then meet at their inlet of the crossbar.
class Priority {
 public:
  struct Request {
    unsigned buffer;
    unsigned output;
    unsigned inlet;
    unsigned rank;
  };

  // Of this cycle.
  std::vector<Request> requests;

  // Once all are in.
  void thin_out() {
    keep_highest(&Request::output);
    keep_highest(&Request::inlet);
  }

 private:
  void keep_highest(unsigned Request::*place) {
    for (const Request& request : requests) {
      if (request.*place >= highest_.size()) highest_.resize(request.*place + 1);
      highest_[request.*place] = 0;
    }
    for (const Request& request : requests) {
      highest_[request.*place] = std::max(highest_[request.*place], request.rank);
    }
    std::erase_if(requests,
                  [&](const Request& request) { return request.rank < highest_[request.*place]; });
  }

  std::vector<unsigned> highest_;
};

}  // namespace flitcube
