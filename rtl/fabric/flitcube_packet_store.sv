// Holds a packet until it is whole, for routers that must know its length from its first flit on.
// Drops one of more than MAX_BEATS.
module flitcube_packet_store #(
    parameter int FLIT_BITS = 32,
    parameter int NOTE_BITS = 8,
    parameter int MAX_BEATS = 5,
    // Above MAX_BEATS.
    parameter int DEPTH = 8,

    localparam int CountBits = $clog2(DEPTH + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    // Of the notes, that of the last beat is kept. It leaves with every beat.
    input  logic                 tvalid_i,
    output logic                 tready_o,
    input  logic [FLIT_BITS-1:0] tdata_i,
    input  logic                 tlast_i,
    input  logic [NOTE_BITS-1:0] note_i,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [FLIT_BITS-1:0] tdata_o,
    output logic                 tlast_o,
    output logic [NOTE_BITS-1:0] note_o,
    output logic [CountBits-1:0] beats_o,

    // In the cycle after the packet's last beat.
    output logic too_long_o
);
  logic [CountBits-1:0] stored, written_d, written_q, read_q;
  logic [1:0] packets;
  logic taken, overflows, is_dropped, pop;

  assign tready_o = stored != CountBits'(DEPTH) && packets != 2'd2;
  assign taken = tvalid_i && tready_o;
  assign overflows = written_q == CountBits'(MAX_BEATS);
  assign written_d = overflows ? written_q : written_q + 1'b1;

  assign tvalid_o = packets != '0 && !is_dropped;
  assign tlast_o = read_q + 1'b1 == beats_o;
  assign pop = packets != '0 && (is_dropped || tready_i);

  flitcube_input_buffer #(
      .WIDTH(FLIT_BITS),
      .DEPTH(DEPTH)
  ) u_beats (
      .clk_i,
      .rst_ni,
      .push_i (taken && !overflows),
      .word_i (tdata_i),
      .pop_i  (pop),
      .front_o(tdata_o),
      .count_o(stored)
  );

  flitcube_input_buffer #(
      .WIDTH(1 + CountBits + NOTE_BITS),
      .DEPTH(2)
  ) u_packets (
      .clk_i,
      .rst_ni,
      .push_i (taken && tlast_i),
      .word_i ({overflows, written_d, note_i}),
      .pop_i  (pop && tlast_o),
      .front_o({is_dropped, beats_o, note_o}),
      .count_o(packets)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {written_q, read_q, too_long_o} <= '0;
    end else begin
      if (taken) written_q <= tlast_i ? '0 : written_d;
      if (pop) read_q <= tlast_o ? '0 : read_q + 1'b1;
      too_long_o <= taken && tlast_i && overflows;
    end
  end
endmodule
