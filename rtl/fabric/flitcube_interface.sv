// One local channel of a node, with an AXI4-Stream port each way. A beat is
// {tid, tlast, tuser, tdata}.
module flitcube_interface #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,
    parameter bit NEEDS_ROOM = 1'b0,
    parameter bit NEEDS_EMPTY = 1'b0,
    parameter bit ACKS = 1'b0,
    parameter int INJECT_CYCLES = 1,
    parameter int INJECT_CREDIT_CYCLES = 1,
    parameter int EJECT_CYCLES = 1,
    parameter int EJECT_CREDIT_CYCLES = 1,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VcBits + 1 + CountBits + FLIT_BITS,
    localparam int ForwardBits = 1 + BeatBits,
    localparam int BackBits = 2 * VCS
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                in_tvalid_i,
    output logic                in_tready_o,
    input  logic [BeatBits-1:0] in_beat_i,
    output logic                wrong_length_o,

    output logic                out_tvalid_o,
    input  logic                out_tready_i,
    output logic [BeatBits-1:0] out_beat_o,

    // To and from the router, as flitcube_link bundles them.
    output logic [ForwardBits-1:0] forward_o,
    input  logic [   BackBits-1:0] back_i,
    input  logic [ForwardBits-1:0] forward_i,
    output logic [   BackBits-1:0] back_o
);
  logic [ForwardBits-1:0] leaving, arriving;
  logic [BackBits-1:0] received_back, sent_back;

  flitcube_injector #(
      .LINKS(LINKS),
      .FLIT_BITS(FLIT_BITS),
      .BUFFER_FLITS(BUFFER_FLITS),
      .VCS(VCS),
      .NEEDS_ROOM(NEEDS_ROOM),
      .NEEDS_EMPTY(NEEDS_EMPTY),
      .ACKS(ACKS)
  ) u_injector (
      .clk_i,
      .rst_ni,
      .tvalid_i (in_tvalid_i),
      .tready_o (in_tready_o),
      .beat_i   (in_beat_i),
      .wrong_length_o,
      .forward_o(leaving),
      .back_i   (received_back)
  );

  flitcube_link #(ForwardBits, VCS, INJECT_CYCLES, INJECT_CREDIT_CYCLES) u_injection (
      .clk_i,
      .rst_ni,
      .forward_i(leaving),
      .forward_o,
      .back_i,
      .back_o   (received_back)
  );

  flitcube_link #(ForwardBits, VCS, EJECT_CYCLES, EJECT_CREDIT_CYCLES) u_ejection (
      .clk_i,
      .rst_ni,
      .forward_i,
      .forward_o(arriving),
      .back_i   (sent_back),
      .back_o
  );

  flitcube_ejector #(
      .FLIT_BITS(FLIT_BITS),
      .BUFFER_FLITS(BUFFER_FLITS),
      .VCS(VCS),
      .ACKS(ACKS)
  ) u_ejector (
      .clk_i,
      .rst_ni,
      .forward_i(arriving),
      .back_o   (sent_back),
      .tvalid_o (out_tvalid_o),
      .tready_i (out_tready_i),
      .beat_o   (out_beat_o)
  );
endmodule
