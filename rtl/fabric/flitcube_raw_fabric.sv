// The routers, links and network interfaces that flitcube_network_pkg describes, with a beat for
// each flit. Each port is a vector with element 0 in its lowest bits. Element
// `(vnet * Endpoints + node) * Locals + channel` is that local channel of that node. A switch has
// none.
module flitcube_raw_fabric #(
    // With 0, a port of `m_axis` ends one packet before it offers another.
    parameter bit INTERLEAVES = 1'b1,

    localparam int Nodes = flitcube_network_pkg::Nodes,
    localparam int Endpoints = flitcube_network_pkg::Endpoints,
    localparam int Locals = flitcube_network_pkg::Locals,
    localparam int TagBits = flitcube_network_pkg::TagBits,
    localparam int DataBits = TagBits + flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int Vnets = flitcube_network_pkg::Vnets,
    localparam int Ports = Vnets * Endpoints * Locals
) (
    input logic clk_i,
    input logic rst_ni,  // synchronous

    // Packets that start with their header.
    input  logic [          Ports-1:0] s_axis_tvalid,
    output logic [          Ports-1:0] s_axis_tready,
    input  logic [ Ports*DataBits-1:0] s_axis_tdata,
    input  logic [          Ports-1:0] s_axis_tlast,
    input  logic [   Ports*VcBits-1:0] s_axis_tid,
    input  logic [Ports*CountBits-1:0] s_axis_tuser,

    // Packets that start with the one flit that is left of their header.
    output logic [          Ports-1:0] m_axis_tvalid,
    input  logic [          Ports-1:0] m_axis_tready,
    output logic [ Ports*DataBits-1:0] m_axis_tdata,
    output logic [          Ports-1:0] m_axis_tlast,
    output logic [   Ports*VcBits-1:0] m_axis_tid,
    output logic [Ports*CountBits-1:0] m_axis_tuser,

    // In the cycle before: that `s_axis` dropped or repeated a beat; a header named no link of that
    // node's router where it had to; a flit in that router waited for another packet.
    output logic [Ports-1:0] wrong_length_o,
    output logic [Nodes-1:0] no_link_o,
    output logic [Nodes-1:0] blocked_o
);
  localparam int Links = flitcube_network_pkg::Links;
  localparam int AllVcs = flitcube_network_pkg::AllVcs;
  localparam int CodeBits = $clog2(Links + 2);
  localparam int HopBits = flitcube_network_pkg::HopBits;
  localparam bit Multicast = flitcube_network_pkg::MULTICAST != 0;
  localparam int ForwardBits = flitcube_network_pkg::ForwardBits;
  localparam int BeatBits = ForwardBits - 1;
  localparam int BackBits = 2 * AllVcs;
  localparam bit AllPort = flitcube_network_pkg::AllPort;
  localparam logic [Nodes-1:0] HasRouter = flitcube_network_pkg::HasRouter;
  localparam logic [Nodes*Links*80-1:0] Wiring = flitcube_network_pkg::Wiring;

  // The far ends of the links, by node and then by port.
  wire [ForwardBits-1:0] arriving[Nodes*Links];
  wire [BackBits-1:0] sent_back[Nodes*Links];

  for (genvar n = 0; n < Nodes; n++) begin : g_node
    // An endpoint without a router has its interface on the link of its port 0.
    localparam int OwnLinks = HasRouter[n] ? Links : 1;
    localparam int OwnLocals = n >= Endpoints ? 0 : HasRouter[n] ? Locals : 1;
    localparam int Channels = HasRouter[n] ? Links + OwnLocals : 1;

    logic [Channels*ForwardBits-1:0] forward_in, forward_out;
    logic [Channels*BackBits-1:0] back_in, back_out;
    logic [OwnLinks-1:0] lost;
    logic [Channels-1:0] astray;

    assign no_link_o[n] = |lost || |astray;

    // A switch cannot eject, nor can the injection channels of an all-port router.
    for (genvar c = 0; c < Channels; c++) begin : g_input
      if (n >= Endpoints || AllPort && c >= Links) begin : g_watched
        localparam int FirstWay = n >= Endpoints ? 0 : c - Links;
        localparam int Ways = n >= Endpoints ? Links : 1;

        flitcube_header_watch #(
            .LINKS(Links),
            .FORWARD_BITS(ForwardBits),
            .VCS(AllVcs),
            .COPY_BIT(64'(Multicast) << flitcube_network_pkg::FieldBits - 1),
            .HOP_BITS((64'd1 << Ways * HopBits) - 64'd1 << CodeBits + FirstWay * HopBits)
        ) u_watch (
            .clk_i,
            .rst_ni,
            .forward_i(forward_in[c*ForwardBits+:ForwardBits]),
            .astray_o (astray[c])
        );
      end else begin : g_may_eject
        assign astray[c] = 1'b0;
      end
    end

    for (genvar port = 0; port < OwnLinks; port++) begin : g_port
      localparam logic [79:0] Link = Wiring[(n*Links+port)*80+:80];
      localparam int Far = 32'(Link[64+:16]) * Links + 32'(Link[48+:16]);

      assign forward_in[port*ForwardBits+:ForwardBits] = arriving[n*Links+port];
      assign sent_back[n*Links+port] = back_out[port*BackBits+:BackBits];

      if (Link != '0) begin : g_linked
        assign lost[port] = 1'b0;

        flitcube_link #(
            .FORWARD_BITS(ForwardBits),
            .VCS(AllVcs),
            .CYCLES(32'(Link[32+:16])),
            .CREDIT_CYCLES(32'(Link[16+:16])),
            .CYCLES_PER_FLIT(32'(Link[0+:16])),
            .FAR_FLITS(AllVcs * flitcube_network_pkg::BufferFlits)
        ) u_link (
            .clk_i,
            .rst_ni,
            .forward_i(forward_out[port*ForwardBits+:ForwardBits]),
            .forward_o(arriving[Far]),
            .back_i   (sent_back[Far]),
            .back_o   (back_in[port*BackBits+:BackBits])
        );
      end else begin : g_loose
        logic unused_back;
        assign unused_back = ^sent_back[n*Links+port];
        assign arriving[n*Links+port] = '0;

        flitcube_dead_end #(ForwardBits, AllVcs) u_dead_end (
            .clk_i,
            .rst_ni,
            .forward_i(forward_out[port*ForwardBits+:ForwardBits]),
            .back_o   (back_in[port*BackBits+:BackBits]),
            .lost_o   (lost[port])
        );
      end
    end

    if (HasRouter[n]) begin : g_router
      flitcube_bundled_router #(
          .PORTS(n < Endpoints ? flitcube_network_pkg::PORTS : 160'("none"))
      ) u_router (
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

    for (genvar c = 0; c < (n < Endpoints ? Locals : 0); c++) begin : g_local
      logic [Vnets-1:0] in_tvalid, in_tready, wrong_length, out_tvalid, out_tready;
      logic [Vnets*BeatBits-1:0] in_beats, out_beats;

      for (genvar vnet = 0; vnet < Vnets; vnet++) begin : g_vnet
        localparam int P = (vnet * Endpoints + n) * Locals + c;

        logic [BeatBits-1:0] out_beat;

        assign in_tvalid[vnet] = s_axis_tvalid[P];
        assign s_axis_tready[P] = in_tready[vnet];
        assign wrong_length_o[P] = wrong_length[vnet];
        assign in_beats[vnet*BeatBits+:BeatBits] = {
          s_axis_tid[P*VcBits+:VcBits],
          s_axis_tlast[P],
          s_axis_tuser[P*CountBits+:CountBits],
          s_axis_tdata[P*DataBits+:DataBits]
        };

        assign m_axis_tvalid[P] = out_tvalid[vnet];
        assign out_tready[vnet] = m_axis_tready[P];
        assign out_beat = out_beats[vnet*BeatBits+:BeatBits];
        // Icarus is many times slower if `assign` drives a part of so wide a vector.
        always_comb begin
          {
            m_axis_tid[P*VcBits+:VcBits],
            m_axis_tlast[P],
            m_axis_tuser[P*CountBits+:CountBits],
            m_axis_tdata[P*DataBits+:DataBits]
          } = out_beat;
        end
      end

      if (c < OwnLocals) begin : g_used
        logic [ForwardBits-1:0] injected, ejected;
        logic [BackBits-1:0] injected_back, ejected_back;

        if (HasRouter[n]) begin : g_to_router
          assign forward_in[(Links+c)*ForwardBits+:ForwardBits] = injected;
          assign back_in[(Links+c)*BackBits+:BackBits] = ejected_back;
          assign ejected = forward_out[(Links+c)*ForwardBits+:ForwardBits];
          assign injected_back = back_out[(Links+c)*BackBits+:BackBits];
        end else begin : g_to_link
          assign {forward_out, back_out} = {injected, ejected_back};
          assign {ejected, injected_back} = {forward_in, back_in};
        end

        flitcube_interface #(
            .LINKS(Links),
            .FLIT_BITS(DataBits),
            .TAG_BITS(TagBits),
            .BUFFER_FLITS(flitcube_network_pkg::BufferFlits),
            .VCS(flitcube_network_pkg::Vcs),
            .VNETS(Vnets),
            .RANKS(flitcube_network_pkg::PRIORITY == 160'("strict")),
            .STARVATION_LIMIT(flitcube_network_pkg::STARVATION_LIMIT),
            .MULTICAST(Multicast),
            .GETS_COPIES(Multicast && HasRouter[n]),
            .ADAPTIVE(HopBits > 0),
            .INTERLEAVES(INTERLEAVES),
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
            .in_tvalid_i(in_tvalid),
            .in_tready_o(in_tready),
            .in_beat_i(in_beats),
            .wrong_length_o(wrong_length),
            .out_tvalid_o(out_tvalid),
            .out_tready_i(out_tready),
            .out_beat_o(out_beats),
            .forward_o(injected),
            .back_i(injected_back),
            .forward_i(ejected),
            .back_o(ejected_back)
        );
      end else begin : g_absent
        logic unused_port;
        assign unused_port = ^{in_beats, in_tvalid, out_tready};
        assign {out_beats, in_tready, out_tvalid, wrong_length} = '0;
      end
    end
  end
endmodule
