// All of a node but its core and its memory. flitcube_machine's README describes the ports.
//
// The larger parts pair with their namesakes in flitcube's models/node. The send barrier is in
// `cores` there, the memory port in `node_bus`, and the copy engine in `machine`.
module flitcube_node #(
    parameter int SENDS = 64,
    parameter int DELAYED_SENDS = 16,
    parameter int PACKETS = 64,
    parameter int PAGES = 1024,
    parameter int HEADER_FLITS = flitcube_node_pkg::MostHeaderFlits,
    parameter bit PLUGGED = 1'b0,

    localparam int Locals = flitcube_network_pkg::Locals,
    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int DataBits = DestBits + flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int CountBits = flitcube_network_pkg::CountBits,
    localparam int RouteBits = flitcube_network_pkg::RouteBits,
    localparam int IdBits = flitcube_node_pkg::IdBits,
    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes
) (
    input logic                clk_i,
    input logic                rst_ni,
    input logic [DestBits-1:0] node_i,

    output logic                 m_axi_awvalid,
    input  logic                 m_axi_awready,
    output logic [   IdBits-1:0] m_axi_awid,
    output logic [         31:0] m_axi_awaddr,
    output logic [          7:0] m_axi_awlen,
    output logic [          2:0] m_axi_awsize,
    output logic [          1:0] m_axi_awburst,
    output logic [          2:0] m_axi_awprot,
    output logic                 m_axi_wvalid,
    input  logic                 m_axi_wready,
    output logic [ LineBits-1:0] m_axi_wdata,
    output logic [LineBytes-1:0] m_axi_wstrb,
    output logic                 m_axi_wlast,
    input  logic                 m_axi_bvalid,
    output logic                 m_axi_bready,
    input  logic [   IdBits-1:0] m_axi_bid,
    input  logic [          1:0] m_axi_bresp,
    output logic                 m_axi_arvalid,
    input  logic                 m_axi_arready,
    output logic [   IdBits-1:0] m_axi_arid,
    output logic [         31:0] m_axi_araddr,
    output logic [          7:0] m_axi_arlen,
    output logic [          2:0] m_axi_arsize,
    output logic [          1:0] m_axi_arburst,
    output logic [          2:0] m_axi_arprot,
    input  logic                 m_axi_rvalid,
    output logic                 m_axi_rready,
    input  logic [   IdBits-1:0] m_axi_rid,
    input  logic [ LineBits-1:0] m_axi_rdata,
    input  logic [          1:0] m_axi_rresp,
    input  logic                 m_axi_rlast,

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [ 7:0] s_axil_awaddr,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    output logic [ 1:0] s_axil_bresp,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    input  logic [ 7:0] s_axil_araddr,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        irq_o,
    input  logic        asleep_i,

    input  logic [31:0] role_i,
    input  logic [31:0] memory_bytes_i,
    input  logic        command_valid_i,
    output logic        command_ready_o,
    input  logic [31:0] command_at_i,
    input  logic [31:0] command_bytes_i,
    output logic        command_taken_o,
    output logic        busy_o,
    output logic        done_o,
    input  logic        job_write_i,
    input  logic [31:0] job_address_i,
    output logic        stray_o,
    output logic        memory_error_o,

    output logic                 holds_others_o,
    input  logic                 any_busy_i,
    output logic [ DestBits-1:0] target_o,
    input  logic [RouteBits-1:0] route_i,

    // To and from flitcube_raw_fabric.
    output logic [          Locals-1:0] out_tvalid_o,
    input  logic [          Locals-1:0] out_tready_i,
    output logic [ Locals*DataBits-1:0] out_tdata_o,
    output logic [          Locals-1:0] out_tlast_o,
    output logic [   Locals*VcBits-1:0] out_tid_o,
    output logic [Locals*CountBits-1:0] out_tuser_o,
    input  logic [          Locals-1:0] in_tvalid_i,
    output logic [          Locals-1:0] in_tready_o,
    input  logic [ Locals*DataBits-1:0] in_tdata_i,
    input  logic [          Locals-1:0] in_tlast_i,
    input  logic [   Locals*VcBits-1:0] in_tid_i
);
  `include "flitcube_registers.svh"
  localparam int Senders = flitcube_node_pkg::Senders;
  localparam int Receivers = flitcube_node_pkg::Receivers;
  localparam int Dmas = Senders + Receivers;
  localparam int Commands = 8, Copies = 8;
  localparam int MostEvents = SENDS + PACKETS + Commands + Copies;
  localparam int HeaderBits = HEADER_FLITS * flitcube_network_pkg::FlitBits;
  localparam int SendBits = HeaderBits + 8 + VcBits + 30 + 64;
  localparam int EventBits = DestBits + 64;
  localparam int WriteBits = 32 + LineBytes + LineBits;

  logic write, write_ok, read, read_ok;
  logic [5:0] write_number, read_number;
  logic [31:0] write_word, read_word, from, to, bytes, dirty_word, dirty, hop, buffer, buffer_bytes;
  logic [63:0] delay, command;
  logic [HeaderBits-1:0] written_header, header;
  logic send, has_slot, header_ok, may_send, copy, may_copy, track, may_track, timer, route_to;
  logic take_event, take_dirty, take_hop, is_timer, holds;

  // The sources of events: commands, then the DMAs, then copies.
  logic [Dmas+1:0] posts, oldest, takes;
  logic [Dmas*EventBits-1:0] dma_events;
  logic [EventBits-1:0] oldest_event;
  logic [2:0] event_kind;
  logic [$clog2(Commands+1)-1:0] commands;

  logic [Senders-1:0] channel, has_room, pushes, are_held;
  logic [Senders*SendBits-1:0] sends;
  logic [VcBits-1:0] vc;
  logic [7:0] header_flits;

  // Those of the DMAs, and above them that of copies.
  logic [Senders:0] read_requests, read_grants, read_answers;
  logic [Receivers:0] write_requests, write_grants, write_answers;
  logic [(Senders+1)*32-1:0] addresses;
  logic [(Receivers+1)*WriteBits-1:0] writes;
  logic [LineBits-1:0] line;

  flitcube_register_port u_register_port (
      .write_o(write),
      .write_number_o(write_number),
      .write_word_o(write_word),
      .write_ok_i(write_ok),
      .read_o(read),
      .read_number_o(read_number),
      .read_word_i(read_word),
      .read_ok_i(read_ok),
      .*
  );

  flitcube_node_registers #(HEADER_FLITS) u_registers (
      .write_i(write),
      .write_number_i(write_number),
      .write_word_i(write_word),
      .write_ok_o(write_ok),
      .read_i(read),
      .read_number_i(read_number),
      .read_word_o(read_word),
      .read_ok_o(read_ok),
      .from_o(from),
      .to_o(to),
      .bytes_o(bytes),
      .delay_o(delay),
      .header_o(written_header),
      .dirty_word_o(dirty_word),
      .buffer_o(buffer),
      .buffer_bytes_o(buffer_bytes),
      .send_o(send),
      .may_send_i(may_send),
      .copy_o(copy),
      .may_copy_i(may_copy),
      .track_o(track),
      .may_track_i(may_track),
      .timer_o(timer),
      .route_to_o(route_to),
      .take_event_o(take_event),
      .event_kind_i(event_kind),
      .event_i(oldest_event),
      .take_dirty_o(take_dirty),
      .dirty_i(dirty),
      .take_hop_o(take_hop),
      .hop_i(hop),
      .*
  );

  assign command_ready_o = 32'(commands) != Commands;
  assign posts[0] = command_valid_i && command_ready_o;
  assign takes = take_event ? oldest : '0;
  assign busy_o = holds_others_o || commands != '0;
  assign command_taken_o = takes[0];
  assign event_kind = is_timer ? ON_TIMER : oldest[0] ? ON_COMMAND :
      oldest[1+:Senders] != '0 ? ON_SENT : oldest[1+Senders+:Receivers] != '0 ? ON_RECEIVED :
      oldest[Dmas+1] ? ON_COPIED : NO_EVENT;

  flitcube_input_buffer #(
      .WIDTH(64),
      .DEPTH(Commands)
  ) u_commands (
      .clk_i,
      .rst_ni,
      .push_i (posts[0]),
      .word_i ({command_bytes_i, command_at_i}),
      .pop_i  (takes[0]),
      .front_o(command),
      .count_o(commands)
  );

  flitcube_event_queue #(Dmas + 2, MostEvents) u_events (
      .post_i(posts),
      .oldest_o(oldest),
      .take_i(take_event),
      .set_timer_i(timer),
      .starts_timer_i(write_word != '0),
      .delay_i(delay),
      .is_timer_o(is_timer),
      .*
  );

  flitcube_crossbar #(Dmas + 1, EventBits) u_event (
      .select_i(oldest[Dmas:0]),
      .words_i ({dma_events, EventBits'(command)}),
      .word_o  (oldest_event)
  );

  flitcube_send_barrier u_barrier (
      .has_command_i(commands != '0),
      .take_event_i(take_event),
      .is_command_i(oldest[0]),
      .busy_o(holds_others_o),
      .holds_o(holds),
      .*
  );

  flitcube_header_reader #(HEADER_FLITS, PLUGGED) u_header (
      .header_i(written_header),
      .bytes_i(write_word[15:0]),
      .ok_o(header_ok),
      .channel_o(channel),
      .vc_o(vc),
      .flits_o(header_flits),
      .header_o(header)
  );

  // A placement has 30 bits of offset, and a packet needs room for payload.
  assign may_send = has_slot && header_ok && to < 2 ** 30 && bytes <= 2 ** 30 - to &&
      32'(header_flits) + flitcube_node_pkg::PlacementFlits < flitcube_node_pkg::PacketFlits;

  flitcube_send_scheduler #(DELAYED_SENDS, Senders, SendBits) u_scheduler (
      .holds_i(holds),
      .has_room_o(has_slot),
      .add_i(send),
      .channel_i(channel),
      .delay_i(delay),
      .send_i({header, header_flits, vc, to[29:0], bytes, from}),
      .has_room_i(has_room),
      .push_o(pushes),
      .is_held_o(are_held),
      .sends_o(sends),
      .*
  );

  flitcube_network_interface #(SENDS, PACKETS, HEADER_FLITS) u_interface (
      .holds_i(holds),
      .has_room_o(has_room),
      .push_i(pushes),
      .is_held_i(are_held),
      .sends_i(sends),
      .buffer_i(buffer),
      .buffer_bytes_i(buffer_bytes),
      .posts_o(posts[Dmas:1]),
      .events_o(dma_events),
      .takes_i(takes[Dmas:1]),
      .read_requests_o(read_requests[Senders-1:0]),
      .addresses_o(addresses[Senders*32-1:0]),
      .read_grants_i(read_grants[Senders-1:0]),
      .read_answers_i(read_answers[Senders-1:0]),
      .line_i(line),
      .write_requests_o(write_requests[Receivers-1:0]),
      .writes_o(writes[Receivers*WriteBits-1:0]),
      .write_grants_i(write_grants[Receivers-1:0]),
      .write_answers_i(write_answers[Receivers-1:0]),
      .*
  );

  flitcube_copy_engine #(Copies) u_copies (
      .has_room_o(may_copy),
      .copy_i(copy),
      .from_i(from),
      .to_i(to),
      .bytes_i(bytes),
      .post_o(posts[Dmas+1]),
      .take_event_i(takes[Dmas+1]),
      .read_request_o(read_requests[Senders]),
      .address_o(addresses[Senders*32+:32]),
      .read_grant_i(read_grants[Senders]),
      .read_answer_i(read_answers[Senders]),
      .line_i(line),
      .write_request_o(write_requests[Receivers]),
      .write_o(writes[Receivers*WriteBits+:WriteBits]),
      .write_grant_i(write_grants[Receivers]),
      .write_answer_i(write_answers[Receivers]),
      .*
  );

  flitcube_memory_port #(Senders + 1, Receivers + 1) u_memory_port (
      .read_requests_i(read_requests),
      .addresses_i(addresses),
      .read_grants_o(read_grants),
      .read_answers_o(read_answers),
      .write_requests_i(write_requests),
      .writes_i(writes),
      .write_grants_o(write_grants),
      .write_answers_o(write_answers),
      .line_o(line),
      .*
  );

  flitcube_write_tracker #(PAGES) u_tracker (
      .bytes_i(bytes),
      .page_bytes_i(write_word),
      .may_track_o(may_track),
      .track_i(track),
      .word_i(dirty_word),
      .dirty_o(dirty),
      .take_i(take_dirty),
      .*
  );

  flitcube_route_reader #(PLUGGED) u_routes (
      .look_up_i(route_to),
      .target_i(write_word[DestBits-1:0]),
      .take_i(take_hop),
      .hop_o(hop),
      .*
  );
endmodule
