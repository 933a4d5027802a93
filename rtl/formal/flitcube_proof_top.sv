// A router between lawful neighbours. Reset lasts one cycle, and the prover chooses every `free_`
// input. Nothing is assumed: the neighbours turn any choice into lawful traffic.
module flitcube_proof_top #(
    parameter int QUIET_CYCLES = 12,
    parameter int MAX_WAIT = 0,
    parameter bit GATED = 1'b0,  // the built router has clock gates

    `include "flitcube_settings.svh"
    localparam int ShownBits = 4 + VcBits + FlitBits + CountBits + 2 * AllVcs
) (
    input logic                          clk_i,
    input logic [          Channels-1:0] free_valid_i,
    input logic [   Channels*VcBits-1:0] free_vc_i,
    input logic [ Channels*FlitBits-1:0] free_data_i,
    input logic [          Channels-1:0] free_tail_i,
    input logic [Channels*CountBits-1:0] free_length_i,
    input logic [             Lanes-1:0] free_credit_i,
    input logic [             Lanes-1:0] free_ack_i,
    input logic [     $clog2(Lanes)-1:0] free_lane_i,
    input logic                          free_watch_i,
    input logic [                   1:0] free_gate_i,

    // For a waveform: the wires of each channel's input, then those of its output.
    output logic [Channels*2*ShownBits-1:0] shown_o,
    output logic [            Channels-1:0] bound_for_o
);
  logic rst_ni;
  initial rst_ni = 1'b0;
  always @(posedge clk_i) rst_ni <= 1'b1;

  logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o;
  logic [Channels*VcBits-1:0] vc_i, vc_o;
  logic [Channels*FlitBits-1:0] data_i, data_o;
  logic [Channels*CountBits-1:0] length_i, length_o;
  logic [Channels*2-1:0] tag_i, tag_o;
  logic [Lanes-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o;

  assign vc_i   = AllVcs > 1 ? free_vc_i : '0;
  assign data_i = free_data_i;
  assign ack_i  = Acks ? free_ack_i : '0;

  flitcube_router #(
      `FLITCUBE_ROUTER_PARAMETERS
      .TAG_BITS(2)
  ) u_router (
      .*
  );

  flitcube_built_router u_built (.*);

  if (GATED) begin : g_gate
    flitcube_gate_properties u_gate (
        .clk_i,
        .free_clock_i (free_gate_i[0]),
        .free_enable_i(free_gate_i[1])
    );
  end else begin : g_no_gate
    logic unused_gate;
    assign unused_gate = ^free_gate_i;
  end

  logic [Channels-1:0] head;
  logic [Lanes-1:0] arrives, owes, leaves, any_credit, all_credits, held;
  logic [Lanes*CountBits-1:0] room;

  for (genvar c = 0; c < Channels; c++) begin : g_channel
    flitcube_lawful_sender u_sender (
        .clk_i,
        .rst_ni,
        .free_valid_i(free_valid_i[c]),
        .free_tail_i(free_tail_i[c]),
        .free_length_i(free_length_i[c*CountBits+:CountBits]),
        .vc_i(vc_i[c*VcBits+:VcBits]),
        .credit_i(credit_o[c*AllVcs+:AllVcs]),
        .sends_o(arrives[c*AllVcs+:AllVcs]),
        .head_o(head[c]),
        .tail_o(tail_i[c]),
        .length_o(length_i[c*CountBits+:CountBits]),
        .lacks_credits_o(owes[c*AllVcs+:AllVcs])
    );
    assign valid_i[c] = |arrives[c*AllVcs+:AllVcs];

    flitcube_lawful_receiver #(
        .BUFFER_FLITS(BUFFER_FLITS),
        .VCS(AllVcs)
    ) u_receiver (
        .clk_i,
        .rst_ni,
        .free_credit_i(free_credit_i[c*AllVcs+:AllVcs]),
        .valid_i(valid_o[c]),
        .vc_i(vc_o[c*VcBits+:VcBits]),
        .tail_i(tail_o[c]),
        .credit_o(credit_i[c*AllVcs+:AllVcs]),
        .receives_o(leaves[c*AllVcs+:AllVcs]),
        .has_room_o(any_credit[c*AllVcs+:AllVcs]),
        .empty_o(all_credits[c*AllVcs+:AllVcs]),
        .in_a_packet_o(held[c*AllVcs+:AllVcs]),
        .room_o(room[c*AllVcs*CountBits+:AllVcs*CountBits])
    );

    assign shown_o[c*2*ShownBits+:2*ShownBits] = {2 * ShownBits{rst_ni}} & {
      ack_i[c*AllVcs+:AllVcs], credit_i[c*AllVcs+:AllVcs], tag_o[c*2+:2],
      length_o[c*CountBits+:CountBits], data_o[c*FlitBits+:FlitBits],
      vc_o[c*VcBits+:VcBits], tail_o[c], valid_o[c],
      ack_o[c*AllVcs+:AllVcs], credit_o[c*AllVcs+:AllVcs], tag_i[c*2+:2],
      length_i[c*CountBits+:CountBits], data_i[c*FlitBits+:FlitBits],
      vc_i[c*VcBits+:VcBits], tail_i[c], valid_i[c]
    };
  end

  flitcube_port_properties #(
      .QUIET_CYCLES(QUIET_CYCLES),
      .MAX_WAIT(MAX_WAIT)
  ) u_properties (
      .tags(tag_i),
      .*
  );

`ifdef FLITCUBE_LEMMAS
  // lemma_inputs.txt joins its inputs to the registers that they name.
  flitcube_lemmas #(.MAX_WAIT(MAX_WAIT)) u_lemmas ();
`endif
endmodule
