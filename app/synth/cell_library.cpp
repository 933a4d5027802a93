#include "app/synth/cell_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/synth/liberty_syntax.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr auto kNotForLogic = std::to_array<const char*>(
    {"dont_use", "pad_cell", "is_level_shifter", "is_isolation_cell", "always_on"});

std::string whole_text(LineReader& lines) {
  std::string text;
  while (const auto line = lines.next()) {
    (text += *line) += '\n';
    if (text.size() > CellLibrary::kMaxBytes) throw lines.error("a library may have up to 512 MiB");
  }
  return text;
}

std::string bare(std::string function) {
  std::erase_if(function,
                [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });
  return function;
}

// The place of `value` on `axis`: an index, and the share of the way to the next. Past the ends,
// that share is below 0 or above 1.
std::pair<std::size_t, double> place_on(const std::vector<double>& axis, double value) {
  std::size_t index = 0;
  while (index + 2 < axis.size() && axis[index + 1] <= value) ++index;
  if (axis.size() == 1 || axis[index + 1] <= axis[index]) return {index, 0};
  return {index, (value - axis[index]) / (axis[index + 1] - axis[index])};
}

// The groups of one kind, by supply rail. Those of a rail are alternatives, for different states or
// causes, while the rails all spend at once.
std::map<std::string, std::vector<const LibertyGroup*>> by_rail(const LibertyGroup& parent,
                                                                std::string_view kind) {
  std::map<std::string, std::vector<const LibertyGroup*>> rails;
  for (const LibertyGroup& group : parent.groups) {
    if (group.kind == kind) rails[group.text("related_pg_pin")].push_back(&group);
  }
  return rails;
}

class LibraryReader {
 public:
  LibraryReader(const LibertyGroup& root, CellLibrary& library) : root_(root), library_(library) {
    library.ns_per_unit = 1e9 * unit("time_unit", 1e-9);
    pf_ = 1e12 * unit("capacitive_load_unit", 1e-12);
    mw_ = 1e3 * unit("leakage_power_unit", 1e-9);
    const double volt = unit("voltage_unit", 1);
    library.volts = volt * number(root, "nom_voltage");
    pj_ = pf_ * volt * volt;
    for (const LibertyGroup& group : root.groups) {
      if (group.kind == "power_lut_template") templates_[group.name] = &group;
    }
  }

  void add_cell(const LibertyGroup& group) {
    LibraryCell& cell = library_.cells[group.name];
    cell.area_um2 = number(group, "area");
    cell.leakage_mw = mw_ * leakage(group);
    cell.is_flip_flop = group.find("ff") != nullptr;
    cell.is_latch = group.find("latch") != nullptr;
    std::vector<const LibertyGroup*> inputs, outputs;
    for (const LibertyGroup& pin : group.groups) {
      if (pin.kind != "pin") continue;
      cell.pins[pin.name] = read_pin(pin);
      if (pin.text("direction") == "input") inputs.push_back(&pin);
      if (pin.text("direction") == "output") outputs.push_back(&pin);
    }
    if (cell.is_flip_flop) keep_smaller(library_.flip_flop, group.name);
    if (cell.is_latch && inputs.size() == 2) consider_latch(group, outputs);
    if (cell.is_flip_flop || cell.is_latch || outputs.size() != 1) return;
    const std::string function = bare(outputs[0]->text("function"));
    has_gate_ = has_gate_ || (inputs.size() == 2 && !function.empty());
    if (inputs.size() != 1) return;
    const std::string& input = inputs[0]->name;
    if (function == input) keep_smaller(library_.buffer, group.name);
    has_inverter_ = has_inverter_ || function == '!' + input || function == input + '\'';
  }

