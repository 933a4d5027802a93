// Sends the packets of flitcube_test_plan on one `s_routed` port, with random pauses, and checks
// the node's error pins.
module flitcube_test_source #(
    parameter int SEED = 1,
    parameter int PACKETS = 1,
    parameter int NODE = 0,

    localparam int FlitBits   = flitcube_network_pkg::FlitBits,
    localparam int KeepBits   = flitcube_network_pkg::KeepBits,
    localparam int VcBits     = flitcube_network_pkg::VcBits,
    localparam int DestBits   = flitcube_network_pkg::DestBits,
    localparam int TdestBits  = flitcube_network_pkg::TdestBits,
    localparam int NumberBits = $clog2(PACKETS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [ FlitBits-1:0] tdata_o,
    output logic [ KeepBits-1:0] tkeep_o,
    output logic                 tlast_o,
    output logic [   VcBits-1:0] tid_o,
    output logic [TdestBits-1:0] tdest_o,
    // {no target, too long, malformed}
    input  logic [          2:0] errors_i,

    // The last beat of a packet is taken, which must arrive at so many nodes.
    output logic [DestBits-1:0] due_o,
    output logic                done_o,
    output logic                failed_o
);
  localparam int Endpoints = flitcube_network_pkg::Endpoints;

  // A multicast never stops at its sender, so the count fits.
  function automatic logic [DestBits-1:0] ones(input logic [Endpoints-1:0] bits);
    ones = '0;
    for (int n = 0; n < Endpoints; n++) ones = ones + DestBits'(bits[n]);
  endfunction

  logic [Endpoints-1:0] stops;
  logic [NumberBits-1:0] number_q;
  logic [3:0] beat_q;
  logic [KeepBits-1:0] last_keep;
  logic [2:0] errors, errors_q;
  logic is_willing, offered_q, taken, ends, is_multicast, unused_is_adaptive;

  flitcube_test_stalls #(SEED * 7919 + NODE, 1) u_stalls (
      .clk_i,
      .rst_ni,
      .goes_o(is_willing)
  );

  flitcube_test_plan #(SEED, NumberBits) u_plan (
      .sender_i(DestBits'(NODE)),
      .number_i(number_q),
      .beat_i(beat_q),
      .tkeep_o(last_keep),
      .is_multicast_o(is_multicast),
      .stops_o(stops),
      .is_adaptive_o(unused_is_adaptive),
      .no_target_o(errors[2]),
      .too_long_o(errors[1]),
      .malformed_o(errors[0]),
      .*
  );

  assign done_o = number_q == NumberBits'(PACKETS);
  assign tvalid_o = rst_ni && !done_o && (offered_q || is_willing);
  assign tkeep_o = tlast_o ? last_keep : errors[0] && beat_q == '0 ? '0 : '1;
  assign taken = tvalid_o && tready_i;
  assign ends = taken && tlast_o;
  assign due_o = !ends || errors[2:1] != '0 ? '0 : is_multicast ? ones(stops) : DestBits'(1);
  assign failed_o = errors_i != errors_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {number_q, beat_q, errors_q, offered_q} <= '0;
    end else begin
      if (taken) beat_q <= tlast_o ? '0 : beat_q + 1'b1;
      if (ends) number_q <= number_q + 1'b1;
      errors_q  <= ends ? errors : '0;
      offered_q <= tvalid_o && !tready_i;
    end
  end
endmodule
