#pragma once

#include <map>
#include <string>

#include "sw/base/context.h"

namespace flitcube {

// What the program lends to the library: phases go to the status line, and inputs to their record.
const Context& program_context();

// Puts another in its place, on this thread and while it lives.
class LentContext {
 public:
  explicit LentContext(const Context& context);
  LentContext(const LentContext&) = delete;
  ~LentContext();

 private:
  const Context* outer_;
};

// The files that a result depends on, each with its content_stamp() when it was first read. They
// tell a stored result from a stale one.
using InputStamps = std::map<std::string, std::string>;

// Starts that record, which grows from then on. Until then an input costs nothing.
const InputStamps& record_inputs();

}  // namespace flitcube
