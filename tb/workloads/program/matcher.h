#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "tb/workloads/program/rank_program.h"

namespace flitcube {

// Pairs messages with receives by source and tag, first come first.
class Matcher {
 public:
  // `program` must outlive this.
  explicit Matcher(const RankProgram& program);

  // Each returns its partner, or else is kept for one.
  std::optional<OpIndex> add_receive(OpIndex receive);
  std::optional<OpIndex> add_message(OpIndex send);

 private:
  // The receiving rank, the source and the tag.
  using Envelope = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
  // By envelope, and then by the order of coming.
  using Queues = std::map<std::pair<Envelope, std::uint64_t>, OpIndex>;

  static Queues::iterator oldest(Queues& queues, const Envelope& envelope);
  // Those of the receives that could take its message.
  template <typename Visit>
  void for_each_envelope(OpIndex send, Visit visit) const;

  const RankProgram& program_;
  bool has_any_source_ = false;
  bool has_any_tag_ = false;
  std::uint64_t count_ = 0;
  Queues receives_;
  Queues messages_;
};

}  // namespace flitcube
