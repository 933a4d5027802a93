#include "app/formats/msccl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "app/io/xml_file.h"
#include "models/node/machine.h"
#include "sw/base/named.h"
#include "sw/base/text.h"
#include "tb/workloads/collective/collective_job.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxMscclBytes = 256 << 20;
constexpr std::uint32_t kMaxChunks = 1 << 24;

constexpr auto kCollectives = std::to_array<Named<Operation>>({
    {"allreduce", Operation::kAllReduce},
    {"allgather", Operation::kAllGather},
    {"alltoall", Operation::kAllToAll},
    {"reducescatter", Operation::kReduceScatter},
    {"reduce_scatter", Operation::kReduceScatter},
});

struct StepType {
  std::string_view name;
  bool receives, reads_source, reads_target, stores, sends;
};

constexpr auto kStepTypes = std::to_array<StepType>({
    {"s", false, true, false, false, true},
    {"r", true, false, false, true, false},
    {"rcs", true, false, false, true, true},
    {"rrc", true, true, false, true, false},
    {"rrs", true, true, false, false, true},
    {"rrcs", true, true, false, true, true},
    {"cpy", false, true, false, true, false},
    {"re", false, true, true, true, false},
    {"nop", false, false, false, false, false},
});

// Each step becomes a receive or a local operation, a send, or both. A block is a cpu, and its
// channel the tag of its messages.
class MscclReader {
 public:
  MscclReader(const std::string& name, const std::string& text) : xml_(name, text, "algo") {
    schedule_.program.name = name;
  }

  ChunkSchedule read(ByteCount bytes) && {
    const pugi::xml_node algo = xml_.root();
    read_algo(algo, bytes);
    std::set<std::uint32_t> ranks;
    for (const pugi::xml_node gpu : children(algo, "gpu")) {
      rank_ = number(gpu, "id", 0, collective().ranks - 1);
      if (!ranks.insert(rank_).second) throw xml_.error(gpu, "another <gpu> has this id");
      read_rank(gpu);
    }
    if (ranks.size() != collective().ranks) {
      throw xml_.error(algo, fmt::format("ngpus is {}, and there are {} <gpu>", collective().ranks,
                                         ranks.size()));
    }
    require_memory(algo, schedule_.chunks);
    schedule_.program.finish();
    return std::move(schedule_);
  }

 private:
  struct Buffer {
    std::uint32_t start = 0;
    std::uint32_t chunks = 0;
  };
  struct Block {
    pugi::xml_node element;
    std::uint32_t id = 0;
    // For a sum that is sent on, and stored nowhere.
    Buffer spare;
  };
  // The operations of a step.
  struct Span {
    OpIndex first = 0;
    OpIndex last = 0;
  };

  Collective& collective() { return schedule_.collective; }

