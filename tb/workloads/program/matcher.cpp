#include "tb/workloads/program/matcher.h"

namespace flitcube {

Matcher::Matcher(const RankProgram& program) : program_(program) {
  for (const RankOp& op : program.ops) {
    has_any_source_ |= op.peer == RankOp::kAny;
    has_any_tag_ |= op.tag == RankOp::kAny;
  }
}

Matcher::Queues::iterator Matcher::oldest(Queues& queues, const Envelope& envelope) {
  const auto first = queues.lower_bound({envelope, 0});
  return first != queues.end() && first->first.first == envelope ? first : queues.end();
}

template <typename Visit>
void Matcher::for_each_envelope(OpIndex send, Visit visit) const {
  const RankOp& op = program_.ops[send];
  visit(Envelope{op.peer, op.rank, op.tag});
  if (has_any_source_) visit(Envelope{op.peer, RankOp::kAny, op.tag});
  if (has_any_tag_) visit(Envelope{op.peer, op.rank, RankOp::kAny});
  if (has_any_source_ && has_any_tag_) visit(Envelope{op.peer, RankOp::kAny, RankOp::kAny});
}

std::optional<OpIndex> Matcher::add_receive(OpIndex receive) {
  const RankOp& op = program_.ops[receive];
  const Envelope wanted{op.rank, op.peer, op.tag};
  const auto message = oldest(messages_, wanted);
  if (message == messages_.end()) {
    receives_[{wanted, count_++}] = receive;
    return std::nullopt;
  }
  const std::uint64_t number = message->first.second;
  const OpIndex send = message->second;
  for_each_envelope(send, [&](Envelope envelope) { messages_.erase({envelope, number}); });
  return send;
}

std::optional<OpIndex> Matcher::add_message(OpIndex send) {
  auto first = receives_.end();
  for_each_envelope(send, [&](Envelope envelope) {
    const auto own = oldest(receives_, envelope);
    if (own == receives_.end()) return;
    if (first == receives_.end() || own->first.second < first->first.second) first = own;
  });
  if (first != receives_.end()) return receives_.extract(first).mapped();
  for_each_envelope(send, [&](Envelope envelope) { messages_[{envelope, count_}] = send; });
  ++count_;
  return std::nullopt;
}

}  // namespace flitcube
