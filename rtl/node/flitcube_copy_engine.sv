// Copies within memory, one range after another and a line a cycle. A copy ends no sooner than
// CopyBytes a cycle allow.
module flitcube_copy_engine #(
    // Whose events the firmware has yet to take.
    parameter int COPIES = 8,

    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes,
    localparam int WriteBits = 32 + LineBytes + LineBits
) (
    input logic clk_i,
    input logic rst_ni,

    output logic        has_room_o,
    input  logic        copy_i,
    input  logic [31:0] from_i,
    input  logic [31:0] to_i,
    input  logic [31:0] bytes_i,

    output logic post_o,
    input  logic take_event_i,

    output logic                 read_request_o,
    output logic [         31:0] address_o,
    input  logic                 read_grant_i,
    input  logic                 read_answer_i,
    input  logic [ LineBits-1:0] line_i,
    output logic                 write_request_o,
    output logic [WriteBits-1:0] write_o,
    input  logic                 write_grant_i,
    input  logic                 write_answer_i
);
  localparam int CountBits = $clog2(COPIES + 1);

  logic [CountBits-1:0] queued, open_q;
  logic [31:0] from, to, bytes, done_q, paced_q;
  logic [7:0] chunk_bytes;
  logic [LineBits-1:0] chunk;
  logic is_fetched_q, is_moved_q, is_paced_q, is_stored_q;
  logic may_fetch, fetches, has_chunk, has_room, moves, is_last, ends_pace, is_stored, ends;

  flitcube_input_buffer #(
      .WIDTH(96),
      .DEPTH(COPIES)
  ) u_copies (
      .clk_i,
      .rst_ni,
      .push_i (copy_i),
      .word_i ({from_i, to_i, bytes_i}),
      .pop_i  (ends),
      .front_o({from, to, bytes}),
      .count_o(queued)
  );

  assign has_room_o = open_q != CountBits'(COPIES);
  assign fetches = queued != '0 && !is_fetched_q && may_fetch;
  assign is_last = bytes - done_q <= LineBytes;
  assign chunk_bytes = is_last ? 8'(bytes - done_q) : 8'(LineBytes);
  assign moves = is_fetched_q && !is_moved_q && has_room && (has_chunk || bytes == '0);
  assign ends_pace = queued != '0 && !is_paced_q && bytes - paced_q <= flitcube_node_pkg::CopyBytes;
  // The next copy may read what this one has written.
  assign ends = is_stored_q && is_paced_q;

  always_ff @(posedge clk_i) begin
    open_q <= rst_ni ? open_q + CountBits'(copy_i) - CountBits'(take_event_i) : '0;

    if (!rst_ni || ends) begin
      {is_fetched_q, is_moved_q, is_paced_q, is_stored_q, done_q, paced_q} <= '0;
    end else if (queued != '0) begin
      if (fetches) is_fetched_q <= 1'b1;
      if (moves) {is_moved_q, done_q} <= {is_last, done_q + 32'(chunk_bytes)};
      if (is_stored) is_stored_q <= 1'b1;
      if (!is_paced_q) {is_paced_q, paced_q} <= {ends_pace, paced_q + flitcube_node_pkg::CopyBytes};
    end
  end

  flitcube_line_reader #(LineBytes) u_reader (
      .may_fetch_o(may_fetch),
      .fetch_i(fetches),
      .from_i(from),
      .bytes_i(bytes),
      .chunk_at_i(from + done_q),
      .chunk_bytes_i(chunk_bytes),
      .is_last_i(is_last),
      .has_chunk_o(has_chunk),
      .chunk_o(chunk),
      .take_i(moves && bytes != '0),
      .request_o(read_request_o),
      .grant_i(read_grant_i),
      .answer_i(read_answer_i),
      .*
  );

  flitcube_line_writer #(LineBytes) u_writer (
      .has_room_o(has_room),
      .put_i(moves),
      .chunk_at_i(to + done_q),
      .chunk_bytes_i(chunk_bytes),
      .chunk_i(chunk),
      .is_last_i(is_last),
      .stored_o(is_stored),
      .request_o(write_request_o),
      .grant_i(write_grant_i),
      .answer_i(write_answer_i),
      .*
  );

  flitcube_event_gate #(COPIES) u_gate (
      .ended_i (ends_pace),
      .stored_i(is_stored),
      .*
  );
endmodule
