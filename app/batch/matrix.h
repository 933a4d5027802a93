#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/io/toml_file.h"

namespace flitcube {

inline constexpr std::uint64_t kMaxPoints = 100'000;

// The settings and options of one run. Options are named without their dashes.
using Point = std::vector<Setting>;

// The value of `key`; empty if the point has none.
std::string value_at(const Point& point, const std::string& key);
Point only_keys(Point point, const std::vector<std::string>& keys);
// `rate=0.1 seed=2`.
std::string point_label(const Point& point);
// In place of any value that the key had.
void put(Point& point, const Setting& setting);
void drop_repeats(std::vector<Point>& points);

// The --rtl-dir and --rtl-param of a command that runs others, as keys of their points.
Point rtl_choice(const SharedOptions& options);

// Every combination of some values for the settings and options of one command.
class Matrix {
 public:
  // `folder` holds the TOML file, and the inputs that it names.
  Matrix(const Command& command, std::filesystem::path folder);

  // Adds an entry of a TOML table: a value, a list, a range, a table of those, or `[[case]]`.
  // A key that was added before loses its old values. Throws InputError for an unknown key.
  void add(const TomlValue& entry);
  void fix(const Setting& setting);

  const Command& command() const { return *command_; }
  bool takes(const std::string& key) const;
  // In the order of adding.
  std::vector<std::string> keys() const;
  std::vector<std::string> varying_keys() const;

  // A real number, since it is wanted most when it is absurd.
  double size() const;
  // The last key varies fastest.
  std::vector<Point> points() const;
  // Whether the run reads a file, which may make it depend on the working directory.
  bool names_inputs(const Point& point) const;
  // What follows `flitcube` on the command line of a point.
  std::vector<std::string> arguments(const Point& point) const;

 private:
  // Alternatives, each of which may set several keys.
  using Axis = std::vector<Point>;

  std::string checked_key(const TomlValue& entry) const;
  Setting setting_of(const std::string& key, const TomlValue& value) const;
  Axis cases_of(const TomlValue& list) const;
  void add_axis(Axis axis);

  const Command* command_;
  std::filesystem::path folder_;
  std::map<std::string, Option> options_;
  std::vector<Axis> axes_;
};

// The command that `name` names, which must not itself run others.
const Command& command_of(const std::vector<Command>& commands, const TomlValue& name);

// Throws InputError, with the count, past kMaxPoints.
void require_sane_size(double points, const std::string& file);

}  // namespace flitcube
