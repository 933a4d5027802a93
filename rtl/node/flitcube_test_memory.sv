// An AXI4 slave in front of a plain memory. It ends the simulation if its master breaks a rule.
//
// With STALLS, it takes each channel at random, may wait for VALID, and answers late and out of
// order. Without, it answers in AnswerCycles, the most that keeps the model's cycles.
module flitcube_test_memory #(
    parameter int NODE = 0,
    parameter int SEED = 1,
    parameter bit STALLS = 1'b1,

    localparam int IdBits = flitcube_node_pkg::IdBits,
    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes
) (
    input logic        clk_i,
    input logic        rst_ni,
    input logic [31:0] memory_bytes_i,

    input  logic                 m_axi_awvalid,
    output logic                 m_axi_awready,
    input  logic [   IdBits-1:0] m_axi_awid,
    input  logic [         31:0] m_axi_awaddr,
    input  logic [          7:0] m_axi_awlen,
    input  logic [          2:0] m_axi_awsize,
    input  logic [          1:0] m_axi_awburst,
    input  logic [          2:0] m_axi_awprot,
    input  logic                 m_axi_wvalid,
    output logic                 m_axi_wready,
    input  logic [ LineBits-1:0] m_axi_wdata,
    input  logic [LineBytes-1:0] m_axi_wstrb,
    input  logic                 m_axi_wlast,
    output logic                 m_axi_bvalid,
    input  logic                 m_axi_bready,
    output logic [   IdBits-1:0] m_axi_bid,
    output logic [          1:0] m_axi_bresp,
    input  logic                 m_axi_arvalid,
    output logic                 m_axi_arready,
    input  logic [   IdBits-1:0] m_axi_arid,
    input  logic [         31:0] m_axi_araddr,
    input  logic [          7:0] m_axi_arlen,
    input  logic [          2:0] m_axi_arsize,
    input  logic [          1:0] m_axi_arburst,
    input  logic [          2:0] m_axi_arprot,
    output logic                 m_axi_rvalid,
    input  logic                 m_axi_rready,
    output logic [   IdBits-1:0] m_axi_rid,
    output logic [ LineBits-1:0] m_axi_rdata,
    output logic [          1:0] m_axi_rresp,
    output logic                 m_axi_rlast,

    // The memory gives a line in the same cycle. A write is {address, strobes, line}.
    output logic                             read_o,
    output logic [                     31:0] address_o,
    input  logic [             LineBits-1:0] line_i,
    output logic                             write_o,
    output logic [32+LineBytes+LineBits-1:0] written_o
);
  localparam int Delay = flitcube_node_pkg::AnswerCycles - 2;
  localparam bit WaitsForValid = STALLS && SEED % 2 == 1;
  localparam logic [12:0] OneLine = {8'd0, 3'($clog2(LineBytes)), 2'b01};

  logic [2:0] goes;
  logic has_address_q, has_data_q, joins;
  logic [IdBits+31:0] address_q;
  logic [LineBytes+LineBits-1:0] data_q;
  logic [IdBits-1:0] read_id, write_id;

  for (genvar channel = 0; channel < 3; channel++) begin : g_channel
    if (STALLS) begin : g_stalls
      flitcube_test_stalls #(3 * SEED + channel) u_stalls (
          .goes_o(goes[channel]),
          .*
      );
    end else begin : g_goes
      assign goes[channel] = 1'b1;
    end
  end

  assign joins = has_address_q && has_data_q;
  assign m_axi_arready = goes[0] && (m_axi_arvalid || !WaitsForValid);
  assign m_axi_awready = goes[1] && (joins || !has_address_q) &&
      (m_axi_awvalid && (m_axi_wvalid || has_data_q) || !WaitsForValid);
  assign m_axi_wready = goes[2] && (joins || !has_data_q) && (m_axi_wvalid || !WaitsForValid);
  assign {m_axi_rresp, m_axi_bresp, m_axi_rlast} = 5'b00001;

  task automatic require(input logic holds, input logic [8*48-1:0] fault);
    if (holds !== 1'b1) $fatal(1, "FAIL: node %0d, m_axi: %0s", NODE, fault);
  endtask

  task automatic check_address(input logic [31:0] address, input logic [12:0] burst);
    require(burst == OneLine && address % LineBytes == 0, "a transfer is not one whole line");
    require(address < memory_bytes_i, "an address lies outside the memory");
  endtask

  always @(posedge clk_i) begin
    has_address_q <= rst_ni && (m_axi_awvalid && m_axi_awready || has_address_q && !joins);
    has_data_q <= rst_ni && (m_axi_wvalid && m_axi_wready || has_data_q && !joins);
    if (m_axi_awvalid && m_axi_awready) address_q <= {m_axi_awid, m_axi_awaddr};
    if (m_axi_wvalid && m_axi_wready) data_q <= {m_axi_wstrb, m_axi_wdata};
    if (rst_ni) begin
      if (m_axi_arvalid) check_address(m_axi_araddr, {m_axi_arlen, m_axi_arsize, m_axi_arburst});
      if (m_axi_awvalid) check_address(m_axi_awaddr, {m_axi_awlen, m_axi_awsize, m_axi_awburst});
      if (m_axi_wvalid) require(m_axi_wlast, "a write has no WLAST");
      require(m_axi_rready && m_axi_bready, "it is not ready for an answer");
    end
  end

  flitcube_test_handshake #(NODE, "m_axi_ar", IdBits + 35) u_ar (
      clk_i, rst_ni, m_axi_arvalid, m_axi_arready, {m_axi_arid, m_axi_araddr, m_axi_arprot});
  flitcube_test_handshake #(NODE, "m_axi_aw", IdBits + 35) u_aw (
      clk_i, rst_ni, m_axi_awvalid, m_axi_awready, {m_axi_awid, m_axi_awaddr, m_axi_awprot});
  flitcube_test_handshake #(NODE, "m_axi_w", LineBytes + LineBits) u_w (
      clk_i, rst_ni, m_axi_wvalid, m_axi_wready, {m_axi_wstrb, m_axi_wdata});

  flitcube_test_reorder #(SEED, STALLS, 32) u_reads (
      .push_i(m_axi_arvalid && m_axi_arready),
      .id_i(m_axi_arid),
      .word_i(m_axi_araddr),
      .valid_o(read_o),
      .id_o(read_id),
      .word_o(address_o),
      .*
  );

  flitcube_test_reorder #(SEED / 2, STALLS, 32 + LineBytes + LineBits) u_writes (
      .push_i(joins),
      .id_i(address_q[32+:IdBits]),
      .word_i({address_q[31:0], data_q}),
      .valid_o(write_o),
      .id_o(write_id),
      .word_o(written_o),
      .*
  );

  flitcube_pipeline #(1 + IdBits + LineBits, Delay) u_read_answer (
      .value_i(read_o ? {1'b1, read_id, line_i} : '0),
      .value_o({m_axi_rvalid, m_axi_rid, m_axi_rdata}),
      .*
  );

  // A write has spent a cycle in joining its two channels.
  flitcube_pipeline #(1 + IdBits, Delay - 1) u_write_answer (
      .value_i(write_o ? {1'b1, write_id} : '0),
      .value_o({m_axi_bvalid, m_axi_bid}),
      .*
  );
endmodule
