// The router as the engines `rtl` and `cosim` see it: one bus each way, so that Verilator's SystemC
// ports are few and of one type. Each channel has a record of 32-bit words on both buses:
//   word 0     {length, vc, 6'b0, tail, valid}
//   word 1     tag
//   word 2     {ack, credit}, 16 bits each
//   word 3     {starved, blocked}
//   the rest   data, padded to a multiple of 64 bits
module flitcube_sim_top #(
    // 0 for the copy that stands for the router as it is built.
    parameter int TAG_BITS = 32,
    // For coverage: tags are small numbers, so they cross the router times an odd constant.
    parameter int SPREAD_TAGS = 0,

    `include "flitcube_settings.svh"
    localparam int PaddedBits = (FLIT_BYTES + 7) / 8 * 64,
    localparam int RecordBits = 128 + PaddedBits
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic [Channels*RecordBits-1:0] bus_i,
    output logic [Channels*RecordBits-1:0] bus_o
);
  localparam logic [31:0] TagFactor = SPREAD_TAGS != 0 ? 32'h9e3779b9 : 1;
  localparam logic [31:0] TagInverse = SPREAD_TAGS != 0 ? 32'h144cbc89 : 1;
  localparam int TagWires = TAG_BITS > 0 ? TAG_BITS : 1;

  logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o;
  logic [Channels*VcBits-1:0] vc_i, vc_o;
  logic [Channels*FlitBits-1:0] data_i, data_o;
  logic [Channels*CountBits-1:0] length_i, length_o;
  logic [Channels*TagWires-1:0] tag_i, tag_o;
  logic [Channels*AllVcs-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, starved_o;

  flitcube_router #(
      `FLITCUBE_ROUTER_PARAMETERS
      .TAG_BITS(TAG_BITS)
  ) u_router (
      .*
  );

  always_comb begin
    for (int c = 0; c < Channels; c++) begin
      valid_i[c] = bus_i[c*RecordBits];
      tail_i[c] = bus_i[c*RecordBits+1];
      vc_i[c*VcBits+:VcBits] = bus_i[c*RecordBits+8+:VcBits];
      length_i[c*CountBits+:CountBits] = bus_i[c*RecordBits+16+:CountBits];
      tag_i[c*TagWires+:TagWires] =
          TAG_BITS > 0 ? TagWires'(bus_i[c*RecordBits+32+:32] * TagFactor) : '0;
      credit_i[c*AllVcs+:AllVcs] = bus_i[c*RecordBits+64+:AllVcs];
      ack_i[c*AllVcs+:AllVcs] = bus_i[c*RecordBits+80+:AllVcs];
      data_i[c*FlitBits+:FlitBits] = bus_i[c*RecordBits+128+:FlitBits];
    end
  end

  always_comb begin
    for (int c = 0; c < Channels; c++) begin
      bus_o[c*RecordBits+:32] = {
        16'(length_o[c*CountBits+:CountBits]),
        8'(vc_o[c*VcBits+:VcBits]),
        6'b0,
        tail_o[c],
        valid_o[c]
      };
      bus_o[c*RecordBits+32+:32] = 32'(tag_o[c*TagWires+:TagWires]) * TagInverse;
      bus_o[c*RecordBits+64+:32] = {16'(ack_o[c*AllVcs+:AllVcs]), 16'(credit_o[c*AllVcs+:AllVcs])};
      bus_o[c*RecordBits+96+:32] = {
        16'(starved_o[c*AllVcs+:AllVcs]), 16'(blocked_o[c*AllVcs+:AllVcs])
      };
      bus_o[c*RecordBits+128+:PaddedBits] = PaddedBits'(data_o[c*FlitBits+:FlitBits]);
    end
  end
endmodule
