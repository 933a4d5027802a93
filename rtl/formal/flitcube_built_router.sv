// The router as `synth` and `export` build it, on the inputs of the tagged one. If the two agree at
// their ports, what is proved by following tags holds of the router that has none.
module flitcube_built_router #(
    parameter int LINKS = 2,
    parameter int CHANNELS = 4,
    parameter int FLIT_BYTES = 1,
    parameter int BUFFER_FLITS = 2,
    parameter int STAGES = 1,
    parameter int VCS = 1,
    parameter logic [8*20-1:0] SWITCHING = "wormhole",
    parameter logic [8*20-1:0] ARBITER = "round-robin",
    parameter logic [8*20-1:0] PORTS = "all",

    localparam int Lanes = CHANNELS * VCS,
    localparam int FlitBits = 8 * FLIT_BYTES,
    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    // The tagged router's ports.
    input logic [CHANNELS-1:0] valid_i, valid_o, tail_i, tail_o,
    input logic [CHANNELS*VcBits-1:0] vc_i, vc_o,
    input logic [CHANNELS*FlitBits-1:0] data_i, data_o,
    input logic [CHANNELS*CountBits-1:0] length_i, length_o,
    input logic [Lanes-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o
);
  logic [CHANNELS-1:0] valid, tail, unused_tag, same_flit;
  logic [CHANNELS*VcBits-1:0] vc;
  logic [CHANNELS*FlitBits-1:0] data;
  logic [CHANNELS*CountBits-1:0] length;
  logic [Lanes-1:0] credit, ack, blocked, starved;

  flitcube_router #(
      .LINKS(LINKS),
      .FLIT_BYTES(FLIT_BYTES),
      .BUFFER_FLITS(BUFFER_FLITS),
      .STAGES(STAGES),
      .VCS(VCS),
      .SWITCHING(SWITCHING),
      .ARBITER(ARBITER),
      .PORTS(PORTS),
`ifdef FLITCUBE_FURTHER_PARAMETERS
      `FLITCUBE_FURTHER_PARAMETERS
`endif
      .TAG_BITS(0)
  ) u_router (
      .tag_i({CHANNELS{1'b0}}),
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

  for (genvar c = 0; c < CHANNELS; c++) begin : g_output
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
