#include "app/workloads/call_options.h"

#include <fmt/format.h>

#include "app/formats/msccl.h"
#include "sw/base/text.h"

namespace flitcube {

void CallOptions::declare(Options& options) {
  options.add("--op", operation_, value_among(kOperations), "The operation");
  options.add(
      "--bytes", bytes_, byte_size(kMaxImageBytes),
      "The whole vector of a broadcast or a sum, or buffer of --msccl; otherwise one block");
  options.add("--algorithm", algorithm_, value_among(kAlgorithms),
              "How the data travels; by default the fastest way");
  options
      .add("--msccl", msccl_, input_file(),
           "An MSCCL schedule, which gives the operation and its steps")
      .excludes({"--algorithm"}, "--msccl and {} both say how the data travels; give one");
}

bool CallOptions::names_collective() const {
  if (operation_ || msccl_) return true;
  if (algorithm_) throw InputError("--algorithm is for --op, which is missing");
  if (bytes_.given) throw InputError("--bytes is the size of --op, which is missing");
  return false;
}

std::shared_ptr<const ChunkSchedule> CallOptions::read_schedule() const {
  if (!msccl_) return nullptr;
  auto schedule =
      std::make_shared<const ChunkSchedule>(read_msccl(LineReader(*msccl_), bytes_.value));
  const Operation own = schedule->collective.operation;
  if (operation_.value_or(own) == own) return schedule;
  throw InputError(fmt::format("--op is {}, and {} is for {}", name_in(kOperations, *operation_),
                               *msccl_, name_in(kOperations, own)));
}

void CallOptions::notice_padding(const ChunkSchedule& schedule,
                                 std::vector<std::string>& notices) const {
  const std::uint64_t bytes = schedule.collective.data_bytes();
  if (bytes == bytes_.value) return;
  notices.push_back(
      fmt::format("{} cuts its buffer into equal chunks, so that has {} bytes, and not {}.",
                  schedule.program.name, with_commas(bytes), with_commas(bytes_.value)));
}

}  // namespace flitcube
