// Sends PACKETS random packets on an AXI4-Stream port, with random pauses. With a route they start
// with its header and go to TARGET. Without one they have none, and go anywhere.
module flitcube_test_source #(
    parameter int SEED = 1,
    parameter int PACKETS = 1,
    parameter int NODE = 0,
    parameter int TARGET = 0,
    parameter logic [flitcube_network_pkg::RouteBits-1:0] ROUTE = '0,

    localparam int FlitBits  = flitcube_network_pkg::FlitBits,
    localparam int VcBits    = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int DestBits  = flitcube_network_pkg::DestBits
) (
    input logic clk_i,
    input logic rst_ni,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [ FlitBits-1:0] tdata_o,
    output logic                 tlast_o,
    output logic [   VcBits-1:0] tid_o,
    output logic [CountBits-1:0] tuser_o,
    output logic [ DestBits-1:0] tdest_o,

    output logic        done_o,
    output logic [31:0] tally_o
);
  localparam int HeaderBits = flitcube_network_pkg::HeaderFlits * FlitBits;
  localparam int HeaderFlits = 32'(ROUTE[HeaderBits+:16]);
  localparam int PayloadFlits = flitcube_network_pkg::TestPayloadFlits;
  localparam int IndexBits = $clog2(HeaderFlits + PayloadFlits + 1);

  logic [15:0] noise, word_q, target;
  logic [IndexBits-1:0] index_q, flits_q;
  logic [FlitBits-1:0] payload;
  logic taken, in_header, started_q;

  flitcube_test_noise #(SEED) u_noise (
      .clk_i,
      .rst_ni,
      .noise_o(noise)
  );

  for (genvar i = 0; i < FlitBits / 8; i++) begin : g_byte
    assign payload[i*8+:8] = word_q[i%2*8+:8] + 8'(i / 2 * 37);
  end

  assign taken = tvalid_o && tready_i;
  assign in_header = HeaderFlits > 0 && 32'(index_q) + 1 <= HeaderFlits;
  assign tdata_o = in_header ? FlitBits'(ROUTE >> index_q * FlitBits) : payload;
  assign tlast_o = index_q + 1'b1 == flits_q;
  assign tuser_o = CountBits'(flits_q);
  assign done_o = tally_o[31:16] == 16'(PACKETS);
  assign target = HeaderFlits > 0 ? 16'(TARGET) :
      32'(tdest_o) < flitcube_network_pkg::Endpoints ? 16'(tdest_o) : 16'(NODE);

  always_ff @(posedge clk_i) begin
    if (!rst_ni || taken) word_q <= noise;
    if (!rst_ni || !started_q && !done_o) begin
      index_q <= '0;
      flits_q <= IndexBits'(HeaderFlits + 1 + (32'(noise[2:0]) & PayloadFlits - 1));
      tid_o   <= VcBits'(noise[6:3]);
      tdest_o <= noise[15-:DestBits];
    end else if (taken) begin
      index_q <= index_q + 1'b1;
    end

    if (!rst_ni || done_o || taken && tlast_o) begin
      {started_q, tvalid_o} <= '0;
    end else begin
      started_q <= 1'b1;
      if (taken || !tvalid_o) tvalid_o <= noise[4:3] != '0;
    end
  end

  flitcube_test_tally #(FlitBits, 1) u_tally (
      .clk_i,
      .rst_ni,
      .beat_i  (taken && !in_header),
      .tid_i   (1'b0),
      .tlast_i (tlast_o),
      .tdata_i (tdata_o),
      .target_i(target),
      .tally_o
  );
endmodule
