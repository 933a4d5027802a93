// The top: AXI4-Stream from any endpoint to any other, over flitcube_raw_fabric. Each port is a
// vector with element 0 in its lowest bits. A node sends on element `s = vnet * Endpoints + node`
// of `s_routed`, and element `s * Locals + channel` of `m_axis` is that local channel of it. See
// the README.
module flitcube_fabric #(
    localparam int Nodes = flitcube_network_pkg::Nodes,
    localparam int Endpoints = flitcube_network_pkg::Endpoints,
    localparam int Locals = flitcube_network_pkg::Locals,
    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int KeepBits = flitcube_network_pkg::KeepBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int TdestBits = flitcube_network_pkg::TdestBits,
    localparam int UserBits = flitcube_network_pkg::UserBits,
    localparam int Senders = flitcube_network_pkg::Vnets * Endpoints,
    localparam int Ports = Senders * Locals
) (
    input logic clk_i,
    input logic rst_ni,  // synchronous

    input  logic [          Senders-1:0] s_routed_tvalid,
    output logic [          Senders-1:0] s_routed_tready,
    input  logic [ Senders*FlitBits-1:0] s_routed_tdata,
    input  logic [ Senders*KeepBits-1:0] s_routed_tkeep,
    input  logic [          Senders-1:0] s_routed_tlast,
    input  logic [   Senders*VcBits-1:0] s_routed_tid,
    input  logic [Senders*TdestBits-1:0] s_routed_tdest,

    // TUSER is {damaged, sender}.
    output logic [         Ports-1:0] m_axis_tvalid,
    input  logic [         Ports-1:0] m_axis_tready,
    output logic [Ports*FlitBits-1:0] m_axis_tdata,
    output logic [Ports*KeepBits-1:0] m_axis_tkeep,
    output logic [         Ports-1:0] m_axis_tlast,
    output logic [  Ports*VcBits-1:0] m_axis_tid,
    output logic [Ports*UserBits-1:0] m_axis_tuser,

    // Of the packet whose last beat that node's `s_routed` took in the cycle before.
    output logic [Senders-1:0] no_target_o,
    output logic [Senders-1:0] too_long_o,
    output logic [Senders-1:0] malformed_o,

    // A flit in that node's router waited for another packet in the cycle before.
    output logic [Nodes-1:0] blocked_o
);
  localparam int CountBits = flitcube_network_pkg::CountBits;
  localparam int RouteBits = flitcube_network_pkg::RouteBits;
  localparam logic [3:0] Kinds = {
    1'b0, flitcube_network_pkg::StreamsAdapt != 0, flitcube_network_pkg::StreamsMulticast != 0, 1'b1
  };

  logic [Senders*TdestBits-1:0] targets;
  logic [Senders*RouteBits-1:0] routes;
  logic [Ports-1:0] in_valid, in_ready, in_tail, out_valid, out_ready, out_tail;
  logic [Ports*FlitBits-1:0] in_flits, out_flits;
  logic [Ports*VcBits-1:0] in_vcs, unused_vcs;
  logic [Ports*CountBits-1:0] in_lengths, unused_lengths;
  // The senders count their packets, and their routes follow the links.
  logic [Ports-1:0] unused_wrong_length;
  logic [Nodes-1:0] unused_no_link;

  for (genvar vnet = 0; vnet < Senders / Endpoints; vnet++) begin : g_vnet
    localparam int First = vnet * Endpoints;

    flitcube_routes u_routes (
        .targets_i(targets[First*TdestBits+:Endpoints*TdestBits]),
        .routes_o (routes[First*RouteBits+:Endpoints*RouteBits])
    );
  end

  // Packets of the first kind all leave on one virtual channel, and the others on any.
  flitcube_raw_fabric #(
      .INTERLEAVES(Kinds == 4'b0001)
  ) u_raw (
      .clk_i,
      .rst_ni,
      .s_axis_tvalid(in_valid),
      .s_axis_tready(in_ready),
      .s_axis_tdata(in_flits),
      .s_axis_tlast(in_tail),
      .s_axis_tid(in_vcs),
      .s_axis_tuser(in_lengths),
      .m_axis_tvalid(out_valid),
      .m_axis_tready(out_ready),
      .m_axis_tdata(out_flits),
      .m_axis_tlast(out_tail),
      .m_axis_tid(unused_vcs),
      .m_axis_tuser(unused_lengths),
      .wrong_length_o(unused_wrong_length),
      .no_link_o(unused_no_link),
      .blocked_o
  );

  for (genvar n = 0; n < Senders; n++) begin : g_node
    logic [FlitBits-1:0] flit;
    logic [VcBits-1:0] tid;
    logic [CountBits-1:0] flits;
    logic [7:0] channel;
    logic [Locals-1:0] loop_ready;
    logic valid, tail, loops;

    // The route to the node itself names a channel that does not exist.
    assign loops = channel >= 8'(Locals);

    flitcube_stream_sender #(
        .NODE(n % Endpoints),
        .ENDPOINTS(Endpoints),
        .FLIT_BITS(FlitBits),
        .ID_BITS(VcBits),
        .DEST_BITS(DestBits),
        .KIND_BITS(TdestBits - DestBits),
        .KINDS(Kinds),
        .HEADER_FLITS(flitcube_network_pkg::HeaderFlits),
        .LABEL_FLITS(flitcube_network_pkg::LabelFlits),
        .BUFFER_FLITS(flitcube_network_pkg::BufferFlits),
        .MAX_BEATS(flitcube_network_pkg::MaxBeats)
    ) u_sender (
        .clk_i,
        .rst_ni,
        .tvalid_i(s_routed_tvalid[n]),
        .tready_o(s_routed_tready[n]),
        .tdata_i(s_routed_tdata[n*FlitBits+:FlitBits]),
        .tkeep_i(s_routed_tkeep[n*KeepBits+:KeepBits]),
        .tlast_i(s_routed_tlast[n]),
        .tid_i(s_routed_tid[n*VcBits+:VcBits]),
        .tdest_i(s_routed_tdest[n*TdestBits+:TdestBits]),
        .target_o(targets[n*TdestBits+:TdestBits]),
        .route_i(routes[n*RouteBits+:RouteBits]),
        .valid_o(valid),
        .ready_i(loops ? |loop_ready : |in_ready[n*Locals+:Locals]),
        .flit_o(flit),
        .tail_o(tail),
        .tid_o(tid),
        .flits_o(flits),
        .channel_o(channel),
        .no_target_o(no_target_o[n]),
        .too_long_o(too_long_o[n]),
        .malformed_o(malformed_o[n])
    );

    // Icarus is many times slower if `assign` drives a part of so wide a vector.
    always_comb in_flits[n*Locals*FlitBits+:Locals*FlitBits] = {Locals{flit}};
    assign in_tail[n*Locals+:Locals] = {Locals{tail}};
    assign in_vcs[n*Locals*VcBits+:Locals*VcBits] = {Locals{tid}};
    assign in_lengths[n*Locals*CountBits+:Locals*CountBits] = {Locals{flits}};

    for (genvar c = 0; c < Locals; c++) begin : g_channel
      localparam int P = n * Locals + c;

      logic [FlitBits-1:0] tdata;

      assign in_valid[P] = valid && channel == 8'(c);
      always_comb m_axis_tdata[P*FlitBits+:FlitBits] = tdata;

      flitcube_stream_receiver #(
          .FLIT_BITS(FlitBits),
          .ID_BITS(VcBits),
          .DEST_BITS(DestBits),
          .LABEL_FLITS(flitcube_network_pkg::LabelFlits),
          .HAS_LOOP(c == 0)
      ) u_receiver (
          .clk_i,
          .rst_ni,
          .valid_i(out_valid[P]),
          .ready_o(out_ready[P]),
          .word_i({out_tail[P], out_flits[P*FlitBits+:FlitBits]}),
          .loop_valid_i(valid && loops),
          .loop_ready_o(loop_ready[c]),
          .loop_word_i({tail, flit}),
          .tvalid_o(m_axis_tvalid[P]),
          .tready_i(m_axis_tready[P]),
          .tdata_o(tdata),
          .tkeep_o(m_axis_tkeep[P*KeepBits+:KeepBits]),
          .tlast_o(m_axis_tlast[P]),
          .tid_o(m_axis_tid[P*VcBits+:VcBits]),
          .tuser_o(m_axis_tuser[P*UserBits+:UserBits])
      );
    end
  end
endmodule
