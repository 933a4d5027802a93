// Takes the flits of one virtual channel, and puts their payload where it belongs. It tells the
// parts of a packet by counting: one header flit is left when a packet arrives, the placement
// follows that, and the rest is payload.
module flitcube_receive_dma #(
    // Packets that the firmware has yet to hear of. With so many, the network has to wait.
    parameter int PACKETS = 64,

    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int WriteBits = 32 + 9 * flitcube_node_pkg::LineBytes
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                tvalid_i,
    output logic                tready_o,
    input  logic [FlitBits-1:0] tdata_i,
    input  logic                tlast_i,
    input  logic [DestBits-1:0] source_i,

    input  logic [31:0] buffer_i,
    input  logic [31:0] buffer_bytes_i,
    // A flit lies outside the buffer, and is dropped.
    output logic        stray_o,

    // An event is {source, bytes, offset}.
    output logic                 post_o,
    output logic [DestBits+63:0] event_o,
    input  logic                 take_event_i,

    output logic                 request_o,
    output logic [WriteBits-1:0] write_o,
    input  logic                 grant_i,
    input  logic                 answer_i
);
  localparam int FlitBytes = FlitBits / 8;
  localparam int PlacementFlits = flitcube_node_pkg::PlacementFlits;

  // The count stops once the placement is whole.
  logic [2:0] flits_q;
  logic [37:0] placement, placement_q;
  logic [31:0] offset, stored_q, buffer, buffer_q, buffer_bytes, buffer_bytes_q;
  logic [7:0] bytes;
  logic [$clog2(PACKETS+1)-1:0] packets;
  logic in_payload, in_placement, is_inside, has_room, goes, ends, is_stored;

  assign in_payload = 32'(flits_q) > PlacementFlits;
  assign in_placement = flits_q != '0 && !in_payload;
  assign placement = !in_placement ? placement_q :
      placement_q | 38'(tdata_i) << (32'(flits_q) - 1) * FlitBits;
  assign offset = 32'(placement[29:0]);
  assign bytes = !in_payload ? '0 : !tlast_i ? 8'(FlitBytes) :
      placement[37:30] < 8'(FlitBytes) ? 8'(FlitBytes) - placement[37:30] : '0;
  // A packet keeps the buffer that its first byte went to.
  assign {buffer, buffer_bytes} =
      stored_q == '0 ? {buffer_i, buffer_bytes_i} : {buffer_q, buffer_bytes_q};
  assign is_inside = 33'(offset) + 33'(stored_q) + 33'(bytes) <= 33'(buffer_bytes);

  assign tready_o = (has_room || !in_payload && !tlast_i) && !(tlast_i && 32'(packets) == PACKETS);
  assign goes = tvalid_i && tready_o;
  assign ends = goes && tlast_i;
  assign stray_o = goes && in_payload && !is_inside;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || ends) begin
      {flits_q, placement_q, stored_q} <= '0;
    end else if (goes) begin
      if (!in_payload) flits_q <= flits_q + 1'b1;
      {placement_q, buffer_q, buffer_bytes_q} <= {placement, buffer, buffer_bytes};
      stored_q <= stored_q + 32'(bytes);
    end
  end

  flitcube_line_writer #(FlitBytes) u_writer (
      .has_room_o(has_room),
      .put_i(goes && (in_payload || tlast_i)),
      .chunk_at_i(buffer + offset + stored_q),
      .chunk_bytes_i(is_inside ? bytes : '0),
      .chunk_i(tdata_i),
      .is_last_i(tlast_i),
      .stored_o(is_stored),
      .*
  );

  flitcube_input_buffer #(
      .WIDTH(DestBits + 64),
      .DEPTH(PACKETS)
  ) u_events (
      .clk_i,
      .rst_ni,
      .push_i (ends),
      .word_i ({source_i, stored_q + 32'(bytes), offset}),
      .pop_i  (take_event_i),
      .front_o(event_o),
      .count_o(packets)
  );

  flitcube_event_gate #(PACKETS) u_gate (
      .ended_i (ends),
      .stored_i(is_stored),
      .*
  );
endmodule
