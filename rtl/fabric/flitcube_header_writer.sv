// Puts a header before each packet of an AXI4-Stream port, and says which channel it must take.
// The packet's first beat waits meanwhile, and so keeps `route_i` still.
module flitcube_header_writer #(
    parameter int FLIT_BITS = 32,
    parameter int VC_BITS = 1,
    parameter int COUNT_BITS = 4,
    parameter int HEADER_FLITS = 1,

    localparam int BeatBits  = VC_BITS + 1 + COUNT_BITS + FLIT_BITS,
    localparam int RouteBits = 8 + 16 + HEADER_FLITS * FLIT_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    // A beat is {tid, tlast, tuser, tdata}, and a route {channel, header flits, header}.
    input  logic                 tvalid_i,
    output logic                 tready_o,
    input  logic [ BeatBits-1:0] beat_i,
    input  logic [RouteBits-1:0] route_i,

    // The beat is valid while `tvalid_i` is.
    input  logic                tready_i,
    output logic [BeatBits-1:0] beat_o,
    output logic [         7:0] channel_o
);
  localparam int IndexBits = $clog2(HEADER_FLITS + 1);

  logic [VC_BITS-1:0] tid, tid_q;
  logic [COUNT_BITS-1:0] tuser;
  logic [FLIT_BITS-1:0] tdata;
  logic [7:0] channel, channel_q;
  logic [15:0] flits;
  logic [HEADER_FLITS*FLIT_BITS-1:0] header;
  logic [IndexBits-1:0] index_q;
  logic tlast, in_payload_q, ends_header;

  assign {tid, tlast, tuser, tdata} = beat_i;
  assign {channel, flits, header} = route_i;
  assign ends_header = 16'(index_q) + 1'b1 == flits;

  assign tready_o = in_payload_q && tready_i;
  assign channel_o = in_payload_q ? channel_q : channel;
  assign beat_o = in_payload_q ? {tid_q, tlast, tuser, tdata} :
      {tid, 1'b0, tuser + COUNT_BITS'(flits), header[index_q*FLIT_BITS+:FLIT_BITS]};

  always_ff @(posedge clk_i) begin
    if (!in_payload_q) {channel_q, tid_q} <= {channel, tid};
    if (!rst_ni) begin
      {in_payload_q, index_q} <= '0;
    end else if (tvalid_i && tready_i) begin
      in_payload_q <= in_payload_q ? !tlast : ends_header;
      index_q <= in_payload_q || ends_header ? '0 : index_q + 1'b1;
    end
  end
endmodule