  void require_logic() const {
    std::vector<std::string> missing;
    if (library_.flip_flop.empty()) missing.emplace_back("flip-flop");
    if (library_.buffer.empty()) missing.emplace_back("buffer");
    if (!has_inverter_) missing.emplace_back("inverter");
    if (!has_gate_) missing.emplace_back("gate with two inputs");
    if (missing.empty()) return;
    throw error(root_, "a router needs cells that this library lacks: it has no " +
                           joined(missing, " and no "));
  }

 private:
  InputError error(const LibertyGroup& group, std::string_view cause) const {
    return InputError(fmt::format("{}:{}: {}", library_.file, group.line, cause));
  }

  std::vector<double> numbers(const LibertyGroup& group, const std::string& key,
                              const std::string& text, double scale = 1) const {
    std::vector<double> values;
    try {
      for (const std::string_view word : split(text, ", \t")) {
        values.push_back(scale * parse_real(word, key, -1e15, 1e15));
      }
    } catch (const InputError& cause) {
      throw error(group, cause.what());
    }
    return values;
  }

  double number(const LibertyGroup& group, const std::string& key) const {
    const std::vector<double> values = numbers(group, key, group.text(key));
    return values.empty() ? 0 : values[0];
  }

  // Such as `10ps` or `1,ff`, in seconds or farads.
  double unit(const std::string& key, double usual) const {
    const std::string text = lower_case(root_.text(key));
    if (text.empty()) return usual;
    const std::size_t letters = std::min(text.find_first_not_of("0123456789., "), text.size());
    const std::vector<double> factor = numbers(root_, key, text.substr(0, letters));
    const std::string_view name = trimmed(std::string_view(text).substr(letters));
    const std::size_t power = name.size() == 2 ? std::string_view(" munpf").find(name[0]) : 0;
    if (factor.size() != 1 || factor[0] <= 0 || name.empty() || power == name.npos) {
      throw error(root_, fmt::format("{} is {}, which is no unit", key, excerpt(text)));
    }
    return factor[0] * std::pow(1e-3, static_cast<double>(power));
  }

  double leakage(const LibertyGroup& cell) const {
    if (!cell.text("cell_leakage_power").empty()) return number(cell, "cell_leakage_power");
    const auto rails = by_rail(cell, "leakage_power");
    double sum = rails.empty() ? number(root_, "default_cell_leakage_power") : 0;
    for (const auto& [rail, states] : rails) {
      for (const LibertyGroup* state : states) {
        sum += number(*state, "value") / static_cast<double>(states.size());
      }
    }
    return sum;
  }

  LibraryCell::Pin read_pin(const LibertyGroup& group) const {
    LibraryCell::Pin pin{.capacitance_pf = pf_ * number(group, "capacitance")};
    for (const auto& [rail, cases] : by_rail(group, "internal_power")) {
      for (const LibertyGroup* power : cases) {
        for (const LibertyGroup& table : power->groups) {
          EnergyCurve& curve = pin.curves.emplace_back(read_curve(table));
          curve.related_pin = power->text("related_pin");
          curve.weight = (table.kind == "power" ? 1 : 0.5) / static_cast<double>(cases.size());
        }
      }
    }
    return pin;
  }

  EnergyCurve read_curve(const LibertyGroup& table) const {
    EnergyCurve curve{.pj = numbers(table, "values", table.text("values"), pj_)};
    const auto shape = templates_.find(table.name);
    bool slew_comes_first = false;
    for (const char* axis : {"1", "2"}) {
      if (shape == templates_.end()) break;
      const std::string variable = shape->second->text(std::string("variable_") + axis);
      if (variable.empty()) break;
      const std::string key = std::string("index_") + axis;
      const bool is_slew = variable.find("transition") != variable.npos;
      slew_comes_first = slew_comes_first || (is_slew && *axis == '1');
      (is_slew ? curve.slews_ns : curve.loads_pf) =
          numbers(table, key, table.text(key).empty() ? shape->second->text(key) : table.text(key),
                  is_slew ? library_.ns_per_unit : pf_);
    }
    const std::size_t loads = curve.loads_pf.size(), slews = curve.slews_ns.size();
    // A third axis, the load of another output, is taken at its first value.
    const std::size_t depth = loads * slews == 0 ? 0 : curve.pj.size() / (loads * slews);
    if (depth == 0 || depth * loads * slews != curve.pj.size()) {
      throw error(table, "the values of this table do not match its indices");
    }
    const std::vector<double> given = std::exchange(curve.pj, {});
    for (std::size_t at = 0; at < loads * slews; ++at) {
      curve.pj.push_back(given[depth * (slew_comes_first ? at % slews * loads + at / slews : at)]);
    }
    return curve;
  }

