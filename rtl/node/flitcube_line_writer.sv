// Gathers chunks of any alignment into lines for memory, and says when a range is stored. Each
// range ends with a write, if need be of no byte, whose answer tells that.
module flitcube_line_writer #(
    parameter int CHUNK_BYTES = 4,

    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes,
    localparam int WriteBits = 32 + LineBytes + LineBits
) (
    input logic clk_i,
    input logic rst_ni,

    // The chunks of a range follow each other in memory. They may be empty.
    output logic                     has_room_o,
    input  logic                     put_i,
    input  logic [             31:0] chunk_at_i,
    input  logic [              7:0] chunk_bytes_i,
    input  logic [8*CHUNK_BYTES-1:0] chunk_i,
    input  logic                     is_last_i,
    output logic                     stored_o,

    // A write is {address, strobes, line}.
    output logic                 request_o,
    output logic [WriteBits-1:0] write_o,
    input  logic                 grant_i,
    input  logic                 answer_i
);
  localparam int ByteBits = $clog2(LineBytes);
  localparam int Lines = 4;
  localparam int Unanswered = flitcube_node_pkg::LatencyCycles;

  logic [LineBits-1:0] line, line_q, low, high;
  logic [LineBytes-1:0] strobes, strobes_q, low_strobes, high_strobes;
  logic [31:0] address, address_q;
  logic [8*CHUNK_BYTES-1:0] chunk;
  logic [ByteBits-1:0] first_byte;
  logic [CHUNK_BYTES-1:0] chunk_strobes;
  logic [$clog2(Lines+1)-1:0] lines;
  logic [$clog2(Unanswered+1)-1:0] unanswered;
  logic is_full, pushes, ends, has_rest_q, front_ends, answer_ends;

  assign first_byte = chunk_at_i[ByteBits-1:0];
  assign chunk = chunk_i & ~({8 * CHUNK_BYTES{1'b1}} << {chunk_bytes_i, 3'd0});
  assign chunk_strobes = ~({CHUNK_BYTES{1'b1}} << chunk_bytes_i);
  assign {high, low} = put_i ? (2 * LineBits)'(chunk) << {first_byte, 3'd0} : '0;
  assign {high_strobes, low_strobes} = put_i ? (2 * LineBytes)'(chunk_strobes) << first_byte : '0;
  assign {strobes, line} = {strobes_q | low_strobes, line_q | low};
  assign address = strobes_q != '0 ? address_q :
      low_strobes != '0 ? chunk_at_i >> ByteBits << ByteBits : '0;

  assign is_full = 32'(lines) == Lines;
  assign has_room_o = !is_full && !has_rest_q;
  assign pushes = has_rest_q ? !is_full : put_i && (is_last_i || strobes[LineBytes-1]);
  assign ends = has_rest_q || is_last_i && high_strobes == '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {strobes_q, line_q, has_rest_q} <= '0;
    end else if (pushes) begin
      {strobes_q, line_q} <= {high_strobes, high};
      address_q <= address + LineBytes;
      has_rest_q <= put_i && is_last_i && !ends;
    end else if (put_i) begin
      {address_q, strobes_q, line_q} <= {address, strobes, line};
    end
  end

  flitcube_input_buffer #(
      .WIDTH(1 + WriteBits),
      .DEPTH(Lines)
  ) u_lines (
      .clk_i,
      .rst_ni,
      .push_i (pushes),
      .word_i ({ends, address, strobes, line}),
      .pop_i  (grant_i),
      .front_o({front_ends, write_o}),
      .count_o(lines)
  );

  flitcube_input_buffer #(
      .WIDTH(1),
      .DEPTH(Unanswered)
  ) u_unanswered (
      .clk_i,
      .rst_ni,
      .push_i (grant_i),
      .word_i (front_ends),
      .pop_i  (answer_i),
      .front_o(answer_ends),
      .count_o(unanswered)
  );

  assign request_o = lines != '0 && 32'(unanswered) != Unanswered;
  assign stored_o  = answer_i && answer_ends;
endmodule
