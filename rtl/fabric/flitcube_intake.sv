// Looks over the packets that a node sends. It drops those for which there is no route, and finds
// those that cannot arrive as they were sent. A packet belongs to the stream of its first beat.
module flitcube_intake #(
    parameter int ENDPOINTS = 3,
    parameter int KEEP_BITS = 4,
    parameter int ID_BITS = 1,
    // TDEST is {kind, target}. KINDS has a bit for each kind that there are routes of.
    parameter int DEST_BITS = 2,
    parameter int KIND_BITS = 0,
    parameter logic [3:0] KINDS = 4'b0001,

    localparam int TdestBits = KIND_BITS + DEST_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                 tvalid_i,
    output logic                 tready_o,
    input  logic                 tlast_i,
    input  logic [KEEP_BITS-1:0] tkeep_i,
    input  logic [  ID_BITS-1:0] tid_i,
    input  logic [TdestBits-1:0] tdest_i,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [  ID_BITS-1:0] tid_o,
    output logic [TdestBits-1:0] tdest_o,
    // The packet has changed its stream, or an earlier beat lacked a byte.
    output logic                 damaged_o,

    // In the cycle after the packet's last beat.
    output logic no_target_o,
    output logic malformed_o
);
  logic [ID_BITS+TdestBits-1:0] stream_q;
  logic [1:0] kind;
  logic open_q, damaged_q, drops, ends;

  assign {tid_o, tdest_o} = open_q ? stream_q : {tid_i, tdest_i};
  assign damaged_o = open_q && (damaged_q || {tid_i, tdest_i} != stream_q);
  assign kind = 2'(32'(tdest_o) >> DEST_BITS);
  assign drops = 32'(tdest_o[DEST_BITS-1:0]) >= ENDPOINTS || !KINDS[kind];
  assign tvalid_o = tvalid_i && !drops;
  assign tready_o = tvalid_i && (drops || tready_i);
  assign ends = tready_o && tlast_i;

  always_ff @(posedge clk_i) begin
    if (tready_o) {stream_q, damaged_q} <= {tid_o, tdest_o, damaged_o || !(&tkeep_i)};
    if (!rst_ni) begin
      {open_q, no_target_o, malformed_o} <= '0;
    end else begin
      if (tready_o) open_q <= !tlast_i;
      no_target_o <= ends && drops;
      malformed_o <= ends && damaged_o;
    end
  end
endmodule
