#include "tb/workloads/program/schedule_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "sw/base/text.h"
#include "tb/experiment/seat.h"

namespace flitcube {

// The messages that leave one rank, and those that come to it. Each has addresses of its own while
// it is under way, by which the DMAs name it.
class ScheduleRun::Mailbox final : public Resident {
 public:
  Mailbox(ScheduleRun& run, NodeId node) : run_(run), node_(node) {
    run.seat().fabric().residents().add(node, run.group_, *this);
  }
  Mailbox(const Mailbox&) = delete;
  ~Mailbox() { run_.seat().fabric().residents().remove(node_, run_.group_); }

  Address add_leaving(std::span<const std::uint8_t> bytes) {
    const Address at = room_in(leaving_, bytes.size());
    leaving_[at].bytes.assign(bytes.begin(), bytes.end());
    return at;
  }
  Address add_coming(OpIndex send, ByteCount bytes) {
    const Address at = room_in(coming_, bytes);
    coming_[at] = {std::vector<std::uint8_t>(bytes), send, bytes};
    return at;
  }

 private:
  struct Letter {
    std::vector<std::uint8_t> bytes;
    OpIndex send = 0;
    ByteCount missing = 0;
  };
  using Letters = std::map<Address, Letter>;

  // After the last, or else in the first gap.
  Address room_in(const Letters& letters, std::uint64_t bytes) const {
    const auto end_of = [](const auto& letter) {
      return letter.first + letter.second.bytes.size();
    };
    std::uint64_t at = letters.empty() ? 0 : end_of(*letters.rbegin());
    if (at + bytes <= kMaxImageBytes) return at;
    at = 0;
    for (auto next = letters.begin(); next != letters.end() && at + bytes > next->first; ++next) {
      at = end_of(*next);
    }
    if (at + bytes <= kMaxImageBytes) return at;
    throw InputError(
        fmt::format("node {} has over 1 GiB of messages under way; take fewer bytes", node_));
  }

  static Letters::iterator holding(Letters& letters, Address address) {
    return std::prev(letters.upper_bound(address));
  }

  std::span<const std::uint8_t> read(std::uint32_t address, ByteCount bytes) override {
    const auto letter = holding(leaving_, address);
    return std::span(letter->second.bytes).subspan(address - letter->first, bytes);
  }
  void on_sent(std::uint32_t from, ByteCount /*bytes*/) override { leaving_.erase(from); }

  // A faulty router can deliver any placement, and the scoreboard then fails the run.
  Letters::iterator place_of(ByteCount offset, std::uint64_t bytes) {
    if (coming_.empty() || offset < coming_.begin()->first) return coming_.end();
    const auto letter = holding(coming_, offset);
    return offset + bytes <= letter->first + letter->second.bytes.size() ? letter : coming_.end();
  }
  void write(ByteCount offset, std::span<const std::uint8_t> bytes) override {
    const auto letter = place_of(offset, bytes.size());
    if (letter == coming_.end()) return;
    std::copy(bytes.begin(), bytes.end(), letter->second.bytes.begin() + (offset - letter->first));
  }
  void on_received(const Arrival& arrival) override {
    const auto letter = place_of(arrival.offset, arrival.bytes);
    if (letter == coming_.end() || (letter->second.missing -= arrival.bytes) != 0) return;
    const OpIndex send = letter->second.send;
    run_.arrived_[send] = std::move(coming_.extract(letter).mapped().bytes);
    run_.on_arrival(send);
  }

