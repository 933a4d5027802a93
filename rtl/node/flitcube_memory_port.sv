// An AXI4 master for the readers and writers of a node, which take turns. Each transfer is one
// line, and has the number of its reader or writer as its ID. Those have room for every answer.
module flitcube_memory_port #(
    parameter int READERS = 2,
    parameter int WRITERS = 2,

    localparam int IdBits = flitcube_node_pkg::IdBits,
    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes,
    localparam int WriteBits = 32 + LineBytes + LineBits
) (
    input logic clk_i,
    input logic rst_ni,

    output logic                 m_axi_awvalid,
    input  logic                 m_axi_awready,
    output logic [   IdBits-1:0] m_axi_awid,
    output logic [         31:0] m_axi_awaddr,
    output logic [          7:0] m_axi_awlen,
    output logic [          2:0] m_axi_awsize,
    output logic [          1:0] m_axi_awburst,
    output logic [          2:0] m_axi_awprot,
    output logic                 m_axi_wvalid,
    input  logic                 m_axi_wready,
    output logic [ LineBits-1:0] m_axi_wdata,
    output logic [LineBytes-1:0] m_axi_wstrb,
    output logic                 m_axi_wlast,
    input  logic                 m_axi_bvalid,
    output logic                 m_axi_bready,
    input  logic [   IdBits-1:0] m_axi_bid,
    input  logic [          1:0] m_axi_bresp,
    output logic                 m_axi_arvalid,
    input  logic                 m_axi_arready,
    output logic [   IdBits-1:0] m_axi_arid,
    output logic [         31:0] m_axi_araddr,
    output logic [          7:0] m_axi_arlen,
    output logic [          2:0] m_axi_arsize,
    output logic [          1:0] m_axi_arburst,
    output logic [          2:0] m_axi_arprot,
    input  logic                 m_axi_rvalid,
    output logic                 m_axi_rready,
    input  logic [   IdBits-1:0] m_axi_rid,
    input  logic [ LineBits-1:0] m_axi_rdata,
    input  logic [          1:0] m_axi_rresp,
    input  logic                 m_axi_rlast,

    input  logic [          READERS-1:0] read_requests_i,
    input  logic [       READERS*32-1:0] addresses_i,
    output logic [          READERS-1:0] read_grants_o,
    output logic [          READERS-1:0] read_answers_o,
    // A write is {address, strobes, line}.
    input  logic [          WRITERS-1:0] write_requests_i,
    input  logic [WRITERS*WriteBits-1:0] writes_i,
    output logic [          WRITERS-1:0] write_grants_o,
    output logic [          WRITERS-1:0] write_answers_o,
    output logic [         LineBits-1:0] line_o,

    output logic memory_error_o
);
  localparam logic [1:0] Incrementing = 2'b01;
  localparam logic [2:0] NonSecureData = 3'b010;
  localparam logic [15:0] OneLine = {8'd0, 3'($clog2(LineBytes)), Incrementing, NonSecureData};

  logic may_read, may_write, unused_bits;
  logic [31:0] address;
  logic [WriteBits-1:0] write;

  function automatic logic [IdBits-1:0] number_of(input logic [2**IdBits-1:0] grants);
    number_of = '0;
    for (int i = 0; i < 2 ** IdBits; i++) if (grants[i]) number_of = IdBits'(i);
  endfunction

  assign {m_axi_arlen, m_axi_arsize, m_axi_arburst, m_axi_arprot} = OneLine;
  assign {m_axi_awlen, m_axi_awsize, m_axi_awburst, m_axi_awprot} = OneLine;
  assign {m_axi_wlast, m_axi_rready, m_axi_bready} = '1;
  assign may_read = !m_axi_arvalid || m_axi_arready;
  assign may_write = (!m_axi_awvalid || m_axi_awready) && (!m_axi_wvalid || m_axi_wready);
  assign read_answers_o = m_axi_rvalid ? READERS'(1) << m_axi_rid : '0;
  assign write_answers_o = m_axi_bvalid ? WRITERS'(1) << m_axi_bid : '0;
  assign line_o = m_axi_rdata;
  assign unused_bits = ^{m_axi_rlast, m_axi_rresp[0], m_axi_bresp[0]};

  flitcube_round_robin #(READERS) u_readers (
      .clk_i,
      .rst_ni,
      .request_i(may_read ? read_requests_i : '0),
      .grant_o  (read_grants_o),
      .advance_i(read_grants_o != '0)
  );

  flitcube_round_robin #(WRITERS) u_writers (
      .clk_i,
      .rst_ni,
      .request_i(may_write ? write_requests_i : '0),
      .grant_o  (write_grants_o),
      .advance_i(write_grants_o != '0)
  );

  flitcube_crossbar #(READERS, 32) u_address (
      .select_i(read_grants_o),
      .words_i (addresses_i),
      .word_o  (address)
  );

  flitcube_crossbar #(WRITERS, WriteBits) u_write (
      .select_i(write_grants_o),
      .words_i (writes_i),
      .word_o  (write)
  );

  always_ff @(posedge clk_i) begin
    m_axi_arvalid <= rst_ni && (read_grants_o != '0 || !may_read);
    m_axi_awvalid <= rst_ni && (write_grants_o != '0 || m_axi_awvalid && !m_axi_awready);
    m_axi_wvalid <= rst_ni && (write_grants_o != '0 || m_axi_wvalid && !m_axi_wready);
    memory_error_o <= rst_ni && (m_axi_rvalid && m_axi_rresp[1] || m_axi_bvalid && m_axi_bresp[1]);
    if (read_grants_o != '0) begin
      {m_axi_arid, m_axi_araddr} <= {number_of((2 ** IdBits)'(read_grants_o)), address};
    end
    if (write_grants_o != '0) begin
      m_axi_awid <= number_of((2 ** IdBits)'(write_grants_o));
      {m_axi_awaddr, m_axi_wstrb, m_axi_wdata} <= write;
    end
  end
endmodule
