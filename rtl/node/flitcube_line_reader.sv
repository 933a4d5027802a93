// Reads ranges of memory ahead, a line at a time, and gives them out in chunks of any alignment. It
// asks only for lines that it has room for, so the port never has to wait for it.
module flitcube_line_reader #(
    parameter int CHUNK_BYTES = 4,

    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes
) (
    input logic clk_i,
    input logic rst_ni,

    output logic        may_fetch_o,
    input  logic        fetch_i,
    input  logic [31:0] from_i,
    input  logic [31:0] bytes_i,

    // The chunks of each range, in order. None is empty.
    input  logic [             31:0] chunk_at_i,
    input  logic [              7:0] chunk_bytes_i,
    input  logic                     is_last_i,
    output logic                     has_chunk_o,
    output logic [8*CHUNK_BYTES-1:0] chunk_o,
    input  logic                     take_i,

    output logic                request_o,
    output logic [        31:0] address_o,
    input  logic                grant_i,
    input  logic                answer_i,
    input  logic [LineBits-1:0] line_i
);
  localparam int ByteBits = $clog2(LineBytes);
  // Two lines for a chunk, and what is used up while memory answers.
  localparam int SlotBits = $clog2(3 + flitcube_node_pkg::LatencyCycles * CHUNK_BYTES / LineBytes);

  logic [LineBits-1:0] lines_q[2**SlotBits];
  logic [SlotBits:0] asked_q, answered_q, used_q, needed, spent;
  logic [SlotBits-1:0] first, second;
  logic [ByteBits-1:0] first_byte;
  logic [31:0] lines, lines_left_q, chunk_end;
  logic [8*CHUNK_BYTES-1:0] window, mask;
  logic unused_line;

  assign lines = (from_i + bytes_i - 1 >> ByteBits) - (from_i >> ByteBits) + 1;
  assign request_o = lines_left_q != '0 && asked_q - used_q != (SlotBits + 1)'(2 ** SlotBits);
  assign may_fetch_o = lines_left_q == '0 || lines_left_q == 1 && grant_i;

  assign first_byte = chunk_at_i[ByteBits-1:0];
  assign chunk_end = 32'(first_byte) + 32'(chunk_bytes_i);
  assign needed = chunk_end > LineBytes ? 2 : 1;
  assign spent = is_last_i ? needed : chunk_end >= LineBytes ? 1 : 0;
  assign first = used_q[SlotBits-1:0];
  assign second = first + 1'b1;
  assign window = (8 * CHUNK_BYTES)'({lines_q[second], lines_q[first]} >> {first_byte, 3'd0});
  // No other byte of memory leaves the node.
  assign mask = ~({8 * CHUNK_BYTES{1'b1}} << {chunk_bytes_i, 3'd0});
  assign chunk_o = window & mask;
  assign has_chunk_o = answered_q - used_q >= needed;
  assign unused_line = ^chunk_at_i;

  always_ff @(posedge clk_i) begin
    if (answer_i) lines_q[answered_q[SlotBits-1:0]] <= line_i;

    if (!rst_ni) begin
      {asked_q, answered_q, used_q, lines_left_q} <= '0;
    end else begin
      if (grant_i) asked_q <= asked_q + 1'b1;
      if (answer_i) answered_q <= answered_q + 1'b1;
      if (take_i) used_q <= used_q + spent;
      if (fetch_i) begin
        address_o <= from_i >> ByteBits << ByteBits;
        lines_left_q <= bytes_i == '0 ? '0 : lines;
      end else if (grant_i) begin
        address_o <= address_o + LineBytes;
        lines_left_q <= lines_left_q - 1'b1;
      end
    end
  end
endmodule
