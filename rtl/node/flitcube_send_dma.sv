// Turns the sends of one channel into flits, in the order of their queueing. A long send becomes
// several packets, each with the header and a placement of its own.
//
// A send stays in one ring until the firmware has taken its event. Memory is read from when it is
// due, and its header leaves MemoryCycles after that.
module flitcube_send_dma #(
    parameter int SENDS = 64,  // a power of two
    parameter int HEADER_FLITS = 2,

    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int LineBits = 8 * flitcube_node_pkg::LineBytes,
    localparam int SendBits = HEADER_FLITS * FlitBits + 8 + VcBits + 30 + 64
) (
    input logic clk_i,
    input logic rst_ni,
    input logic holds_i,

    // A send is {header, its flits, virtual channel, offset, bytes, from}.
    output logic                has_room_o,
    input  logic                push_i,
    input  logic                is_held_i,
    input  logic [SendBits-1:0] send_i,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [ FlitBits-1:0] tdata_o,
    output logic                 tlast_o,
    output logic [   VcBits-1:0] tid_o,
    output logic [CountBits-1:0] tuser_o,

    // An event is {bytes, from}.
    output logic        post_o,
    output logic [63:0] event_o,
    input  logic        take_event_i,

    output logic                request_o,
    output logic [        31:0] address_o,
    input  logic                grant_i,
    input  logic                answer_i,
    input  logic [LineBits-1:0] line_i
);
  localparam int FlitBytes = FlitBits / 8;
  localparam int PlacementFlits = flitcube_node_pkg::PlacementFlits;
  localparam int SlotBits = $clog2(SENDS);
  // The scheduler and `due_q` take a cycle each.
  localparam int RipeningCycles = flitcube_node_pkg::MemoryCycles - 2;

  logic [SendBits-1:0] sends_q[SENDS];
  // Counts of sends, each of which follows the one before.
  logic [SlotBits:0] pushed, pushed_q, due_q, fetched_q, ripe, sent_q, reported_q;
  logic may_fetch, fetches;

  // Of the send that is leaving, and of its packet.
  logic [HEADER_FLITS*FlitBits-1:0] header;
  logic [7:0] header_flits;
  logic [29:0] offset;
  logic [31:0] from, bytes, done, done_q, before_q, chunk_bytes;
  logic [31:0] overhead, packet_bytes, payload_flits, flits_left, flit_q;
  logic [39:0] room;
  logic [FlitBits-1:0] chunk;
  logic [FlitBits+63:0] placement;
  logic [63:0] to_fetch;
  logic in_payload, has_chunk, goes;

  assign pushed = pushed_q + (SlotBits + 1)'(push_i);
  assign has_room_o = pushed_q - reported_q != (SlotBits + 1)'(SENDS);
  assign event_o = sends_q[reported_q[SlotBits-1:0]][63:0];
  assign to_fetch = sends_q[fetched_q[SlotBits-1:0]][63:0];
  assign fetches = fetched_q != due_q && may_fetch;

  flitcube_pipeline #(SlotBits + 1, RipeningCycles) u_ripen (
      .clk_i,
      .rst_ni,
      .value_i(due_q),
      .value_o(ripe)
  );

  assign {header, header_flits, tid_o, offset, bytes, from} = sends_q[sent_q[SlotBits-1:0]];
  assign overhead = 32'(header_flits) + PlacementFlits;
  assign room = (40'(flitcube_node_pkg::PacketFlits) - 40'(overhead)) * 40'(FlitBytes);
  assign packet_bytes = 40'(bytes) - 40'(before_q) > room ? 32'(room) : bytes - before_q;
  assign payload_flits = (packet_bytes + FlitBytes - 1) / FlitBytes;
  assign placement =
      (FlitBits + 64)'({payload_flits * FlitBytes - packet_bytes, offset + before_q[29:0]});
  assign flits_left = overhead + payload_flits - flit_q;
  assign in_payload = flit_q >= overhead;
  assign chunk_bytes = bytes - done_q > FlitBytes ? FlitBytes : bytes - done_q;
  assign done = in_payload ? done_q + chunk_bytes : done_q;

  // A send that memory has not been asked for keeps its slot, even if it has no bytes.
  assign tvalid_o = sent_q != ripe && sent_q != fetched_q && (!in_payload || has_chunk);
  assign tlast_o = flits_left == 1;
  assign tuser_o = CountBits'(flits_left);
  assign tdata_o = in_payload ? chunk :
      flit_q < 32'(header_flits) ? FlitBits'(header >> flit_q * FlitBits) :
                                   FlitBits'(placement >> (flit_q - 32'(header_flits)) * FlitBits);
  assign goes = tvalid_o && tready_i;
  assign post_o = goes && tlast_o && done == bytes;

  flitcube_line_reader #(FlitBytes) u_reader (
      .clk_i,
      .rst_ni,
      .may_fetch_o(may_fetch),
      .fetch_i(fetches),
      .from_i(to_fetch[31:0]),
      .bytes_i(to_fetch[63:32]),
      .chunk_at_i(from + done_q),
      .chunk_bytes_i(chunk_bytes[7:0]),
      .is_last_i(done == bytes),
      .has_chunk_o(has_chunk),
      .chunk_o(chunk),
      .take_i(goes && in_payload),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (push_i) sends_q[pushed_q[SlotBits-1:0]] <= send_i;

    if (!rst_ni) begin
      {pushed_q, due_q, fetched_q, sent_q, reported_q} <= '0;
    end else begin
      pushed_q <= pushed;
      if (!holds_i || !is_held_i && due_q == pushed_q) due_q <= pushed;
      if (fetches) fetched_q <= fetched_q + 1'b1;
      if (post_o) sent_q <= sent_q + 1'b1;
      if (take_event_i) reported_q <= reported_q + 1'b1;
    end

    if (!rst_ni || post_o) {flit_q, done_q, before_q} <= '0;
    else if (goes && tlast_o) {flit_q, done_q, before_q} <= {32'd0, done, done};
    else if (goes) {flit_q, done_q} <= {flit_q + 1'b1, done};
  end
endmodule