  bool is_smaller(const std::string& name, const std::string& than) const {
    return than.empty() || library_.cells[name].area_um2 < library_.cells[than].area_um2;
  }
  void keep_smaller(std::string& kept, const std::string& name) const {
    if (is_smaller(name, kept)) kept = name;
  }

  void consider_latch(const LibertyGroup& cell, const std::vector<const LibertyGroup*>& outputs) {
    const LibertyGroup& latch = *cell.find("latch");
    std::string enable = bare(latch.text("enable"));
    const bool opens_when_high =
        std::erase_if(enable, [](char letter) { return letter == '!' || letter == '\''; }) == 0;
    const std::string data = bare(latch.text("data_in"));
    const auto& pins = library_.cells[cell.name].pins;
    for (const LibertyGroup* output : outputs) {
      if (bare(output->text("function")) == latch.name.substr(0, latch.name.find(',')) &&
          pins.contains(enable) && pins.contains(data) &&
          is_smaller(cell.name, library_.latch ? library_.latch->cell : "")) {
        library_.latch = {cell.name, enable, data, output->name, opens_when_high};
      }
    }
  }

  const LibertyGroup& root_;
  CellLibrary& library_;
  double pf_, mw_, pj_;
  std::map<std::string, const LibertyGroup*> templates_;
  bool has_inverter_ = false;
  bool has_gate_ = false;
};

}  // namespace

double EnergyCurve::at(double load_pf, double slew_ns) const {
  const std::pair<std::size_t, double> column = place_on(slews_ns, slew_ns);
  const auto in_row = [&](std::size_t row) {
    const double* values = &pj[row * slews_ns.size() + column.first];
    return column.second == 0 ? values[0] : std::lerp(values[0], values[1], column.second);
  };
  const auto [row, share] = place_on(loads_pf, load_pf);
  return share == 0 ? in_row(row) : std::lerp(in_row(row), in_row(row + 1), share);
}

CellLibrary::CellLibrary(LineReader lines) : file(lines.name()), text(whole_text(lines)) {
  const LibertyGroup root = parse_liberty(text, file);
  name = root.name;
  LibraryReader reader(root, *this);
  for (const LibertyGroup& group : root.groups) {
    if (group.kind != "cell") continue;
    if (std::ranges::none_of(kNotForLogic,
                             [&](const char* key) { return group.text(key) == "true"; })) {
      reader.add_cell(group);
      continue;
    }
    // The lines stay, so that the tools' messages fit the file.
    for (std::size_t at = group.begin; at < group.end; ++at) {
      if (text[at] != '\n') text[at] = ' ';
    }
  }
  reader.require_logic();
  // osu018 gives its latch no area, which would make clock gates free.
  for (auto& [cell_name, cell] : cells) {
    if (cell.is_latch && cell.area_um2 == 0) cell.area_um2 = cells[flip_flop].area_um2;
  }
}

std::filesystem::path stock_library_file() {
  for (const std::filesystem::path prefix : {"/usr/share", "/usr/local/share"}) {
    auto file = prefix / "qflow/tech/osu018/osu018_stdcells.lib";
    if (std::filesystem::exists(file)) return file;
  }
  throw InputError(
      "the library osu018 is not installed (on Debian: apt-get install qflow-tech-osu018); or name "
      "a Liberty file");
}

}  // namespace flitcube
