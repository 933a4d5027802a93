#include "app/report/perfetto.h"

#include <fmt/format.h>

#include <iterator>
#include <map>
#include <set>
#include <tuple>

namespace flitcube {
namespace {

// The format counts in microseconds.
std::string timestamp(Cycle cycle) { return fmt::format("{}.{:03}", cycle / 1000, cycle % 1000); }

// Written as text, not through a JSON tree: there may be millions of events, and no user's text.
class TraceEvents {
 public:
  void add_packet(std::size_t index, const Delivery& packet) {
    const std::string common =
        fmt::format(R"("cat":"packet","name":"packets sent","id":{},"pid":{})", index,
                    process_of(packet.source));
    add(R"({{"ph":"b",{},"ts":{},"args":{{"packet":{},"target":{},"hops":{},"flits":{},)"
        R"("queued_cycles":{}}}}})",
        common, timestamp(packet.created), index, packet.target, packet.hops, packet.flits,
        packet.injected - packet.created);
    add(R"({{"ph":"e",{},"ts":{}}})", common, timestamp(packet.delivered));
  }

  // The viewer joins the slices of one `bind_id` with arrows.
  void add_use(const ChannelUse& use, const Delivery& packet, bool follows, bool continues) {
    add(R"({{"ph":"X","cat":"channel","name":"{} to {}","pid":{},"tid":{},"ts":{},"dur":{},)"
        R"("bind_id":{},"flow_in":{},"flow_out":{},"args":{{"packet":{},"flits":{}}}}})",
        packet.source, packet.target, process_of(use.from), thread_of(use), timestamp(use.first),
        timestamp(use.last + 1 - use.first), use.packet + 1, follows, continues, use.packet,
        use.flits);
    ++busy_changes_[use.first];
    --busy_changes_[use.last + 1];
  }

  std::string finish(bool truncated) && {
    add_name("process", kFabricProcess, 0, "fabric");
    int busy = 0;
    for (const auto& [cycle, change] : busy_changes_) {
      add(R"({{"ph":"C","name":"channels","pid":{},"ts":{},"args":{{"in use":{}}}}})",
          kFabricProcess, timestamp(cycle), busy += change);
    }
    text_ += fmt::format("\n],\"otherData\":{{\"truncated\":{}}}}}\n", truncated);
    return std::move(text_);
  }

 private:
  // Processes and threads share one range of numbers, in which 0 is special.
  static constexpr std::size_t kFabricProcess = 1;
  static constexpr std::size_t kFirstThread = kFabricProcess + 1 + kMaxNodes;

  template <typename... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += text_.ends_with('[') ? "\n" : ",\n";
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  void add_name(const char* kind, std::size_t process, std::size_t thread,
                const std::string& name) {
    add(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})", kind, process,
        thread, name);
  }

  std::size_t process_of(NodeId node) {
    const std::size_t process = kFabricProcess + 1 + node;
    if (named_nodes_.insert(node).second) {
      add_name("process", process, 0, fmt::format("node {}", node));
    }
    return process;
  }

  std::size_t thread_of(const ChannelUse& use) {
    const auto [place, is_new] =
        threads_.try_emplace({use.from, use.port, use.vc}, kFirstThread + threads_.size());
    if (is_new) {
      add_name("thread", process_of(use.from), place->second,
               fmt::format("to node {}, vc {}", use.to, use.vc));
    }
    return place->second;
  }

  std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
  std::set<NodeId> named_nodes_;
  std::map<std::tuple<NodeId, Port, std::uint8_t>, std::size_t> threads_;
  std::map<Cycle, int> busy_changes_;
};

}  // namespace

std::string perfetto_trace(const Trace& trace) {
  TraceEvents events;
  for (std::size_t index = 0; index < trace.packets.size(); ++index) {
    events.add_packet(index, trace.packets[index]);
  }
  for (std::size_t index = 0; index < trace.uses.size(); ++index) {
    const ChannelUse& use = trace.uses[index];
    const auto same_packet_at = [&](std::size_t other) {
      return other < trace.uses.size() && trace.uses[other].packet == use.packet;
    };
    events.add_use(use, trace.packets[use.packet], same_packet_at(index - 1),
                   same_packet_at(index + 1));
  }
  return std::move(events).finish(trace.truncated);
}

}  // namespace flitcube
