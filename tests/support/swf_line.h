#pragma once

#include <string>

namespace flitcube {

// A job's 18 fields, without a line ending.
inline std::string swf_line(const std::string& id, const std::string& submit,
                            const std::string& run, const std::string& allocated,
                            const std::string& requested = "-1", const std::string& status = "1") {
  return id + " " + submit + " -1 " + run + " " + allocated + " -1 -1 " + requested + " -1 -1 " +
         status + " 1 1 -1 -1 -1 -1 -1";
}

}  // namespace flitcube
