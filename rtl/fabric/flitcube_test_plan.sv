// The beats that the self-test sends, as a function of their sender and their packet's number. So a
// receiver can check them without hearing from the sender. The first byte is that number.
module flitcube_test_plan #(
    parameter int SEED = 1,
    parameter int NUMBER_BITS = 5,

    localparam int Endpoints = flitcube_network_pkg::Endpoints,
    localparam int TdestBits = flitcube_network_pkg::TdestBits,
    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int KeepBits = flitcube_network_pkg::KeepBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int DestBits = flitcube_network_pkg::DestBits
) (
    input logic [   DestBits-1:0] sender_i,
    input logic [NUMBER_BITS-1:0] number_i,
    input logic [            3:0] beat_i,

    output logic [ FlitBits-1:0] tdata_o,
    // Of the last beat.
    output logic [ KeepBits-1:0] tkeep_o,
    output logic                 tlast_o,
    output logic [   VcBits-1:0] tid_o,
    output logic [TdestBits-1:0] tdest_o,

    // A multicast is to arrive at these nodes, and an adaptive packet in any order.
    output logic                 is_multicast_o,
    output logic [Endpoints-1:0] stops_o,
    output logic                 is_adaptive_o,

    // The packet is to raise these pins. A malformed one lacks the bytes of its first beat.
    output logic no_target_o,
    output logic too_long_o,
    output logic malformed_o
);
  localparam int MaxBeats = flitcube_network_pkg::MaxBeats;
  localparam bit Multicasts = flitcube_network_pkg::StreamsMulticast != 0;
  localparam bit Adapts = flitcube_network_pkg::StreamsAdapt != 0;
  localparam int WayBits = DestBits + Endpoints;
  localparam logic [(Multicasts ? Endpoints : 1)*WayBits-1:0] Ways = flitcube_network_pkg::TestWays;

  function automatic logic [31:0] mixed(input logic [31:0] value);
    mixed = value ^ 32'((SEED + 1) * 32'h9e3779b9);
    for (int round = 0; round < 2; round++) begin
      mixed = mixed ^ mixed << 13;
      mixed = mixed ^ mixed >> 17;
      mixed = mixed ^ mixed << 5;
      mixed = mixed ^ (mixed >> 7 & mixed >> 12);
    end
  endfunction

  logic [31:0] of_burst, of_packet;
  logic [3:0] last_beat;
  logic [DestBits-1:0] target, far_end;
  logic [2:0] draw;
  logic [1:0] kind;
  logic unused_bits;

  // Four packets in a row are of one stream, so that they could overtake each other.
  assign of_burst = mixed(32'({number_i >> 2, sender_i}));
  assign of_packet = mixed(~(32'({number_i, sender_i})));
  assign unused_bits = ^{of_burst, of_packet};
  assign {draw, tid_o, target} = of_burst[3+VcBits+DestBits-1:0];

  // Half are of the further kinds that the fabric has, and an eighth of one that none has.
  assign kind = !Multicasts && !Adapts || draw < 3'd3 ? 2'd0 :
      draw == 3'd7 ? 2'd3 : Multicasts && (draw[0] || !Adapts) ? 2'd1 : 2'd2;
  assign {is_multicast_o, is_adaptive_o} = {kind == 2'd1, kind == 2'd2};
  assign {far_end, stops_o} = Ways[(Multicasts?32'(sender_i) : 0)*WayBits+:WayBits];
  assign tdest_o = TdestBits'({kind, is_multicast_o ? far_end : target});

  // Most are short. A few are of up to 16 beats, and may be too long.
  assign last_beat = of_packet[3:0] & (of_packet[5:4] == '0 ? 4'd15 : MaxBeats == 1 ? 4'd0 :
      MaxBeats == 2 || MaxBeats == 3 ? 4'd1 : 4'd3);
  assign tlast_o = beat_i == last_beat;

  for (genvar i = 0; i < KeepBits; i++) begin : g_byte
    assign tkeep_o[i] = i == 0 || of_packet[8+i%23];
    assign tdata_o[i*8+:8] = i == 0 && beat_i == '0 ? 8'(number_i) :
        of_packet[16+i%9+:8] ^ {beat_i, beat_i} ^ 8'(i * 37);
  end

  assign no_target_o = kind == 2'd3 || 32'(tdest_o[DestBits-1:0]) >= Endpoints;
  assign too_long_o = !no_target_o && MaxBeats != 0 && 32'(last_beat) + 1 > MaxBeats;
  assign malformed_o = of_packet[8:6] == '0 && last_beat != '0;
endmodule
