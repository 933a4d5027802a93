#pragma once

#include <string>

#include "app/networks/file_graph.h"

namespace flitcube {

// Throws InputError, naming the file and the line.
FileGraph read_graphml(const std::string& name, const std::string& text);

}  // namespace flitcube
