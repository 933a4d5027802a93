#pragma once

#include "app/io/line_reader.h"
#include "tb/workloads/program/chunk_schedule.h"

namespace flitcube {

// An MSCCL schedule for a whole buffer of `bytes`, which are rounded up to whole chunks. Throws
// InputError, naming the file and the line.
ChunkSchedule read_msccl(LineReader lines, ByteCount bytes);

}  // namespace flitcube
