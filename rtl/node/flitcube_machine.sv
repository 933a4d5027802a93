// The raw fabric with a flitcube_node on each endpoint. Each port is a vector with that of node 0
// in its lowest bits. README.md describes them, and the parameters.
module flitcube_machine #(
    parameter int SENDS = 64,
    parameter int DELAYED_SENDS = 16,
    parameter int PACKETS = 64,
    parameter int PAGES = 1024,
    parameter int HEADER_FLITS = flitcube_node_pkg::MostHeaderFlits,

    localparam int Nodes = flitcube_network_pkg::Nodes,
    localparam int Endpoints = flitcube_network_pkg::Endpoints,
    localparam int IdBits = flitcube_node_pkg::IdBits,
    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes
) (
    input logic clk_i,
    input logic rst_ni,  // synchronous

    output logic [          Endpoints-1:0] m_axi_awvalid,
    input  logic [          Endpoints-1:0] m_axi_awready,
    output logic [   Endpoints*IdBits-1:0] m_axi_awid,
    output logic [       Endpoints*32-1:0] m_axi_awaddr,
    output logic [        Endpoints*8-1:0] m_axi_awlen,
    output logic [        Endpoints*3-1:0] m_axi_awsize,
    output logic [        Endpoints*2-1:0] m_axi_awburst,
    output logic [        Endpoints*3-1:0] m_axi_awprot,
    output logic [          Endpoints-1:0] m_axi_wvalid,
    input  logic [          Endpoints-1:0] m_axi_wready,
    output logic [ Endpoints*LineBits-1:0] m_axi_wdata,
    output logic [Endpoints*LineBytes-1:0] m_axi_wstrb,
    output logic [          Endpoints-1:0] m_axi_wlast,
    input  logic [          Endpoints-1:0] m_axi_bvalid,
    output logic [          Endpoints-1:0] m_axi_bready,
    input  logic [   Endpoints*IdBits-1:0] m_axi_bid,
    input  logic [        Endpoints*2-1:0] m_axi_bresp,
    output logic [          Endpoints-1:0] m_axi_arvalid,
    input  logic [          Endpoints-1:0] m_axi_arready,
    output logic [   Endpoints*IdBits-1:0] m_axi_arid,
    output logic [       Endpoints*32-1:0] m_axi_araddr,
    output logic [        Endpoints*8-1:0] m_axi_arlen,
    output logic [        Endpoints*3-1:0] m_axi_arsize,
    output logic [        Endpoints*2-1:0] m_axi_arburst,
    output logic [        Endpoints*3-1:0] m_axi_arprot,
    input  logic [          Endpoints-1:0] m_axi_rvalid,
    output logic [          Endpoints-1:0] m_axi_rready,
    input  logic [   Endpoints*IdBits-1:0] m_axi_rid,
    input  logic [ Endpoints*LineBits-1:0] m_axi_rdata,
    input  logic [        Endpoints*2-1:0] m_axi_rresp,
    input  logic [          Endpoints-1:0] m_axi_rlast,

    input  logic [   Endpoints-1:0] s_axil_awvalid,
    output logic [   Endpoints-1:0] s_axil_awready,
    input  logic [ Endpoints*8-1:0] s_axil_awaddr,
    input  logic [   Endpoints-1:0] s_axil_wvalid,
    output logic [   Endpoints-1:0] s_axil_wready,
    input  logic [Endpoints*32-1:0] s_axil_wdata,
    input  logic [ Endpoints*4-1:0] s_axil_wstrb,
    output logic [   Endpoints-1:0] s_axil_bvalid,
    input  logic [   Endpoints-1:0] s_axil_bready,
    output logic [ Endpoints*2-1:0] s_axil_bresp,
    input  logic [   Endpoints-1:0] s_axil_arvalid,
    output logic [   Endpoints-1:0] s_axil_arready,
    input  logic [ Endpoints*8-1:0] s_axil_araddr,
    output logic [   Endpoints-1:0] s_axil_rvalid,
    input  logic [   Endpoints-1:0] s_axil_rready,
    output logic [Endpoints*32-1:0] s_axil_rdata,
    output logic [ Endpoints*2-1:0] s_axil_rresp,
    output logic [   Endpoints-1:0] irq_o,
    input  logic [   Endpoints-1:0] asleep_i,

    input  logic [Endpoints*32-1:0] role_i,
    input  logic [Endpoints*32-1:0] memory_bytes_i,
    input  logic [   Endpoints-1:0] command_valid_i,
    output logic [   Endpoints-1:0] command_ready_o,
    input  logic [Endpoints*32-1:0] command_at_i,
    input  logic [Endpoints*32-1:0] command_bytes_i,
    output logic [   Endpoints-1:0] command_taken_o,
    output logic [   Endpoints-1:0] busy_o,
    output logic [   Endpoints-1:0] done_o,
    input  logic [   Endpoints-1:0] job_write_i,
    input  logic [Endpoints*32-1:0] job_address_i,
    output logic [   Endpoints-1:0] stray_o,
    output logic [   Endpoints-1:0] memory_error_o,

    output logic [Nodes-1:0] no_link_o,
    output logic [Nodes-1:0] blocked_o
);
  localparam int Locals = flitcube_network_pkg::Locals;
  localparam int DestBits = flitcube_network_pkg::DestBits;
  localparam int DataBits = DestBits + flitcube_network_pkg::FlitBits;
  localparam int VcBits = flitcube_network_pkg::VcBits;
  localparam int CountBits = flitcube_network_pkg::CountBits;
  localparam int TdestBits = flitcube_network_pkg::TdestBits;
  localparam int RouteBits = flitcube_network_pkg::RouteBits;
  localparam int Ports = Endpoints * Locals;
  localparam logic [Nodes-1:0] HasRouter = flitcube_network_pkg::HasRouter;

  logic [Ports-1:0] s_axis_tvalid, s_axis_tready, s_axis_tlast, unused_wrong_length;
  logic [Ports-1:0] m_axis_tvalid, m_axis_tready, m_axis_tlast;
  logic [Ports*DataBits-1:0] s_axis_tdata, m_axis_tdata;
  logic [Ports*VcBits-1:0] s_axis_tid, m_axis_tid;
  logic [Ports*CountBits-1:0] s_axis_tuser, unused_lengths;
  logic [Endpoints-1:0] holding;
  logic [Endpoints*TdestBits-1:0] targets;
  logic [Endpoints*RouteBits-1:0] routes;

  flitcube_raw_fabric u_raw (
      .m_axis_tuser  (unused_lengths),
      .wrong_length_o(unused_wrong_length),
      .*
  );

  flitcube_routes u_routes (
      .targets_i(targets),
      .routes_o (routes)
  );

  for (genvar n = 0; n < Endpoints; n++) begin : g_node
    localparam int P = n * Locals;

    logic [DestBits-1:0] target;

    assign targets[n*TdestBits+:TdestBits] = TdestBits'(target);

    flitcube_node #(SENDS, DELAYED_SENDS, PACKETS, PAGES, HEADER_FLITS, !HasRouter[n]) u_node (
        .clk_i,
        .rst_ni,
        .node_i(DestBits'(n)),
        .m_axi_awvalid(m_axi_awvalid[n]),
        .m_axi_awready(m_axi_awready[n]),
        .m_axi_awid(m_axi_awid[n*IdBits+:IdBits]),
        .m_axi_awaddr(m_axi_awaddr[n*32+:32]),
        .m_axi_awlen(m_axi_awlen[n*8+:8]),
        .m_axi_awsize(m_axi_awsize[n*3+:3]),
        .m_axi_awburst(m_axi_awburst[n*2+:2]),
        .m_axi_awprot(m_axi_awprot[n*3+:3]),
        .m_axi_wvalid(m_axi_wvalid[n]),
        .m_axi_wready(m_axi_wready[n]),
        .m_axi_wdata(m_axi_wdata[n*LineBits+:LineBits]),
        .m_axi_wstrb(m_axi_wstrb[n*LineBytes+:LineBytes]),
        .m_axi_wlast(m_axi_wlast[n]),
        .m_axi_bvalid(m_axi_bvalid[n]),
        .m_axi_bready(m_axi_bready[n]),
        .m_axi_bid(m_axi_bid[n*IdBits+:IdBits]),
        .m_axi_bresp(m_axi_bresp[n*2+:2]),
        .m_axi_arvalid(m_axi_arvalid[n]),
        .m_axi_arready(m_axi_arready[n]),
        .m_axi_arid(m_axi_arid[n*IdBits+:IdBits]),
        .m_axi_araddr(m_axi_araddr[n*32+:32]),
        .m_axi_arlen(m_axi_arlen[n*8+:8]),
        .m_axi_arsize(m_axi_arsize[n*3+:3]),
        .m_axi_arburst(m_axi_arburst[n*2+:2]),
        .m_axi_arprot(m_axi_arprot[n*3+:3]),
        .m_axi_rvalid(m_axi_rvalid[n]),
        .m_axi_rready(m_axi_rready[n]),
        .m_axi_rid(m_axi_rid[n*IdBits+:IdBits]),
        .m_axi_rdata(m_axi_rdata[n*LineBits+:LineBits]),
        .m_axi_rresp(m_axi_rresp[n*2+:2]),
        .m_axi_rlast(m_axi_rlast[n]),
        .s_axil_awvalid(s_axil_awvalid[n]),
        .s_axil_awready(s_axil_awready[n]),
        .s_axil_awaddr(s_axil_awaddr[n*8+:8]),
        .s_axil_wvalid(s_axil_wvalid[n]),
        .s_axil_wready(s_axil_wready[n]),
        .s_axil_wdata(s_axil_wdata[n*32+:32]),
        .s_axil_wstrb(s_axil_wstrb[n*4+:4]),
        .s_axil_bvalid(s_axil_bvalid[n]),
        .s_axil_bready(s_axil_bready[n]),
        .s_axil_bresp(s_axil_bresp[n*2+:2]),
        .s_axil_arvalid(s_axil_arvalid[n]),
        .s_axil_arready(s_axil_arready[n]),
        .s_axil_araddr(s_axil_araddr[n*8+:8]),
        .s_axil_rvalid(s_axil_rvalid[n]),
        .s_axil_rready(s_axil_rready[n]),
        .s_axil_rdata(s_axil_rdata[n*32+:32]),
        .s_axil_rresp(s_axil_rresp[n*2+:2]),
        .irq_o(irq_o[n]),
        .asleep_i(asleep_i[n]),
        .role_i(role_i[n*32+:32]),
        .memory_bytes_i(memory_bytes_i[n*32+:32]),
        .command_valid_i(command_valid_i[n]),
        .command_ready_o(command_ready_o[n]),
        .command_at_i(command_at_i[n*32+:32]),
        .command_bytes_i(command_bytes_i[n*32+:32]),
        .command_taken_o(command_taken_o[n]),
        .busy_o(busy_o[n]),
        .done_o(done_o[n]),
        .job_write_i(job_write_i[n]),
        .job_address_i(job_address_i[n*32+:32]),
        .stray_o(stray_o[n]),
        .memory_error_o(memory_error_o[n]),
        .holds_others_o(holding[n]),
        .any_busy_i(holding != '0),
        .target_o(target),
        .route_i(routes[n*RouteBits+:RouteBits]),
        .out_tvalid_o(s_axis_tvalid[P+:Locals]),
        .out_tready_i(s_axis_tready[P+:Locals]),
        .out_tdata_o(s_axis_tdata[P*DataBits+:Locals*DataBits]),
        .out_tlast_o(s_axis_tlast[P+:Locals]),
        .out_tid_o(s_axis_tid[P*VcBits+:Locals*VcBits]),
        .out_tuser_o(s_axis_tuser[P*CountBits+:Locals*CountBits]),
        .in_tvalid_i(m_axis_tvalid[P+:Locals]),
        .in_tready_o(m_axis_tready[P+:Locals]),
        .in_tdata_i(m_axis_tdata[P*DataBits+:Locals*DataBits]),
        .in_tlast_i(m_axis_tlast[P+:Locals]),
        .in_tid_i(m_axis_tid[P*VcBits+:Locals*VcBits])
    );
  end
endmodule
