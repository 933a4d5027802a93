// An AXI4-Lite slave. An access acts in the cycle of its last handshake, and is answered in the
// next.
module flitcube_register_port (
    input logic clk_i,
    input logic rst_ni,

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [ 7:0] s_axil_awaddr,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    output logic [ 1:0] s_axil_bresp,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    input  logic [ 7:0] s_axil_araddr,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,

    // Whole words only, by the number of their register.
    output logic        write_o,
    output logic [ 5:0] write_number_o,
    output logic [31:0] write_word_o,
    input  logic        write_ok_i,
    output logic        read_o,
    output logic [ 5:0] read_number_o,
    input  logic [31:0] read_word_i,
    input  logic        read_ok_i
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic has_address, has_address_q, has_data, has_data_q, writes, reads;
  logic [7:0] address, address_q;
  logic [35:0] data, data_q;

  assign s_axil_awready = !s_axil_bvalid && !has_address_q;
  assign s_axil_wready = !s_axil_bvalid && !has_data_q;
  assign has_address = has_address_q || s_axil_awvalid && s_axil_awready;
  assign has_data = has_data_q || s_axil_wvalid && s_axil_wready;
  assign address = has_address_q ? address_q : s_axil_awaddr;
  assign data = has_data_q ? data_q : {s_axil_wstrb, s_axil_wdata};
  assign writes = has_address && has_data;
  assign write_o = writes && address[1:0] == '0 && &data[35:32];
  assign {write_number_o, write_word_o} = {address[7:2], data[31:0]};

  assign s_axil_arready = !s_axil_rvalid;
  assign reads = s_axil_arvalid && s_axil_arready;
  assign read_o = reads && s_axil_araddr[1:0] == '0;
  assign read_number_o = s_axil_araddr[7:2];

  always_ff @(posedge clk_i) begin
    {address_q, data_q} <= {address, data};
    has_address_q <= rst_ni && has_address && !writes;
    has_data_q <= rst_ni && has_data && !writes;
    s_axil_bvalid <= rst_ni && (writes || s_axil_bvalid && !s_axil_bready);
    s_axil_rvalid <= rst_ni && (reads || s_axil_rvalid && !s_axil_rready);
    if (writes) s_axil_bresp <= write_o && write_ok_i ? Okay : SlaveError;
    if (reads) s_axil_rresp <= read_o && read_ok_i ? Okay : SlaveError;
    if (reads) s_axil_rdata <= read_word_i;
  end
endmodule
