// A node's `s_routed` port: makes its packets into flits, and says which channel they must take.
module flitcube_stream_sender #(
    parameter int NODE = 0,
    parameter int ENDPOINTS = 3,
    parameter int FLIT_BITS = 32,
    parameter int ID_BITS = 1,
    parameter int DEST_BITS = 2,
    parameter int KIND_BITS = 0,
    parameter logic [3:0] KINDS = 4'b0001,
    parameter int HEADER_FLITS = 1,
    parameter int LABEL_FLITS = 1,
    parameter int BUFFER_FLITS = 8,
    parameter int MAX_BEATS = 0,  // 0 if the routers take packets of any length

    localparam int TdestBits = KIND_BITS + DEST_BITS,
    localparam int KeepBits  = FLIT_BITS / 8,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int RouteBits = 8 + 16 + HEADER_FLITS * FLIT_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                 tvalid_i,
    output logic                 tready_o,
    input  logic [FLIT_BITS-1:0] tdata_i,
    input  logic [ KeepBits-1:0] tkeep_i,
    input  logic                 tlast_i,
    input  logic [  ID_BITS-1:0] tid_i,
    input  logic [TdestBits-1:0] tdest_i,

    // A route is {channel, header flits, header}.
    output logic [TdestBits-1:0] target_o,
    input  logic [RouteBits-1:0] route_i,

    output logic                 valid_o,
    input  logic                 ready_i,
    output logic [FLIT_BITS-1:0] flit_o,
    output logic                 tail_o,
    output logic [  ID_BITS-1:0] tid_o,
    output logic [CountBits-1:0] flits_o,
    output logic [          7:0] channel_o,

    output logic no_target_o,
    output logic too_long_o,
    output logic malformed_o
);
  localparam int NoteBits = ID_BITS + TdestBits + 1 + KeepBits;

  // What the intake has passed, and what is then ready to be packed.
  logic passed, passed_ready, passed_damaged, beat_ready, tlast;
  logic [ID_BITS-1:0] passed_tid;
  logic [TdestBits-1:0] passed_tdest;
  logic [NoteBits-1:0] passed_note, note;
  logic [FLIT_BITS-1:0] tdata;
  logic [CountBits-1:0] beats;
  logic [KeepBits:0] trailer;
  logic [15:0] header_flits;
  logic [HEADER_FLITS*FLIT_BITS-1:0] header;

  flitcube_intake #(
      .ENDPOINTS(ENDPOINTS),
      .KEEP_BITS(KeepBits),
      .ID_BITS  (ID_BITS),
      .DEST_BITS(DEST_BITS),
      .KIND_BITS(KIND_BITS),
      .KINDS    (KINDS)
  ) u_intake (
      .tvalid_o (passed),
      .tready_i (passed_ready),
      .tid_o    (passed_tid),
      .tdest_o  (passed_tdest),
      .damaged_o(passed_damaged),
      .*
  );

  assign passed_note = {passed_tid, passed_tdest, passed_damaged, tkeep_i};

  if (MAX_BEATS > 0) begin : g_stored
    flitcube_packet_store #(
        .FLIT_BITS(FLIT_BITS),
        .NOTE_BITS(NoteBits),
        .MAX_BEATS(MAX_BEATS),
        .DEPTH(BUFFER_FLITS)
    ) u_store (
        .tvalid_i(passed),
        .tready_o(passed_ready),
        .note_i  (passed_note),
        .tvalid_o(valid_o),
        .tready_i(beat_ready),
        .tdata_o (tdata),
        .tlast_o (tlast),
        .note_o  (note),
        .beats_o (beats),
        .*
    );
  end else begin : g_streamed
    assign {valid_o, tdata, tlast, note} = {passed, tdata_i, tlast_i, passed_note};
    assign passed_ready = beat_ready;
    assign {beats, too_long_o} = '0;
  end

  assign {tid_o, target_o, trailer} = note;
  assign {channel_o, header_flits, header} = route_i;
  assign flits_o = beats + CountBits'(32'(header_flits) + LABEL_FLITS + 1);

  flitcube_packer #(
      .FLIT_BITS(FLIT_BITS),
      .HEADER_FLITS(HEADER_FLITS),
      .LABEL_FLITS(LABEL_FLITS)
  ) u_packer (
      .tvalid_i(valid_o),
      .tready_o(beat_ready),
      .tdata_i(tdata),
      .tlast_i(tlast),
      .header_i(header),
      .header_flits_i(header_flits),
      .label_i((LABEL_FLITS * FLIT_BITS)'({tid_o, DEST_BITS'(NODE)})),
      .trailer_i(FLIT_BITS'(trailer)),
      .*
  );
endmodule
