#include <fmt/format.h>

#include <string_view>

#include "app/regress/regression.h"
#include "app/report/coverage_table.h"

namespace flitcube {
namespace {

std::string xml_text(const std::string& text) {
  const std::string valid_utf8 = json_or_discarded(json_text(text));
  std::string escaped;
  for (const unsigned char byte : valid_utf8) {
    if (std::string_view("<>&\"\n\t").find(byte) != std::string::npos) {
      escaped += fmt::format("&#{};", byte);
    } else {
      // XML has no way to write the other control characters.
      escaped += byte < ' ' ? '?' : byte;
    }
  }
  return escaped;
}

std::string test_case(const JudgedRun& run) {
  const std::string name = run.label.empty() ? run.scenario : run.scenario + " " + run.label;
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                                        xml_text(run.scenario), xml_text(name), run.seconds);
  if (run.failures.empty()) return start + "/>\n";
  return fmt::format("{}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n", start,
                     xml_text(run.failures[0]), xml_text(failure_report(run)));
}

}  // namespace

std::string junit_xml(const std::string& suite_name, const Regression& regression) {
  std::string cases;
  double seconds = 0;
  for (const JudgedRun& run : regression.runs) {
    cases += test_case(run);
    seconds += run.seconds;
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}" time="{5:.3f}">
  <testsuite name="{2}" tests="{0}" failures="{1}" errors="0" time="{5:.3f}">
{3}    <system-out>{4}</system-out>
  </testsuite>
</testsuites>
)",
                     regression.runs.size(), regression.failed(), xml_text(suite_name), cases,
                     xml_text(coverage_table(regression.coverage)), seconds);
}

}  // namespace flitcube
