// A node's network interface: an AXI4-Stream port each way for each local channel, and one more
// that writes headers. A beat is {tid, tlast, tuser, tdata}.
module flitcube_interface #(
    parameter int LINKS = 4,
    parameter int CHANNELS = 4,
    parameter int FLIT_BITS = 32,
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,
    parameter int HEADER_FLITS = 1,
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
    localparam int BackBits = 2 * VCS,
    localparam int RouteBits = 8 + 16 + HEADER_FLITS * FLIT_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [         CHANNELS-1:0] in_tvalid_i,
    output logic [         CHANNELS-1:0] in_tready_o,
    input  logic [CHANNELS*BeatBits-1:0] in_beats_i,

    // A route whose channel does not exist leads back to this node.
    input  logic                 routed_tvalid_i,
    output logic                 routed_tready_o,
    input  logic [ BeatBits-1:0] routed_beat_i,
    input  logic [RouteBits-1:0] route_i,

    output logic [         CHANNELS-1:0] out_tvalid_o,
    input  logic [         CHANNELS-1:0] out_tready_i,
    output logic [CHANNELS*BeatBits-1:0] out_beats_o,

    // To and from the router, as flitcube_link bundles them.
    output logic [CHANNELS*ForwardBits-1:0] forward_o,
    input  logic [   CHANNELS*BackBits-1:0] back_i,
    input  logic [CHANNELS*ForwardBits-1:0] forward_i,
    output logic [   CHANNELS*BackBits-1:0] back_o
);
  logic [CHANNELS-1:0] injected, loop_ready;
  logic [BeatBits-1:0] beat;
  logic [7:0] channel;
  logic loops;

  assign loops = channel >= 8'(CHANNELS);

  flitcube_header_writer #(
      .FLIT_BITS(FLIT_BITS),
      .VC_BITS(VcBits),
      .COUNT_BITS(CountBits),
      .HEADER_FLITS(HEADER_FLITS)
  ) u_writer (
      .clk_i,
      .rst_ni,
      .tvalid_i (routed_tvalid_i),
      .tready_o (routed_tready_o),
      .beat_i   (routed_beat_i),
      .route_i,
      .tready_i (|injected || routed_tvalid_i && loops && |loop_ready),
      .beat_o   (beat),
      .channel_o(channel)
  );

  for (genvar c = 0; c < CHANNELS; c++) begin : g_channel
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
        .tvalid_i ({routed_tvalid_i && channel == 8'(c), in_tvalid_i[c]}),
        .tready_o ({injected[c], in_tready_o[c]}),
        .beats_i  ({beat, in_beats_i[c*BeatBits+:BeatBits]}),
        .forward_o(leaving),
        .back_i   (received_back)
    );

    flitcube_link #(ForwardBits, VCS, INJECT_CYCLES, INJECT_CREDIT_CYCLES) u_injection (
        .clk_i,
        .rst_ni,
        .forward_i(leaving),
        .forward_o(forward_o[c*ForwardBits+:ForwardBits]),
        .back_i   (back_i[c*BackBits+:BackBits]),
        .back_o   (received_back)
    );

    flitcube_link #(ForwardBits, VCS, EJECT_CYCLES, EJECT_CREDIT_CYCLES) u_ejection (
        .clk_i,
        .rst_ni,
        .forward_i(forward_i[c*ForwardBits+:ForwardBits]),
        .forward_o(arriving),
        .back_i   (sent_back),
        .back_o   (back_o[c*BackBits+:BackBits])
    );

    flitcube_ejector #(
        .FLIT_BITS(FLIT_BITS),
        .BUFFER_FLITS(BUFFER_FLITS),
        .VCS(VCS),
        .ACKS(ACKS),
        .HAS_LOOP(c == 0)
    ) u_ejector (
        .clk_i,
        .rst_ni,
        .forward_i    (arriving),
        .back_o       (sent_back),
        .loop_tvalid_i(routed_tvalid_i && loops),
        .loop_tready_o(loop_ready[c]),
        .loop_word_i  (beat[BeatBits-VcBits-1:0]),
        .tvalid_o     (out_tvalid_o[c]),
        .tready_i     (out_tready_i[c]),
        .beat_o       (out_beats_o[c*BeatBits+:BeatBits])
    );
  end
endmodule
