// The routers, links and network interfaces that flitcube_network_pkg describes. Each port is a
// vector with element 0 in its lowest bits. Element `node * Locals + channel` of `s_axis` and
// `m_axis` is that local channel of that node, and `s_routed` has one element a node.
module flitcube_fabric #(
    localparam int Nodes = flitcube_network_pkg::Nodes,
    localparam int Endpoints = flitcube_network_pkg::Endpoints,
    localparam int Locals = flitcube_network_pkg::Locals,
    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int Streams = Endpoints * Locals
) (
    input logic clk_i,
    input logic rst_ni,  // synchronous

    // Packets that start with their header.
    input  logic [          Streams-1:0] s_axis_tvalid,
    output logic [          Streams-1:0] s_axis_tready,
    input  logic [ Streams*FlitBits-1:0] s_axis_tdata,
    input  logic [          Streams-1:0] s_axis_tlast,
    input  logic [   Streams*VcBits-1:0] s_axis_tid,
    input  logic [Streams*CountBits-1:0] s_axis_tuser,

    // Packets of payload alone.
    input  logic [          Endpoints-1:0] s_routed_tvalid,
    output logic [          Endpoints-1:0] s_routed_tready,
    input  logic [ Endpoints*FlitBits-1:0] s_routed_tdata,
    input  logic [          Endpoints-1:0] s_routed_tlast,
    input  logic [   Endpoints*VcBits-1:0] s_routed_tid,
    input  logic [Endpoints*CountBits-1:0] s_routed_tuser,
    input  logic [ Endpoints*DestBits-1:0] s_routed_tdest,

    // Packets that start with the one flit that is left of their header.
    output logic [          Streams-1:0] m_axis_tvalid,
    input  logic [          Streams-1:0] m_axis_tready,
    output logic [ Streams*FlitBits-1:0] m_axis_tdata,
    output logic [          Streams-1:0] m_axis_tlast,
    output logic [   Streams*VcBits-1:0] m_axis_tid,
    output logic [Streams*CountBits-1:0] m_axis_tuser,

    // A flit in that node's router waited for another packet in the cycle before.
    output logic [Nodes-1:0] blocked_o
);
  localparam int Links = flitcube_network_pkg::Links;
  localparam int Channels = flitcube_network_pkg::RouterChannels;
  localparam int Vcs = flitcube_network_pkg::Vcs;
  localparam int ForwardBits = flitcube_network_pkg::ForwardBits;
  localparam int RouteBits = flitcube_network_pkg::RouteBits;
  localparam int BeatBits = ForwardBits - 1;
  localparam int BackBits = 2 * Vcs;
  localparam logic [Nodes-1:0] HasRouter = flitcube_network_pkg::HasRouter;
  localparam logic [Nodes*Links*80-1:0] Wiring = flitcube_network_pkg::Wiring;

  // By node, and then by channel of its router. An endpoint without a router has its interface on
  // channel 0.
  wire [ForwardBits-1:0] leaving[Nodes*Channels];
  wire [ForwardBits-1:0] arriving[Nodes*Channels];
  wire [BackBits-1:0] sent_back[Nodes*Channels];
  wire [BackBits-1:0] received_back[Nodes*Channels];
  logic [Endpoints*RouteBits-1:0] routes;

  flitcube_routes u_routes (
      .targets_i(s_routed_tdest),
      .routes_o (routes)
  );

  for (genvar n = 0; n < Nodes; n++) begin : g_node
    localparam int First = n * Channels;
    localparam int Own = n >= Endpoints ? 0 : HasRouter[n] ? Locals : 1;

    logic [Channels*ForwardBits-1:0] forward_in, forward_out;
    logic [Channels*BackBits-1:0] back_in, back_out;

    for (genvar c = 0; c < Channels; c++) begin : g_channel
      assign forward_in[c*ForwardBits+:ForwardBits] = arriving[First+c];
      assign back_in[c*BackBits+:BackBits] = received_back[First+c];
      assign leaving[First+c] = forward_out[c*ForwardBits+:ForwardBits];
      assign sent_back[First+c] = back_out[c*BackBits+:BackBits];
    end

    for (genvar port = 0; port < Links; port++) begin : g_port
      localparam logic [79:0] Link = Wiring[(n*Links+port)*80+:80];
      localparam int Far = 32'(Link[64+:16]) * Channels + 32'(Link[48+:16]);

      if (Link != '0) begin : g_linked
        flitcube_link #(
            .FORWARD_BITS(ForwardBits),
            .VCS(Vcs),
            .CYCLES(32'(Link[32+:16])),
            .CREDIT_CYCLES(32'(Link[16+:16])),
            .CYCLES_PER_FLIT(32'(Link[0+:16])),
            .FAR_FLITS(Vcs * flitcube_network_pkg::BufferFlits)
        ) u_link (
            .clk_i,
            .rst_ni,
            .forward_i(leaving[First+port]),
            .forward_o(arriving[Far]),
            .back_i   (sent_back[Far]),
            .back_o   (received_back[First+port])
        );
      end else begin : g_loose
        assign arriving[First+port] = '0;
        assign received_back[First+port] = '0;
      end
    end

    if (HasRouter[n]) begin : g_router
      flitcube_bundled_router u_router (
          .clk_i,
          .rst_ni,
          .forward_i    (forward_in),
          .back_o       (back_out),
          .forward_o    (forward_out),
          .back_i       (back_in),
          .any_blocked_o(blocked_o[n])
      );
    end else begin : g_plugged
      assign blocked_o[n] = 1'b0;
    end

    if (Own == 0 || !HasRouter[n]) begin : g_no_locals
      for (genvar c = Links; c < Channels; c++) begin : g_channel
        assign arriving[First+c] = '0;
        assign received_back[First+c] = '0;
      end
    end

    if (Own > 0) begin : g_endpoint
      localparam int At = HasRouter[n] ? Links : 0;

      logic [Own*BeatBits-1:0] in_beats, out_beats;
      logic [Own*ForwardBits-1:0] injected, ejected;
      logic [Own*BackBits-1:0] injected_back, ejected_back;

      for (genvar c = 0; c < Locals; c++) begin : g_stream
        localparam int S = n * Locals + c;

        logic [BeatBits-1:0] in_beat, out_beat;

        assign in_beat = {
          s_axis_tid[S*VcBits+:VcBits],
          s_axis_tlast[S],
          s_axis_tuser[S*CountBits+:CountBits],
          s_axis_tdata[S*FlitBits+:FlitBits]
        };
        // Icarus is many times slower if `assign` drives a part of so wide a vector.
        always_comb begin
          {
            m_axis_tid[S*VcBits+:VcBits],
            m_axis_tlast[S],
            m_axis_tuser[S*CountBits+:CountBits],
            m_axis_tdata[S*FlitBits+:FlitBits]
          } = out_beat;
        end

        if (c < Own) begin : g_used
          assign in_beats[c*BeatBits+:BeatBits] = in_beat;
          assign out_beat = out_beats[c*BeatBits+:BeatBits];
        end else begin : g_absent
          logic unused_stream;
          assign unused_stream = ^{in_beat, s_axis_tvalid[S], m_axis_tready[S]};
          assign {out_beat, s_axis_tready[S], m_axis_tvalid[S]} = '0;
        end
      end

      if (HasRouter[n]) begin : g_to_router
        for (genvar c = 0; c < Own; c++) begin : g_channel
          assign arriving[First+At+c] = injected[c*ForwardBits+:ForwardBits];
          assign received_back[First+At+c] = ejected_back[c*BackBits+:BackBits];
          assign ejected[c*ForwardBits+:ForwardBits] = leaving[First+At+c];
          assign injected_back[c*BackBits+:BackBits] = sent_back[First+At+c];
        end
      end else begin : g_to_link
        logic unused_channels;
        assign unused_channels = ^{forward_in, back_in};
        assign forward_out = (Channels * ForwardBits)'(injected);
        assign back_out = (Channels * BackBits)'(ejected_back);
        assign ejected = arriving[First+At];
        assign injected_back = received_back[First+At];
      end

      flitcube_interface #(
          .LINKS(Links),
          .CHANNELS(Own),
          .FLIT_BITS(FlitBits),
          .BUFFER_FLITS(flitcube_network_pkg::BufferFlits),
          .VCS(Vcs),
          .HEADER_FLITS(flitcube_network_pkg::HeaderFlits),
          .NEEDS_ROOM(flitcube_network_pkg::NeedsRoom),
          .NEEDS_EMPTY(flitcube_network_pkg::NeedsEmpty),
          .ACKS(flitcube_network_pkg::Acks),
          .INJECT_CYCLES(flitcube_network_pkg::InjectCycles),
          .INJECT_CREDIT_CYCLES(flitcube_network_pkg::InjectCreditCycles),
          .EJECT_CYCLES(flitcube_network_pkg::EjectCycles),
          .EJECT_CREDIT_CYCLES(flitcube_network_pkg::EjectCreditCycles)
      ) u_interface (
          .clk_i,
          .rst_ni,
          .in_tvalid_i(s_axis_tvalid[n*Locals+:Own]),
          .in_tready_o(s_axis_tready[n*Locals+:Own]),
          .in_beats_i(in_beats),
          .routed_tvalid_i(s_routed_tvalid[n]),
          .routed_tready_o(s_routed_tready[n]),
          .routed_beat_i({
            s_routed_tid[n*VcBits+:VcBits],
            s_routed_tlast[n],
            s_routed_tuser[n*CountBits+:CountBits],
            s_routed_tdata[n*FlitBits+:FlitBits]
          }),
          .route_i(routes[n*RouteBits+:RouteBits]),
          .out_tvalid_o(m_axis_tvalid[n*Locals+:Own]),
          .out_tready_i(m_axis_tready[n*Locals+:Own]),
          .out_beats_o(out_beats),
          .forward_o(injected),
          .back_i(injected_back),
          .forward_i(ejected),
          .back_o(ejected_back)
      );
    end
  end
endmodule
