// Planted in a copy of flitcube_router: runs the synthesized netlist on the same inputs, and stops
// the simulation when an output differs. The netlist has no tags.
`define NO_ICE40_DEFAULT_ASSIGNMENTS
`include "cells.vh"

module flitcube_netlist_check #(
    parameter int CHANNELS = 2,
    parameter int FLIT_BITS = 8,
    parameter int VCS = 1,
    parameter int VC_BITS = 1,
    parameter int COUNT_BITS = 1
) (
    input logic clk_i,
    input logic rst_ni,
    input logic [CHANNELS-1:0] valid_i, valid_o, tail_i, tail_o,
    input logic [CHANNELS*VC_BITS-1:0] vc_i, vc_o,
    input logic [CHANNELS*FLIT_BITS-1:0] data_i, data_o,
    input logic [CHANNELS*COUNT_BITS-1:0] length_i, length_o,
    input logic [CHANNELS*VCS-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o
);
  logic [CHANNELS-1:0] valid, tail;
  logic [CHANNELS*VC_BITS-1:0] vc;
  logic [CHANNELS*FLIT_BITS-1:0] data;
  logic [CHANNELS*COUNT_BITS-1:0] length;
  logic [CHANNELS*VCS-1:0] credit, ack, blocked, starved;
  logic same;

  flitcube_netlist u_netlist (
      .tag_i('0),
      .tag_o(),
      .valid_o(valid),
      .vc_o(vc),
      .data_o(data),
      .tail_o(tail),
      .length_o(length),
      .credit_o(credit),
      .ack_o(ack),
      .blocked_o(blocked),
      .starved_o(starved),
      .*
  );

  always_comb begin
    same = {valid, credit, ack, blocked, starved} ==
        {valid_o, credit_o, ack_o, blocked_o, starved_o};
    for (int c = 0; c < CHANNELS; c++) begin
      if (valid_o[c]) begin
        same &= tail[c] == tail_o[c] && vc[c*VC_BITS+:VC_BITS] == vc_o[c*VC_BITS+:VC_BITS];
        same &= data[c*FLIT_BITS+:FLIT_BITS] == data_o[c*FLIT_BITS+:FLIT_BITS];
        same &= length[c*COUNT_BITS+:COUNT_BITS] == length_o[c*COUNT_BITS+:COUNT_BITS];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_ni && !same) $fatal(1, "the netlist differs from the RTL");
  end
endmodule
