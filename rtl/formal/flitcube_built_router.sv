// The router as `synth` and `export` build it, on the inputs of the tagged one. If the two agree at
// their ports, what is proved by following tags holds of the router that has none.
module flitcube_built_router #(
    `include "flitcube_settings.svh"
    localparam int TagBits = 0
) (
    input logic clk_i,
    input logic rst_ni,

    // The tagged router's ports.
    input logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o,
    input logic [Channels*VcBits-1:0] vc_i, vc_o,
    input logic [Channels*FlitBits-1:0] data_i, data_o,
    input logic [Channels*CountBits-1:0] length_i, length_o,
    input logic [Lanes-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o
);
  logic [Channels-1:0] valid, tail, unused_tag, same_flit;
  logic [Channels*VcBits-1:0] vc;
  logic [Channels*FlitBits-1:0] data;
  logic [Channels*CountBits-1:0] length;
  logic [Lanes-1:0] credit, ack, blocked, starved;

  flitcube_router #(
      `FLITCUBE_ROUTER_PARAMETERS
      .TAG_BITS(TagBits)
  ) u_router (
      .tag_i({Channels{1'b0}}),
      .tag_o(unused_tag),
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

  for (genvar c = 0; c < Channels; c++) begin : g_output
    assign same_flit[c] = tail[c] == tail_o[c] && vc[c*VcBits+:VcBits] == vc_o[c*VcBits+:VcBits] &&
        data[c*FlitBits+:FlitBits] == data_o[c*FlitBits+:FlitBits] &&
        length[c*CountBits+:CountBits] == length_o[c*CountBits+:CountBits];
  end

  always_comb begin
    if (rst_ni) begin
      no_change_when_built :
      assert ((valid & ~same_flit) == '0 && {valid, credit, ack, blocked, starved} ==
              {valid_o, credit_o, ack_o, blocked_o, starved_o});
    end
  end
endmodule
