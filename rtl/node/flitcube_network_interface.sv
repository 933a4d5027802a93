// The DMAs of a node: one to send on each local channel, one to receive on each virtual channel of
// those, and last a pair with the loop for packets to the node itself.
module flitcube_network_interface #(
    parameter int SENDS = 64,
    parameter int PACKETS = 64,
    parameter int HEADER_FLITS = 2,

    localparam int Locals = flitcube_network_pkg::Locals,
    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int DataBits = DestBits + flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int Senders = flitcube_node_pkg::Senders,
    localparam int Receivers = flitcube_node_pkg::Receivers,
    localparam int SendBits = HEADER_FLITS * FlitBits + 8 + VcBits + 30 + 64,
    localparam int EventBits = DestBits + 64,
    localparam int LineBits = 8 * flitcube_node_pkg::LineBytes,
    localparam int WriteBits = 32 + 9 * flitcube_node_pkg::LineBytes
) (
    input logic                clk_i,
    input logic                rst_ni,
    input logic [DestBits-1:0] node_i,

    input  logic                        holds_i,
    output logic [         Senders-1:0] has_room_o,
    input  logic [         Senders-1:0] push_i,
    input  logic [         Senders-1:0] is_held_i,
    input  logic [Senders*SendBits-1:0] sends_i,

    input  logic [31:0] buffer_i,
    input  logic [31:0] buffer_bytes_i,
    output logic        stray_o,

    // Those of the senders, and above them those of the receivers.
    output logic [            Senders+Receivers-1:0] posts_o,
    output logic [(Senders+Receivers)*EventBits-1:0] events_o,
    input  logic [            Senders+Receivers-1:0] takes_i,

    output logic [            Senders-1:0] read_requests_o,
    output logic [         Senders*32-1:0] addresses_o,
    input  logic [            Senders-1:0] read_grants_i,
    input  logic [            Senders-1:0] read_answers_i,
    input  logic [           LineBits-1:0] line_i,
    output logic [          Receivers-1:0] write_requests_o,
    output logic [Receivers*WriteBits-1:0] writes_o,
    input  logic [          Receivers-1:0] write_grants_i,
    input  logic [          Receivers-1:0] write_answers_i,

    output logic [          Locals-1:0] out_tvalid_o,
    input  logic [          Locals-1:0] out_tready_i,
    output logic [ Locals*DataBits-1:0] out_tdata_o,
    output logic [          Locals-1:0] out_tlast_o,
    output logic [   Locals*VcBits-1:0] out_tid_o,
    output logic [Locals*CountBits-1:0] out_tuser_o,
    input  logic [          Locals-1:0] in_tvalid_i,
    output logic [          Locals-1:0] in_tready_o,
    input  logic [ Locals*DataBits-1:0] in_tdata_i,
    input  logic [          Locals-1:0] in_tlast_i,
    input  logic [   Locals*VcBits-1:0] in_tid_i
);
  localparam int Vcs = flitcube_network_pkg::Vcs;
  localparam int BeatBits = VcBits + 1 + CountBits + FlitBits;

  logic [Receivers-1:0] strays;

  always_ff @(posedge clk_i) stray_o <= rst_ni && strays != '0;

  for (genvar c = 0; c < Senders; c++) begin : g_channel
    localparam int OwnVcs = c < Locals ? Vcs : 1;

    logic out_valid, out_ready, out_last, in_valid, in_last;
    logic [FlitBits-1:0] out_flit, in_flit;
    logic [VcBits-1:0] out_vc, in_vc;
    logic [CountBits-1:0] length;
    logic [DestBits-1:0] source;
    logic [OwnVcs-1:0] in_ready;

    flitcube_send_dma #(SENDS, HEADER_FLITS) u_send (
        .has_room_o(has_room_o[c]),
        .push_i(push_i[c]),
        .is_held_i(is_held_i[c]),
        .send_i(sends_i[c*SendBits+:SendBits]),
        .tvalid_o(out_valid),
        .tready_i(out_ready),
        .tdata_o(out_flit),
        .tlast_o(out_last),
        .tid_o(out_vc),
        .tuser_o(length),
        .post_o(posts_o[c]),
        .event_o(events_o[c*EventBits+:64]),
        .take_event_i(takes_i[c]),
        .request_o(read_requests_o[c]),
        .address_o(addresses_o[c*32+:32]),
        .grant_i(read_grants_i[c]),
        .answer_i(read_answers_i[c]),
        .*
    );

    assign events_o[c*EventBits+64+:DestBits] = '0;

    for (genvar vc = 0; vc < OwnVcs; vc++) begin : g_vc
      localparam int R = c * Vcs + vc;

      logic is_offered, is_ready;

      assign is_offered = in_valid && in_vc == VcBits'(vc);
      assign in_ready[vc] = is_offered && is_ready;

      flitcube_receive_dma #(PACKETS) u_receive (
          .tvalid_i(is_offered),
          .tready_o(is_ready),
          .tdata_i(in_flit),
          .tlast_i(in_last),
          .source_i(source),
          .stray_o(strays[R]),
          .post_o(posts_o[Senders+R]),
          .event_o(events_o[(Senders+R)*EventBits+:EventBits]),
          .take_event_i(takes_i[Senders+R]),
          .request_o(write_requests_o[R]),
          .write_o(writes_o[R*WriteBits+:WriteBits]),
          .grant_i(write_grants_i[R]),
          .answer_i(write_answers_i[R]),
          .*
      );
    end

    if (c < Locals) begin : g_local
      assign {out_tvalid_o[c], out_tlast_o[c]} = {out_valid, out_last};
      assign out_ready = out_tready_i[c];
      assign out_tdata_o[c*DataBits+:DataBits] = {node_i, out_flit};
      assign out_tid_o[c*VcBits+:VcBits] = out_vc;
      assign out_tuser_o[c*CountBits+:CountBits] = length;
      assign {in_valid, in_last} = {in_tvalid_i[c], in_tlast_i[c]};
      assign in_vc = in_tid_i[c*VcBits+:VcBits];
      assign {source, in_flit} = in_tdata_i[c*DataBits+:DataBits];
      assign in_tready_o[c] = in_ready != '0;
    end else begin : g_loop
      logic [BeatBits:0] forward;
      logic [2*Vcs-1:0] back;
      logic [CountBits-1:0] unused_length;
      logic unused_wrong_length;

      assign source = node_i;

      // A packet to the node itself takes as long as one through a single router.
      flitcube_interface #(
          .LINKS(flitcube_network_pkg::Links),
          .FLIT_BITS(FlitBits),
          .BUFFER_FLITS(flitcube_network_pkg::BufferFlits),
          .VCS(Vcs),
          .NEEDS_ROOM(flitcube_network_pkg::NeedsRoom),
          .NEEDS_EMPTY(flitcube_network_pkg::NeedsEmpty),
          .INJECT_CYCLES(flitcube_node_pkg::LoopCycles)
      ) u_loop (
          .clk_i,
          .rst_ni,
          .in_tvalid_i(out_valid),
          .in_tready_o(out_ready),
          .in_beat_i({out_vc, out_last, length, out_flit}),
          .wrong_length_o(unused_wrong_length),
          .out_tvalid_o(in_valid),
          .out_tready_i(in_ready),
          .out_beat_o({in_vc, in_last, unused_length, in_flit}),
          .forward_o(forward),
          .back_i(back),
          .forward_i(forward),
          .back_o(back)
      );
    end
  end
endmodule
