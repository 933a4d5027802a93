// The registers of flitcube_registers.svh. One that refuses a write changes nothing, except that a
// refused SEND forgets its header.
module flitcube_node_registers #(
    parameter int HEADER_FLITS = 2,

    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int HeaderBits = HEADER_FLITS * flitcube_network_pkg::FlitBits
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        write_i,
    input  logic [ 5:0] write_number_i,
    input  logic [31:0] write_word_i,
    output logic        write_ok_o,
    input  logic        read_i,
    input  logic [ 5:0] read_number_i,
    output logic [31:0] read_word_o,
    output logic        read_ok_o,

    input logic [DestBits-1:0] node_i,
    input logic [        31:0] role_i,
    input logic [        31:0] memory_bytes_i,

    // What the firmware has written, for the next operation.
    output logic [          31:0] from_o,
    output logic [          31:0] to_o,
    output logic [          31:0] bytes_o,
    output logic [          63:0] delay_o,
    output logic [HeaderBits-1:0] header_o,
    output logic [          31:0] dirty_word_o,
    // The receive buffer.
    output logic [          31:0] buffer_o,
    output logic [          31:0] buffer_bytes_o,

    // Each operation, and whether its part of the node can take it.
    output logic send_o,
    input  logic may_send_i,
    output logic copy_o,
    input  logic may_copy_i,
    output logic track_o,
    input  logic may_track_i,
    output logic timer_o,
    output logic done_o,
    output logic route_to_o,

    // Reads that move something on. An event is {source, bytes, at}.
    output logic                 take_event_o,
    input  logic [          2:0] event_kind_i,
    input  logic [DestBits+63:0] event_i,
    output logic                 take_dirty_o,
    input  logic [         31:0] dirty_i,
    output logic                 take_hop_o,
    input  logic [         31:0] hop_i
);
  `include "flitcube_registers.svh"
  localparam int HeaderWords = (HeaderBits + 31) / 32;

  logic [63:0] clock_q;
  logic [31:0] clock_high_q;
  logic [DestBits+63:0] event_q;
  logic [HeaderWords*32-1:0] header_q;
  logic [15:0] header_words_q;
  logic [63:0] writes, reads;
  logic from_fits, to_fits, header_fits, overwrites_source, unused_bits;

  assign from_fits = 33'(from_o) + 33'(bytes_o) <= 33'(memory_bytes_i);
  assign to_fits = 33'(to_o) + 33'(bytes_o) <= 33'(memory_bytes_i);
  assign header_fits = 18'(write_word_i[15:0]) <= {header_words_q, 2'b00};
  assign overwrites_source = to_o > from_o && to_o - from_o < bytes_o;

  always_comb begin
    case (write_number_i)
      HEADER: write_ok_o = header_words_q != 16'(HeaderWords);
      SEND: write_ok_o = may_send_i && from_fits && header_fits;
      RECEIVE: write_ok_o = to_fits;
      COPY: write_ok_o = may_copy_i && from_fits && to_fits && !overwrites_source;
      TRACK: write_ok_o = may_track_i && bytes_o <= memory_bytes_i;
      ROUTE_TO: write_ok_o = write_word_i < flitcube_network_pkg::Endpoints;
      default: write_ok_o = Writable[write_number_i];
    endcase
  end

  always_comb begin
    case (read_number_i)
      NODE: read_word_o = 32'(node_i);
      NODES: read_word_o = flitcube_network_pkg::Endpoints;
      ROLE: read_word_o = role_i;
      MEMORY_BYTES: read_word_o = memory_bytes_i;
      FORMAT: read_word_o = flitcube_node_pkg::Format;
      CLOCK_LOW: read_word_o = clock_q[31:0];
      CLOCK_HIGH: read_word_o = clock_high_q;
      EVENT: read_word_o = 32'(event_kind_i);
      EVENT_AT: read_word_o = event_q[31:0];
      EVENT_BYTES: read_word_o = event_q[63:32];
      EVENT_SOURCE: read_word_o = 32'(event_q[64+:DestBits]);
      DIRTY: read_word_o = dirty_i;
      ROUTE_HOP: read_word_o = hop_i;
      default: read_word_o = '0;
    endcase
  end

  assign read_ok_o = Readable[read_number_i];
  assign writes = write_i && write_ok_o ? 64'd1 << write_number_i : '0;
  assign reads = read_i ? 64'd1 << read_number_i : '0;
  assign {send_o, copy_o, track_o} = {writes[SEND], writes[COPY], writes[TRACK]};
  assign {timer_o, done_o, route_to_o} = {writes[TIMER], writes[DONE], writes[ROUTE_TO]};
  assign {take_event_o, take_dirty_o, take_hop_o} = {reads[EVENT], reads[DIRTY], reads[ROUTE_HOP]};
  assign header_o = header_q[HeaderBits-1:0];
  assign unused_bits = ^{writes, reads, header_q};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {clock_q, clock_high_q, event_q} <= '0;
      {from_o, to_o, bytes_o, delay_o, dirty_word_o, buffer_o, buffer_bytes_o} <= '0;
    end else begin
      clock_q <= clock_q + 1'b1;
      if (reads[CLOCK_LOW]) clock_high_q <= clock_q[63:32];
      if (reads[EVENT]) event_q <= event_i;
      if (writes[FROM]) from_o <= write_word_i;
      if (writes[TO]) to_o <= write_word_i;
      if (writes[BYTES]) bytes_o <= write_word_i;
      if (writes[DELAY_LOW]) delay_o <= 64'(write_word_i);
      if (writes[DELAY_HIGH]) delay_o[63:32] <= write_word_i;
      if (writes[DIRTY_WORD]) dirty_word_o <= write_word_i;
      if (writes[RECEIVE]) {buffer_o, buffer_bytes_o} <= {to_o, bytes_o};
    end

    if (!rst_ni || write_i && write_number_i == SEND) begin
      {header_q, header_words_q} <= '0;
    end else if (writes[HEADER]) begin
      header_q <= header_q | (HeaderWords * 32)'(write_word_i) << {header_words_q, 5'd0};
      header_words_q <= header_words_q + 1'b1;
    end
  end
endmodule
