  // The body of a testbench: flitcube_machine, with a flitcube_test_memory on each node. The
  // testbench has the parameters SEED and STALLS, and declares `clk_i` and `rst_ni`. It drives the
  // other inputs of the machine, and keeps the bytes of the memories.
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int IdBits = flitcube_node_pkg::IdBits;
  localparam int LineBytes = flitcube_node_pkg::LineBytes;
  localparam int LineBits = 8 * LineBytes;
  localparam int WriteBits = 32 + LineBytes + LineBits;

  wire [Endpoints-1:0] m_axi_awvalid, m_axi_awready, m_axi_wvalid, m_axi_wready, m_axi_wlast;
  wire [Endpoints-1:0] m_axi_bvalid, m_axi_bready, m_axi_arvalid, m_axi_arready, m_axi_rvalid;
  wire [Endpoints-1:0] m_axi_rready, m_axi_rlast, s_axil_awvalid, s_axil_awready, s_axil_wvalid;
  wire [Endpoints-1:0] s_axil_wready, s_axil_bvalid, s_axil_bready, s_axil_arvalid, s_axil_arready;
  wire [Endpoints-1:0] s_axil_rvalid, s_axil_rready, irq_o, asleep_i, command_valid_i;
  wire [Endpoints-1:0] command_ready_o, command_taken_o, busy_o, done_o, job_write_i, stray_o;
  wire [Endpoints-1:0] memory_error_o;
  wire [Endpoints*IdBits-1:0] m_axi_awid, m_axi_bid, m_axi_arid, m_axi_rid;
  wire [Endpoints*32-1:0] m_axi_awaddr, m_axi_araddr, s_axil_wdata, s_axil_rdata, role_i;
  wire [Endpoints*32-1:0] memory_bytes_i, command_at_i, command_bytes_i, job_address_i;
  wire [Endpoints*8-1:0] m_axi_awlen, m_axi_arlen, s_axil_awaddr, s_axil_araddr;
  wire [Endpoints*3-1:0] m_axi_awsize, m_axi_awprot, m_axi_arsize, m_axi_arprot;
  wire [Endpoints*2-1:0] m_axi_awburst, m_axi_bresp, m_axi_arburst, m_axi_rresp, s_axil_bresp;
  wire [Endpoints*2-1:0] s_axil_rresp;
  wire [Endpoints*LineBits-1:0] m_axi_wdata, m_axi_rdata;
  wire [Endpoints*LineBytes-1:0] m_axi_wstrb;
  wire [Endpoints*4-1:0] s_axil_wstrb;
  wire [flitcube_network_pkg::Nodes-1:0] no_link_o, blocked_o;
  wire reads[Endpoints], writes[Endpoints];
  wire [31:0] addresses[Endpoints];
  wire [LineBits-1:0] lines[Endpoints];
  wire [WriteBits-1:0] written[Endpoints];

  flitcube_machine u_machine (.*);

  always @(posedge clk_i) begin
    if (rst_ni && {no_link_o, memory_error_o} !== '0) $fatal(1, "FAIL: an error pin is high");
  end

  for (genvar n = 0; n < Endpoints; n++) begin : g_memory
    flitcube_test_memory #(n, SEED * 101 + n, STALLS) u_memory (
        .clk_i,
        .rst_ni,
        .memory_bytes_i(memory_bytes_i[n*32+:32]),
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
        .read_o(reads[n]),
        .address_o(addresses[n]),
        .line_i(lines[n]),
        .write_o(writes[n]),
        .written_o(written[n])
    );

    flitcube_test_handshake #(n, "s_axil_b", 2) u_b (
        clk_i, rst_ni, s_axil_bvalid[n], s_axil_bready[n], s_axil_bresp[n*2+:2]);
    flitcube_test_handshake #(n, "s_axil_r", 34) u_r (
        clk_i, rst_ni, s_axil_rvalid[n], s_axil_rready[n],
        {s_axil_rresp[n*2+:2], s_axil_rdata[n*32+:32]});
  end
