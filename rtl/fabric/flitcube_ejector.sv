// Buffers the flits of one virtual network of an ejection channel, and offers them on an
// AXI4-Stream port. Each virtual channel has a buffer of its own.
module flitcube_ejector #(
    parameter int FLIT_BITS = 32,
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,
    parameter bit ACKS = 1'b0,
    parameter bit GETS_COPIES = 1'b0,
    parameter bit INTERLEAVES = 1'b1,  // the packets of different virtual channels
    // Its virtual channels are FIRST_VC and the next, among those of all networks.
    parameter int FIRST_VC = 0,
    parameter int VC_BITS = 1,
    parameter int TAG_BITS = 0,  // the highest of FLIT_BITS

    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int WordBits = 1 + CountBits + FLIT_BITS,
    localparam int BeatBits = VC_BITS + WordBits
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [BeatBits:0] forward_i,
    output logic [ 2*VCS-1:0] back_o,

    // A beat is {tid, tlast, tuser, tdata}.
    output logic                tvalid_o,
    input  logic                tready_i,
    output logic [BeatBits-1:0] beat_o
);
  logic [VCS-1:0] stored, present, grants, chosen, offered_q, popped, open_q;
  logic [VCS*BeatBits-1:0] fronts;
  logic tail, is_copy;

  for (genvar vc = 0; vc < VCS; vc++) begin : g_vc
    logic [CountBits-1:0] count;
    logic [ WordBits-1:0] front;

    flitcube_input_buffer #(
        .WIDTH(WordBits),
        .DEPTH(BUFFER_FLITS)
    ) u_buffer (
        .clk_i,
        .rst_ni,
        .push_i (forward_i[BeatBits] && forward_i[WordBits+:VC_BITS] == VC_BITS'(FIRST_VC + vc)),
        .word_i (forward_i[WordBits-1:0]),
        .pop_i  (popped[vc]),
        .front_o(front),
        .count_o(count)
    );

    assign stored[vc] = count != '0;
    assign fronts[vc*BeatBits+:BeatBits] = {VC_BITS'(vc), front};
  end

  assign present = INTERLEAVES || open_q == '0 ? stored : stored & open_q;

  flitcube_round_robin #(VCS) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(present),
      .grant_o  (grants),
      .advance_i(|present && offered_q == '0)
  );

  // A beat that has been offered stays until it is taken.
  assign chosen = offered_q != '0 ? offered_q : grants;
  assign popped = tready_i ? chosen : '0;
  assign tvalid_o = |present;

  flitcube_crossbar #(VCS, BeatBits) u_choose (
      .select_i(chosen),
      .words_i (fronts),
      .word_o  (beat_o)
  );

  assign tail = beat_o[WordBits-1];
  // Only a route's last router shifts the end mark out, and only that target answers.
  assign is_copy = GETS_COPIES && beat_o[FLIT_BITS-TAG_BITS-1:0] != '0;
  assign back_o = {ACKS && !tail && !is_copy ? popped & ~open_q : VCS'(0), popped};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {offered_q, open_q} <= '0;
    end else begin
      offered_q <= chosen & ~popped;
      open_q <= tail ? open_q & ~popped : open_q | popped;
    end
  end
endmodule
