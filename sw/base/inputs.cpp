#include "sw/base/inputs.h"

#include "sw/base/digest.h"

namespace flitcube {
namespace {

// Global, since a file may be opened at any depth and none may be missed.
InputStamps* recorded_inputs = nullptr;

}  // namespace

void note_input(const std::filesystem::path& path) {
  if (recorded_inputs == nullptr || recorded_inputs->contains(path)) return;
  recorded_inputs->emplace(path, content_stamp(path));
}

InputRecorder::InputRecorder() { recorded_inputs = &stamps_; }
InputRecorder::~InputRecorder() { recorded_inputs = nullptr; }

}  // namespace flitcube