  ScheduleRun& run_;
  NodeId node_;
  Letters leaving_;
  Letters coming_;
};

ScheduleRun::ScheduleRun(Seat& seat, const ChunkSchedule& schedule, std::vector<NodeId> nodes,
                         std::uint64_t seed)
    : ProgramRun(seat, schedule.program, std::move(nodes)),
      schedule_(schedule),
      data_(schedule.collective, seed),
      memory_(std::uint64_t{schedule.program.ranks} * schedule.chunks * schedule.chunk_bytes,
              ZeroedBlock::Use::kSparse),
      group_(seat.fabric().residents().new_group()),
      routing_(seat.stage.routes.value().routing_of(seat.needs)),
      random_(seat.seed()) {
  for (Rank rank = 0; rank < schedule.program.ranks; ++rank) {
    mailboxes_.push_back(std::make_unique<Mailbox>(*this, node_of(rank)));
    data_.load(rank, memory_from(rank, 0));
  }
}

ScheduleRun::~ScheduleRun() = default;

std::span<std::uint8_t> ScheduleRun::memory_from(Rank rank, std::uint32_t chunk) const {
  const std::uint64_t bytes = schedule_.chunk_bytes;
  return {memory_.data() + (std::uint64_t{rank} * schedule_.chunks + chunk) * bytes,
          (schedule_.chunks - chunk) * bytes};
}

void ScheduleRun::carry(OpIndex send) {
  const RankOp& op = op_at(send);
  Fabric& fabric = seat().fabric();
  const auto bytes = memory_from(op.rank, schedule_.moves[send].from.value()).first(op.amount);
  Route route;
  routing_->append_route(node_of(op.rank), node_of(op.peer), random_, route);
  std::vector<std::uint8_t> header(fabric.format().header_bytes(route.size()));
  fabric.start({.group = group_,
                .source = node_of(op.rank),
                .header = fabric.format().write_header(route, header),
                .from = mailboxes_[op.rank]->add_leaving(bytes),
                .bytes = static_cast<ByteCount>(op.amount),
                .offset = mailboxes_[op.peer]->add_coming(send, op.amount),
                .account = seat().account()});
}

void ScheduleRun::on_end(OpIndex op, OpIndex send) {
  const ChunkMove& move = schedule_.moves[op];
  if (move.chunks == 0 || op_at(op).kind == RankOp::Kind::kSend) return;
  const Rank rank = op_at(op).rank;
  const ByteCount bytes = move.chunks * schedule_.chunk_bytes;
  std::vector<std::uint8_t> sum;
  if (op != send) sum = std::move(arrived_.extract(send).mapped());
  if (op != send && sum.size() != bytes) {
    throw InputError(
        fmt::format("{}:{}: this takes {} chunks, and its message, from line {}, has {}",
                    schedule_.program.name, op_at(op).line, move.chunks, op_at(send).line,
                    schedule_.moves[send].chunks));
  }
  for (const std::optional<std::uint32_t> chunk : {move.from, move.with}) {
    if (!chunk) continue;
    const std::uint8_t* const term = memory_from(rank, *chunk).data();
    sum.empty() ? sum.assign(term, term + bytes) : add_words(sum.data(), term, bytes);
  }
  std::ranges::copy(sum, memory_from(rank, move.to).begin());
}

std::span<const std::uint8_t> ScheduleRun::result_of(Rank rank) {
  if (rank >= schedule_.program.ranks) return {};
  const Extent result = data_.result_of(rank);
  return memory_from(rank, schedule_.result_at).subspan(result.start, result.bytes);
}

std::uint64_t ScheduleRun::check(Results& failures) {
  ProgramRun::check(failures);
  if (!done()) return 0;
  if (unreceived_messages() != 0) {
    failures.fail(
        fmt::format("no step receives {} of the messages", with_commas(unreceived_messages())));
  }
  std::uint64_t bytes = 0;
  for (Rank rank = 0; rank < schedule_.program.ranks; ++rank) {
    if (const auto wrong = data_.first_difference(rank, memory_from(rank, schedule_.result_at))) {
      failures.fail(fmt::format("byte {} of the result, in chunk {}, is wrong at rank {}, node {}",
                                *wrong, *wrong / schedule_.chunk_bytes, rank, node_of(rank)));
      break;
    }
    bytes += data_.result_of(rank).bytes;
  }
  return bytes;
}

}  // namespace flitcube
