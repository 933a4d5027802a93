#include <gtest/gtest.h>

#include "models/fabric/tracer.h"
#include "sw/topology/kinds/hypercube.h"

namespace flitcube {
namespace {

// Packets of one flit from node 0 to node 1, each `pause` cycles after the delivery of the last.
Trace trace_of_packets(std::size_t count, Cycle pause) {
  const Hypercube cube(1);
  Tracer tracer(cube, false);
  for (Cycle packet = 0; packet < count; ++packet) {
    const Cycle start = packet * (2 + pause);
    tracer.on_flit({0, 0}, 0, 0, true, start + 1);
    tracer.on_delivery(0, {.target = 1, .injected = start, .delivered = start + 2, .bytes = 4});
  }
  tracer.take_stock([](Tag) { return nullptr; });
  return tracer.trace();
}

TEST(Streams, BreakAtEachPauseWhileTheyAreFew) {
  EXPECT_EQ(trace_of_packets(10, 0).streams.size(), 1);
  const Trace trace = trace_of_packets(10, 1);
  EXPECT_EQ(trace.streams.size(), 10);
  EXPECT_EQ(trace.stream_pause, 0);
}

TEST(Streams, GoOnAfterTheListOfPacketsIsFull) {
  constexpr std::size_t kPackets = Trace::kMaxPackets + 5;
  const Trace trace = trace_of_packets(kPackets, 3);
  EXPECT_TRUE(trace.truncated);
  EXPECT_EQ(trace.stream_pause, 4);
  ASSERT_EQ(trace.streams.size(), 1);
  EXPECT_EQ(trace.streams[0].packets, kPackets);
  EXPECT_EQ(trace.streams[0].last, 5 * kPackets - 3);
  EXPECT_EQ(trace.streams[0].uses.at(0).flits, kPackets);
}

}  // namespace
}  // namespace flitcube
