// A router has more wires than a chip has pins. Here one row of registers drives its inputs and
// takes its outputs, so that every timed path runs from a register to a register.
module flitcube_synth_harness #(
    `include "flitcube_settings.svh"
    localparam int InputBits = Channels * (3 + VcBits + FlitBits + CountBits + 2 * AllVcs)
) (
    input  logic clk_i,
    input  logic reset_pin_ni,
    input  logic pin_i,
    output logic pin_o
);
  localparam int OutputBits = InputBits + Channels * 2 * AllVcs;

  logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o, tag_i, tag_o;
  logic [Channels*VcBits-1:0] vc_i, vc_o;
  logic [Channels*FlitBits-1:0] data_i, data_o;
  logic [Channels*CountBits-1:0] length_i, length_o;
  logic [Channels*AllVcs-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o;
  logic [OutputBits-1:0] row_q;
  logic rst_ni;

  flitcube_router #(
      `FLITCUBE_ROUTER_PARAMETERS
      .TAG_BITS(0)
  ) u_router (
      .*
  );

  assign {valid_i, vc_i, data_i, tail_i, length_i, tag_i, credit_i, ack_i} = row_q[InputBits-1:0];
  assign pin_o = row_q[OutputBits-1];

  always_ff @(posedge clk_i) begin
    rst_ni <= reset_pin_ni;
    row_q <= {row_q[OutputBits-2:0], pin_i} ^
        {blocked_o, starved_o, valid_o, vc_o, data_o, tail_o, length_o, tag_o, credit_o, ack_o};
  end
endmodule
