#include "models/monitor/protocol_checker.h"

#include <gmock/gmock.h>

#include "sw/topology/kinds/hypercube.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

// Plays a one-port router of two links. With one virtual channel, a field of a header is two bits.
class CheckerAtPins : public testing::Test {
 protected:
  static constexpr Cycle kTimeout = 20;

  void use(RouterConfig config) {
    config.ports = Ports::kOne;
    checker_ = {config, 2, kTimeout};
  }

  static FlitWires flit(std::uint64_t data, bool tail = false, Tag tag = 1) {
    return {.valid = true, .tail = tail, .tag = tag, .data = {data}};
  }

  // For link 1 and then the node; the flits that follow count from 101.
  void packet_in(unsigned flits, Tag tag = 1, unsigned input = 0) {
    for (unsigned index = 0; index < flits; ++index) {
      in(flit(index == 0 ? 0b1110 : 100 + index, index + 1 == flits, tag), input);
    }
  }
  void in(const FlitWires& wires, unsigned input = 0) {
    checker_.on_flit_in(input, wires, now_);
    wait(1);
  }
  void out(const FlitWires& wires, unsigned output = 1) {
    checker_.on_flit_out(output, wires, now_);
    wait(1);
  }
  void credit_out() {
    checker_.on_credits_out(0, {.credit = 1}, now_);
    wait(1);
  }
  void wait(Cycle cycles) {
    for (; cycles > 0; --cycles) checker_.end_edge(now_++);
  }

  std::string report() const {
    const auto& violation = checker_.violation();
    return violation ? describe(*violation, Hypercube(2), 0) : "";
  }

  const FlitWires head_ = flit(0b11);
  ProtocolChecker checker_{{.buffer_flits = 3, .ports = Ports::kOne}, 2, kTimeout};
  Cycle now_ = 0;
};

TEST_F(CheckerAtPins, AllowsAnyDelayWithinTheTimeout) {
  packet_in(2);
  credit_out();
  wait(kTimeout - 3);
  EXPECT_FALSE(checker_.is_at_rest());
  out(head_);
  wait(kTimeout - 1);
  out(flit(101, true));
  wait(kTimeout - 2);
  EXPECT_FALSE(checker_.is_at_rest());
  credit_out();
  wait(10 * kTimeout);
  EXPECT_EQ(report(), "");
  EXPECT_TRUE(checker_.is_at_rest());
}

TEST_F(CheckerAtPins, CatchesAPacketThatLeavesItsVirtualNetwork) {
  use({.vnets = 2});
  packet_in(1);
  FlitWires astray = flit(0b11, true);
  astray.vc = 1;
  out(astray);
  EXPECT_THAT(report(), HasSubstr("virtual channel 1, outside its virtual network"));
}

// With one byte a flit, the counts of links 0 and 1 start at bits 2 and 5.
TEST_F(CheckerAtPins, CatchesAnAdaptivePacketThatBreaksARule) {
  const auto verdict = [&](std::uint64_t header, unsigned link, std::uint8_t vc, unsigned packets) {
    use({.flit_bytes = 1, .vcs = 2, .adaptive = true});
    for (Tag tag = 1; tag <= packets; ++tag) {
      in(flit(0b001'001'00, true, tag));
      FlitWires sent = flit(header, true, tag);
      sent.vc = vc;
      out(sent, link);
    }
    return report();
  };
  EXPECT_EQ(verdict(0b001'000'00, 0, 0, 2), "");
  EXPECT_EQ(verdict(0b000'001'00, 1, 1, 1), "");
  EXPECT_THAT(verdict(0b000'001'00, 1, 0, 1), HasSubstr("virtual channel 0, outside its class"));
  EXPECT_THAT(verdict(0b000'001'00, 1, 1, 2), HasSubstr("a channel that is not empty"));
  EXPECT_THAT(verdict(0b000'001'00, 0, 1, 1), HasSubstr("does not count one down"));
}

