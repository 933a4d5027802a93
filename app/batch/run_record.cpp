#include "app/batch/run_record.h"

#include <fmt/format.h>
#include <sched.h>

#include <sstream>

#include "app/cli/exit_status.h"
#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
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
  std::istringstream lines(result.err);
  std::string without_notices;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("flitcube: note: ")) without_notices += line + '\n';
  }
  std::string_view text = trimmed(without_notices).substr(0, kMaxBytes);
  if (text.starts_with(kPrefix)) text.remove_prefix(kPrefix.size());
  if (result.status <= 128) return std::string(text);
  return fmt::format("ended by signal {}{}{}", result.status - 128, text.empty() ? "" : ": ", text);
}

std::vector<std::string> json_command(const Arguments& arguments, unsigned threads) {
  std::vector<std::string> words{own_program()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), {"--json", kInBatchOption, std::to_string(threads)});
  return words;
}

}  // namespace

std::string RunRecord::error() const { return joined(failures, "; "); }

unsigned usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

RunProcess::RunProcess(const Arguments& arguments, std::string_view input, unsigned threads)
    : process_(json_command(arguments, threads), {}, input) {}

RunRecord RunProcess::wait() {
  RunRecord record = record_of(process_.wait());
  record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return record;
}

RunRecord record_of(const ProgramResult& result) {
  std::istringstream lines(result.out);
  const auto next_line = [&] {
    std::string line;
    std::getline(lines, line);
    return line;
  };
  Json printed = json_or_discarded(next_line());
  if (result.status > kCheckFailed || !printed.is_object()) {
    return {result.status, {complaint_of(result)}};
  }
  RunRecord record{result.status, printed.value("failed_checks", std::vector<std::string>())};
  if (record.failures.empty() && result.status != 0) record.failures = {"a check failed"};
  record.notices = printed.value("notices", std::vector<std::string>());
  const Json inputs = json_or_discarded(next_line());
  if (inputs.is_object()) inputs.get_to(record.inputs);
  record.declarations = next_line();
  for (const char* key : {"schema", "version", "command"}) printed.erase(key);
  add_single_values(printed, "", record.fields);
  return record;
}

// The digest tells damage that still parses, such as a changed digit.
void save_record(const std::filesystem::path& file, const RunRecord& record) {
  Json saved{{"status", record.status},
             {"failures", record.failures},
             {"fields", record.fields},
             {"notices", record.notices},
             {"inputs", record.inputs},
             {"seconds", record.seconds},
             {"declarations", record.declarations}};
  const std::string digest = text_digest(json_text(saved));
  saved["digest"] = digest;
  write_file(file, json_text(saved));
}

std::optional<RunRecord> load_record(const std::filesystem::path& file) {
  constexpr std::uint64_t kMaxBytes = 1 << 24;
  try {
    Json saved = parse_json(read_file(file, kMaxBytes, kNoContext), file);
    const std::string digest = saved.at("digest");
    saved.erase("digest");
    if (digest != text_digest(json_text(saved))) return std::nullopt;
    return RunRecord{saved.at("status"),
                     saved.at("failures"),
                     saved.at("fields"),
                     saved.at("notices"),
                     saved.at("inputs"),
                     saved.at("seconds"),
                     saved.value("declarations", "")};
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string run_name(const Arguments& arguments) {
  static const std::string program = content_stamp(own_program());
  std::string identity = program;
  for (const std::string& word : arguments) identity += '\0' + word;
  return text_digest(identity);
}

}  // namespace flitcube
