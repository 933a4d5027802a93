// Takes the packets of one `m_axis` port, with random stalls, and holds each beat against
// flitcube_test_plan.
module flitcube_test_sink #(
    parameter int SEED = 1,
    parameter int PACKETS = 1,
    parameter int PORT = 0,

    localparam int FlitBits   = flitcube_network_pkg::FlitBits,
    localparam int KeepBits   = flitcube_network_pkg::KeepBits,
    localparam int VcBits     = flitcube_network_pkg::VcBits,
    localparam int DestBits   = flitcube_network_pkg::DestBits,
    localparam int NumberBits = $clog2(PACKETS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                tvalid_i,
    output logic                tready_o,
    input  logic [FlitBits-1:0] tdata_i,
    input  logic [KeepBits-1:0] tkeep_i,
    input  logic                tlast_i,
    input  logic [  VcBits-1:0] tid_i,
    input  logic [  DestBits:0] tuser_i,

    // The last beat of a packet is taken.
    output logic       received_o,
    // What is wrong with the beat that is taken: its {bytes, order, TID, sender or target}.
    output logic [3:0] failures_o
);
  localparam int Node = PORT / flitcube_network_pkg::Locals;
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  // The multicasts of a sender and TID are a stream of their own.
  localparam int Kinds = 1 + flitcube_network_pkg::StreamsMulticast;
  localparam int Streams = Kinds * Endpoints << VcBits;
  localparam int StreamBits = $clog2(Streams);

  logic [DestBits-1:0] sender;
  logic [flitcube_network_pkg::TdestBits-1:0] tdest;
  logic [Endpoints-1:0] stops;
  logic [StreamBits-1:0] stream;
  logic [NumberBits-1:0] number, number_q;
  logic [3:0] beat_q, failures;
  // For each stream, the lowest number that may still come.
  logic [Streams*NumberBits-1:0] next_numbers_q;
  logic [FlitBits-1:0] tdata;
  logic [KeepBits-1:0] last_keep;
  logic [VcBits-1:0] tid;
  logic damaged, taken, tlast, too_long, malformed, no_target, is_multicast, is_adaptive;
  logic unused_bits;

  flitcube_test_stalls #(SEED * 104729 + PORT, 3) u_stalls (
      .clk_i,
      .rst_ni,
      .goes_o(tready_o)
  );

  assign {damaged, sender} = tuser_i;
  assign number = beat_q == '0 ? tdata_i[NumberBits-1:0] : number_q;
  assign stream = StreamBits'(32'({sender, tid_i}) * Kinds + 32'(is_multicast));
  assign unused_bits = ^{tdest, stops};
  assign taken = tvalid_i && tready_o;
  assign received_o = taken && tlast_i;

  flitcube_test_plan #(SEED, NumberBits) u_plan (
      .sender_i(sender),
      .number_i(number),
      .beat_i(beat_q),
      .tdata_o(tdata),
      .tkeep_o(last_keep),
      .tlast_o(tlast),
      .tid_o(tid),
      .tdest_o(tdest),
      .is_multicast_o(is_multicast),
      .stops_o(stops),
      .is_adaptive_o(is_adaptive),
      .no_target_o(no_target),
      .too_long_o(too_long),
      .malformed_o(malformed)
  );

  assign failures = {
    too_long || {tdata_i, tlast_i, damaged} != {tdata, tlast, tlast && malformed} ||
        tkeep_i != (tlast ? last_keep : {KeepBits{1'b1}}),
    !is_adaptive && number < next_numbers_q[stream*NumberBits+:NumberBits],
    tid_i != tid,
    no_target || (is_multicast ? !stops[Node] : tdest[DestBits-1:0] != DestBits'(Node))
  };
  assign failures_o = taken ? failures : '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) beat_q <= '0;
    else if (taken) beat_q <= tlast_i ? '0 : beat_q + 1'b1;
    number_q <= number;

    if (!rst_ni) next_numbers_q <= 0;
    else if (received_o && !is_adaptive)
      next_numbers_q[stream*NumberBits+:NumberBits] <= number + 1'b1;
  end
endmodule
