#pragma once

#include <cstdint>
#include <string_view>

namespace flitcube {

struct Unit {
  std::string_view name;
  // In text, for a value that is no whole number.
  int decimals = 2;
};

namespace units {

inline constexpr Unit kNone{""};
inline constexpr Unit kCycles{"cycles"};
inline constexpr Unit kSeconds{"s"};
inline constexpr Unit kBytes{"bytes"};
inline constexpr Unit kHops{"hops"};
inline constexpr Unit kNodes{"nodes"};
inline constexpr Unit kLoad{"flits per node per cycle", 4};
inline constexpr Unit kByteLoad{"bytes per node per cycle", 4};
inline constexpr Unit kFlitRate{"flits a cycle", 4};
// Of 1; shown as a percentage.
inline constexpr Unit kShare{"share", 1};
inline constexpr Unit kTimes{"×"};
inline constexpr Unit kPicojoules{"pJ"};
inline constexpr Unit kMegahertz{"MHz", 1};
inline constexpr Unit kArea{"µm²", 0};

}  // namespace units

enum class Better : std::uint8_t { kNeither, kLower, kHigher };

// All that text, JSON, sweeps, expectations and pages know of a figure.
struct FigureInfo {
  std::string_view key;
  Unit unit;
  // Users read it in a list of keys, so it must stand by itself.
  std::string_view meaning;
  Better better;
  // Of its line or column in text. Without one, text leaves it out.
  std::string_view label;
  // Its line, if the value with its unit will not do. `{key}` stands for a figure inside it or
  // beside it, and a part in [brackets] goes if such a figure is absent or 0.
  std::string_view wording;
};

// T is bool, std::uint64_t, std::int64_t, double, std::string, a vector of strings or doubles,
// Results for a group, or Table. Results point to their figures, so declare each as a constant.
template <typename T>
struct Figure : FigureInfo {
  constexpr Figure(std::string_view its_key, Unit its_unit, std::string_view its_meaning,
                   Better is_better = Better::kNeither, std::string_view its_label = "",
                   std::string_view its_wording = "")
      : FigureInfo{its_key, its_unit, its_meaning, is_better, its_label, its_wording} {}
};

}  // namespace flitcube
