#include "app/batch/run_record.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/exit_status.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/random.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

void add_single_values(const Json& object, const std::string& prefix, Json& fields) {
  for (const auto& entry : object.items()) {
    if (entry.value().is_object()) {
      add_single_values(entry.value(), prefix + entry.key() + ".", fields);
    } else if (!entry.value().is_array() && !entry.value().is_null()) {
      fields[prefix + entry.key()] = entry.value();
    }
  }
}

std::string complaint_of(const ProgramResult& result) {
  constexpr std::size_t kMaxBytes = 2000;
  constexpr std::string_view kPrefix = "flitcube: ";
  std::string_view text = trimmed(result.err).substr(0, kMaxBytes);
  if (text.starts_with(kPrefix)) text.remove_prefix(kPrefix.size());
  if (result.status <= 128) return std::string(text);
  return fmt::format("ended by signal {}{}{}", result.status - 128, text.empty() ? "" : ": ", text);
}

// Changes when the file does, or a file in the folder.
std::string change_stamp(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) {
    return fmt::format("{} {}", std::filesystem::file_size(path, error),
                       std::filesystem::last_write_time(path, error).time_since_epoch().count());
  }
  std::vector<std::string> stamps;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    if (entry.path().extension().string().starts_with(".sv")) stamps.push_back(change_stamp(entry));
  }
  std::ranges::sort(stamps);
  return joined(stamps, " ");
}

}  // namespace

std::string RunRecord::error() const { return joined(failures, "; "); }

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::vector<std::string> json_command(const Arguments& arguments) {
  std::vector<std::string> words{own_program()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.emplace_back("--json");
  return words;
}

RunRecord record_of(const ProgramResult& result) {
  Json printed = json_or_discarded(result.out);
  if (result.status > kCheckFailed || !printed.is_object()) {
    return {result.status, {complaint_of(result)}};
  }
  RunRecord record{result.status, printed.value("failed_checks", std::vector<std::string>())};
  if (record.failures.empty() && result.status != 0) record.failures = {"a check failed"};
  for (const char* key : {"schema", "version", "command"}) printed.erase(key);
  add_single_values(printed, "", record.fields);
  return record;
}

void save_record(const std::filesystem::path& file, const RunRecord& record) {
  write_file(file, json_text({{"status", record.status},
                              {"failures", record.failures},
                              {"fields", record.fields}}));
}

std::optional<RunRecord> load_record(const std::filesystem::path& file) {
  constexpr std::uint64_t kMaxBytes = 1 << 24;
  try {
    const Json saved = parse_json(read_file(file, kMaxBytes), file);
    if (!saved.at("fields").is_object()) return std::nullopt;
    return RunRecord{saved.at("status"), saved.at("failures"), saved.at("fields")};
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string run_name(const Arguments& arguments) {
  std::string identity = change_stamp(own_program());
  for (const std::string& word : arguments) {
    identity += '\0' + word + '\0' + change_stamp(word.substr(word.starts_with("file:") ? 5 : 0));
  }
  return text_digest(identity);
}

std::string text_digest(std::string_view text) {
  std::uint64_t digest = 1;
  for (const unsigned char byte : text) digest = scramble(digest + byte + 1);
  return fmt::format("{:016x}", digest);
}

}  // namespace flitcube
