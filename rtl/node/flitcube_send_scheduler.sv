// Keeps each send until its delay has passed, and then hands it to the DMA of its channel. While
// the node's sends are held, the delay of a new one stands still, and one without a delay waits in
// its DMA.
module flitcube_send_scheduler #(
    parameter int SLOTS = 16,
    parameter int CHANNELS = 5,
    parameter int SEND_BITS = 1
) (
    input logic clk_i,
    input logic rst_ni,
    input logic holds_i,

    output logic                 has_room_o,
    input  logic                 add_i,
    input  logic [ CHANNELS-1:0] channel_i,
    input  logic [         63:0] delay_i,
    input  logic [SEND_BITS-1:0] send_i,

    input  logic [          CHANNELS-1:0] has_room_i,
    output logic [          CHANNELS-1:0] push_o,
    output logic [          CHANNELS-1:0] is_held_o,
    output logic [CHANNELS*SEND_BITS-1:0] sends_o
);
  logic [SLOTS-1:0] used, held, free, unused_above;
  logic [SLOTS*SEND_BITS-1:0] sends;
  // By channel, and then by slot.
  logic [CHANNELS*SLOTS-1:0] due, leaving;

  flitcube_lowest #(SLOTS) u_free (
      .bits_i  (~used),
      .lowest_o(free),
      .above_o (unused_above)
  );

  assign has_room_o = free != '0;

  for (genvar slot = 0; slot < SLOTS; slot++) begin : g_slot
    logic [SEND_BITS-1:0] send_q;
    logic [CHANNELS-1:0] channel_q, leaves;
    logic [63:0] delay_q;
    // The slots whose sends came before this one.
    logic [SLOTS-1:0] older_q;
    logic fills, used_q, was_held_q;

    assign fills = add_i && free[slot];
    assign used[slot] = used_q;
    assign held[slot] = was_held_q && holds_i;
    assign sends[slot*SEND_BITS+:SEND_BITS] = send_q;

    for (genvar c = 0; c < CHANNELS; c++) begin : g_channel
      assign due[c*SLOTS+slot] = used_q && channel_q[c] && delay_q == '0;
      assign leaves[c] =
          due[c*SLOTS+slot] && (due[c*SLOTS+:SLOTS] & older_q) == '0 && has_room_i[c];
      assign leaving[c*SLOTS+slot] = leaves[c];
    end

    always_ff @(posedge clk_i) begin
      used_q <= rst_ni && (fills || used_q && leaves == '0);
      if (fills) begin
        {send_q, channel_q, delay_q} <= {send_i, channel_i, delay_i};
        {older_q, was_held_q} <= {used, 1'b1};
      end else if (used_q) begin
        if (!held[slot] && delay_q != '0) delay_q <= delay_q - 1'b1;
        older_q <= older_q & used;
        was_held_q <= held[slot];
      end
    end
  end

  for (genvar c = 0; c < CHANNELS; c++) begin : g_channel
    assign push_o[c] = leaving[c*SLOTS+:SLOTS] != '0;
    assign is_held_o[c] = (leaving[c*SLOTS+:SLOTS] & held) != '0;

    flitcube_crossbar #(SLOTS, SEND_BITS) u_choose (
        .select_i(leaving[c*SLOTS+:SLOTS]),
        .words_i (sends),
        .word_o  (sends_o[c*SEND_BITS+:SEND_BITS])
    );
  end
endmodule
