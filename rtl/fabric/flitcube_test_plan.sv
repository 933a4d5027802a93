// The beats that the self-test sends, as a function of their sender and their packet's number. So a
// receiver can check them without hearing from the sender. The first byte is that number.
module flitcube_test_plan #(
    parameter int SEED = 1,
    parameter int NUMBER_BITS = 5,

    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int KeepBits = flitcube_network_pkg::KeepBits,
    localparam int VcBits   = flitcube_network_pkg::VcBits,
    localparam int DestBits = flitcube_network_pkg::DestBits
) (
    input logic [   DestBits-1:0] sender_i,
    input logic [NUMBER_BITS-1:0] number_i,
    input logic [            3:0] beat_i,

    output logic [FlitBits-1:0] tdata_o,
    // Of the last beat.
    output logic [KeepBits-1:0] tkeep_o,
    output logic                tlast_o,
    output logic [  VcBits-1:0] tid_o,
    output logic [DestBits-1:0] tdest_o,

    // The packet is to raise these pins. A malformed one lacks the bytes of its first beat.
    output logic no_target_o,
    output logic too_long_o,
    output logic malformed_o
);
  localparam int MaxBeats = flitcube_network_pkg::MaxBeats;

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
  logic unused_bits;

  // Four packets in a row are of one stream, so that they could overtake each other.
  assign of_burst = mixed(32'({number_i >> 2, sender_i}));
  assign of_packet = mixed(~(32'({number_i, sender_i})));
  assign unused_bits = ^{of_burst, of_packet};
  assign {tid_o, tdest_o} = of_burst[VcBits+DestBits-1:0];

  // Most are short. A few are of up to 16 beats, and may be too long.
  assign last_beat = of_packet[3:0] & (of_packet[5:4] == '0 ? 4'd15 : MaxBeats == 1 ? 4'd0 :
      MaxBeats == 2 || MaxBeats == 3 ? 4'd1 : 4'd3);
  assign tlast_o = beat_i == last_beat;

  for (genvar i = 0; i < KeepBits; i++) begin : g_byte
    assign tkeep_o[i] = i == 0 || of_packet[8+i%23];
    assign tdata_o[i*8+:8] = i == 0 && beat_i == '0 ? 8'(number_i) :
        of_packet[16+i%9+:8] ^ {beat_i, beat_i} ^ 8'(i * 37);
  end

  assign no_target_o = 32'(tdest_o) >= flitcube_network_pkg::Endpoints;
  assign too_long_o = !no_target_o && MaxBeats != 0 && 32'(last_beat) + 1 > MaxBeats;
  assign malformed_o = of_packet[8:6] == '0 && last_beat != '0;
endmodule