  std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) const {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node child : parent.children()) {
      if (child.type() != pugi::node_element) continue;
      if (child.name() != name) {
        throw xml_.error(child, fmt::format("<{}> holds only <{}>, so not {}", parent.name(), name,
                                            excerpt(child.name())));
      }
      found.push_back(child);
    }
    return found;
  }

  std::uint32_t number(pugi::xml_node element, const char* name, std::uint32_t min,
                       std::uint32_t max) const {
    const std::string_view text = xml_.attribute(element, name);
    return xml_.at(element, [&] { return parse_integer(text, name, min, max); });
  }

  template <typename Table>
  const auto& choice(pugi::xml_node element, const char* name, const Table& table) const {
    const std::string_view text = xml_.attribute(element, name);
    return *xml_.at(element, [&] { return &row_named(table, text, name); });
  }

  void read_algo(pugi::xml_node algo, ByteCount bytes) {
    const Operation operation = collective().operation = choice(algo, "coll", kCollectives).value;
    const Rank ranks = schedule_.program.ranks = collective().ranks =
        number(algo, "ngpus", 1, kMaxRanks);
    chunks_ = number(algo, "nchunksperloop", 1, kMaxChunks);
    if (operation != Operation::kAllReduce && chunks_ % ranks != 0) {
      throw xml_.error(
          algo, "each rank has a part of this collective, so ngpus must divide nchunksperloop");
    }
    const ByteCount unit = collective().unit_bytes();
    schedule_.chunk_bytes =
        unit * divide_rounding_up<ByteCount>(std::max(bytes, 1U), unit * chunks_);
    require_memory(algo, chunks_);
    collective().bytes =
        schedule_.chunk_bytes * (collective().has_vector() ? chunks_ : chunks_ / ranks);
    schedule_.result_at = number(algo, "inplace", 0, 1) == 1 ? 0 : chunks_;
  }

  void require_memory(pugi::xml_node element, std::uint64_t chunks) const {
    const std::uint64_t bytes = chunks * schedule_.chunk_bytes;
    if (bytes <= kMaxImageBytes && bytes * schedule_.program.ranks <= kMaxMachineBytes) return;
    throw xml_.error(element, fmt::format("each rank would need {} bytes, and the limits are 1 GiB "
                                          "a rank and {} GiB in all; take fewer bytes",
                                          with_commas(bytes), kMaxMachineBytes >> 30));
  }

  Buffer allocate(pugi::xml_node element, std::uint32_t chunks) {
    require_memory(element, std::uint64_t{used_chunks_} + chunks);
    schedule_.chunks = std::max(schedule_.chunks, used_chunks_ + chunks);
    return {std::exchange(used_chunks_, used_chunks_ + chunks), chunks};
  }

  void lay_out_buffers(pugi::xml_node gpu) {
    const std::uint32_t part = chunks_ / collective().ranks;
    const Buffer own{rank_ * part, part};
    const Buffer whole{0, chunks_};
    input_ = collective().operation == Operation::kAllGather ? own : whole;
    output_ = collective().operation == Operation::kReduceScatter ? own : whole;
    output_.start += schedule_.result_at;
    used_chunks_ = schedule_.result_at + chunks_;
    scratch_ =
        allocate(gpu, gpu.attribute("s_chunks") ? number(gpu, "s_chunks", 0, kMaxChunks) : 0);
  }

  void read_rank(pugi::xml_node gpu) {
    lay_out_buffers(gpu);
    // By block and step.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<pugi::xml_node, Span>> steps;
    std::set<std::uint32_t> ids;
    for (const pugi::xml_node tb : children(gpu, "tb")) {
      Block block{tb, number(tb, "id", 0, INT32_MAX)};
      if (!ids.insert(block.id).second)
        throw xml_.error(tb, "another <tb> of this rank has this id");
      for (const pugi::xml_node step : children(tb, "step")) {
        const std::pair key(block.id, number(step, "s", 0, INT32_MAX));
        if (!steps.try_emplace(key, step, read_step(step, block)).second) {
          throw xml_.error(step, "another <step> of this block has this s");
        }
      }
    }
    std::vector<RankWait>& waits = schedule_.program.waits;
    for (auto entry = steps.begin(); entry != steps.end(); ++entry) {
      const auto& [step, span] = entry->second;
      if (entry != steps.begin() && std::prev(entry)->first.first == entry->first.first) {
        waits.push_back({span.first, std::prev(entry)->second.second.last});
      }
      if (xml_.attribute(step, "depid") == "-1") continue;
      const std::pair key(number(step, "depid", 0, INT32_MAX), number(step, "deps", 0, INT32_MAX));
      if (!steps.contains(key)) {
        throw xml_.error(
            step, fmt::format("this waits for step {} of block {}, which rank {} lacks", key.second,
                              key.first, rank_));
      }
      waits.push_back({span.first, steps.at(key).second.last});
    }
  }

  std::uint32_t address(pugi::xml_node step, const char* name, const char* offset,
                        std::uint32_t chunks) const {
    const std::string_view letter = xml_.attribute(step, name);
    const Buffer buffer = std::array{input_, output_, scratch_}[xml_.at(step, [&] {
      return parse_choice(letter, name, {"i", "o", "s"});
    })];
    const std::uint32_t first = number(step, offset, 0, kMaxChunks);
    if (first + chunks <= buffer.chunks) return buffer.start + first;
    throw xml_.error(step, fmt::format("this needs {} chunks of the buffer {}, which has {}",
                                       first + chunks, letter, buffer.chunks));
  }

  Span read_step(pugi::xml_node step, Block& block) {
    const StepType& type = choice(step, "type", kStepTypes);
    const auto first = static_cast<OpIndex>(schedule_.program.ops.size());
    ChunkMove move{type.stores || type.sends ? number(step, "cnt", 1, kMaxChunks) : 0};
    if (type.reads_source) move.from = address(step, "srcbuf", "srcoff", move.chunks);
    if (type.stores) move.to = address(step, "dstbuf", "dstoff", move.chunks);
    if (type.reads_target) move.with = move.to;
    if (type.receives && !type.stores) {
      if (block.spare.chunks < move.chunks) block.spare = allocate(step, move.chunks);
      move.to = block.spare.start;
    }
    if (type.receives || !type.sends) {
      add(type.receives ? RankOp::Kind::kReceive : RankOp::Kind::kCompute, move, step, block);
    }
    if (type.sends) {
      add(RankOp::Kind::kSend, {move.chunks, type.receives ? move.to : move.from}, step, block);
    }
    const auto last = static_cast<OpIndex>(schedule_.program.ops.size() - 1);
    if (last != first) schedule_.program.waits.push_back({last, first});
    return {first, last};
  }

  void add(RankOp::Kind kind, const ChunkMove& move, pugi::xml_node step, const Block& block) {
    RankOp op{.kind = kind, .rank = rank_, .cpu = block.id, .line = xml_.line_of(step)};
    if (kind != RankOp::Kind::kCompute) {
      const char* const side = kind == RankOp::Kind::kSend ? "send" : "recv";
      if (xml_.attribute(block.element, side) == "-1") {
        throw xml_.error(step,
                         fmt::format("this step needs a peer, and its block has {}=\"-1\"", side));
      }
      op.peer = number(block.element, side, 0, collective().ranks - 1);
      op.tag = number(block.element, "chan", 0, INT32_MAX);
      op.amount = std::uint64_t{move.chunks} * schedule_.chunk_bytes;
    }
    schedule_.program.ops.push_back(op);
    schedule_.moves.push_back(move);
  }

  XmlFile xml_;
  ChunkSchedule schedule_;
  // Of the whole buffer.
  std::uint32_t chunks_ = 0;
  // Of the rank that is being read.
  std::uint32_t rank_ = 0;
  Buffer input_, output_, scratch_;
  std::uint32_t used_chunks_ = 0;
};

}  // namespace

ChunkSchedule read_msccl(LineReader lines, ByteCount bytes) {
  return MscclReader(lines.name(), lines.rest(kMaxMscclBytes)).read(bytes);
}

}  // namespace flitcube