// The lowest field has link 1 and the bit for a copy, and the next is the end mark.
TEST_F(CheckerAtPins, CatchesACopyThatIsChangedOrMissing) {
  const auto verdict = [&](std::optional<std::uint64_t> copied_payload) {
    use({.multicast = true});
    in(flit(0b011'110));
    in(flit(7, true));
    for (const unsigned output : {2, 1}) out(flit(0b011), output);
    out(flit(7, true));
    if (copied_payload) out(flit(*copied_payload, true), 2);
    credit_out();
    credit_out();
    wait(3 * kTimeout);
    return report();
  };
  EXPECT_EQ(verdict(7), "");
  EXPECT_THAT(verdict(8), HasSubstr("data is changed"));
  EXPECT_NE(verdict(std::nullopt), "");
}

TEST_F(CheckerAtPins, CatchesAChangedFlit) {
  packet_in(2);
  out(head_);
  out(flit(102, true));
  EXPECT_EQ(report(), "node 0, output link 1 (0->2), cycle 3: a flit's data is changed");
}

TEST_F(CheckerAtPins, CatchesAChangeInTheLastWordOfAWideFlit) {
  use({.flit_bytes = 128});
  packet_in(1);
  FlitWires changed = flit(0b11, true);
  changed.data.back() = 1;
  out(changed);
  EXPECT_THAT(report(), HasSubstr("data is changed"));
}

TEST_F(CheckerAtPins, CatchesAnEarlyTail) {
  packet_in(3);
  out(head_);
  out(flit(101, true));
  EXPECT_THAT(report(), HasSubstr("cycle 4: a flit's tail or length is changed"));
}

TEST_F(CheckerAtPins, CatchesADroppedOrReorderedFlit) {
  packet_in(3);
  out(head_);
  out(flit(102, true));
  EXPECT_THAT(report(), HasSubstr("cycle 4: a flit overtakes an earlier one"));
}

TEST_F(CheckerAtPins, CatchesADroppedOrReorderedPacket) {
  packet_in(1, 1);
  packet_in(1, 2);
  out(flit(0b11, true, 2));
  EXPECT_THAT(report(), HasSubstr("cycle 2: a packet overtakes an earlier one"));
}

TEST_F(CheckerAtPins, CatchesADoubledFlit) {
  packet_in(3);
  out(head_);
  out(flit(101));
  out(flit(101));
  EXPECT_THAT(report(), HasSubstr("cycle 5: a flit is doubled"));
}

TEST_F(CheckerAtPins, CatchesADoubledTail) {
  packet_in(1);
  out(flit(0b11, true));
  out(flit(0b11, true));
  EXPECT_THAT(report(), HasSubstr("cycle 2: a flit is doubled"));
}

TEST_F(CheckerAtPins, CatchesAFlitFromNowhere) {
  out(head_, 2);
  EXPECT_THAT(report(), HasSubstr("ejection 0, cycle 0: a flit is sent that never came in"));
}

TEST_F(CheckerAtPins, CatchesAFlitAtTheWrongPort) {
  packet_in(2);
  out(head_, 0);
  EXPECT_THAT(report(), HasSubstr("output link 0 (0->1), cycle 2: a flit leaves here, though its "
                                  "header names output link 1"));
}

TEST_F(CheckerAtPins, CatchesTwoPacketsOnOneVirtualChannel) {
  packet_in(2, 1, 0);
  packet_in(2, 2, 2);
  out(head_);
  out(flit(0b11, false, 2));
  EXPECT_THAT(report(), HasSubstr("another packet is sent before this one's tail"));
}

TEST_F(CheckerAtPins, CatchesAVirtualChannelOutsideTheClass) {
  use({.vcs = 2});
  in(flit(0b0011'1010, true));
  out(flit(0b0011, true));
  EXPECT_THAT(report(), HasSubstr("virtual channel 0, outside its class"));
}

TEST_F(CheckerAtPins, CatchesAnOverflow) {
  packet_in(4);
  EXPECT_EQ(report(), "node 0, input link 0 (1->0), cycle 3: a flit overflows the buffer");
}

TEST_F(CheckerAtPins, CatchesAFlitWithoutACredit) {
  for (Tag tag = 0; tag < 4; ++tag) {
    packet_in(1, tag);
    credit_out();
    out(flit(0b11, true, tag));
  }
  EXPECT_THAT(report(), HasSubstr("cycle 11: a flit is sent without a credit"));
}

TEST_F(CheckerAtPins, CatchesAnInventedCredit) {
  packet_in(1);
  credit_out();
  credit_out();
  EXPECT_THAT(report(), HasSubstr("input link 0 (1->0), cycle 2: a credit is invented"));
}

TEST_F(CheckerAtPins, DatesALostCreditThoughOthersFollow) {
  packet_in(2);
  out(head_);
  out(flit(101, true));
  credit_out();
  wait(kTimeout - 1);
  EXPECT_EQ(report(), "");
  wait(1);
  EXPECT_THAT(report(), HasSubstr("input link 0 (1->0), cycle 2: a credit is lost"));
}

TEST_F(CheckerAtPins, CatchesAStoppedPort) {
  wait(50);
  packet_in(1);
  wait(kTimeout);
  EXPECT_EQ(report(), "");
  wait(1);
  EXPECT_THAT(report(), HasSubstr("output link 1 (0->2), cycle 50: the port has stopped"));
}

TEST_F(CheckerAtPins, DoesNotTakeAPortWithoutCreditForStopped) {
  use({.buffer_flits = 1});
  in(flit(0b1110));
  credit_out();
  out(head_);
  in(flit(101));
  wait(10 * kTimeout);
  EXPECT_EQ(report(), "");
  EXPECT_FALSE(checker_.is_at_rest());
  checker_.on_credits_out(0, {.starved = 1}, now_);
  wait(1);
  EXPECT_TRUE(checker_.is_at_rest());
  checker_.on_credits_in(1, {.credit = 1}, now_);
  EXPECT_FALSE(checker_.is_at_rest());
}

TEST_F(CheckerAtPins, CatchesALostAcknowledgement) {
  in(flit(0b1110));
  credit_out();
  out(head_);
  checker_.on_credits_in(1, {.ack = 1}, now_);
  wait(kTimeout + 1);
  EXPECT_THAT(report(), HasSubstr("cycle 3: an acknowledgement is lost"));
}

TEST_F(CheckerAtPins, CatchesAnInventedAcknowledgement) {
  checker_.on_credits_out(0, {.ack = 1}, now_);
  EXPECT_THAT(report(), HasSubstr("an acknowledgement is invented"));
}

}  // namespace
}  // namespace flitcube
