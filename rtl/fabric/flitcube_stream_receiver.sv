// One `m_axis` port: the packets of an ejection channel and, taking turns with those, the packets
// that the node sends to itself. Those of the channel must not interleave.
module flitcube_stream_receiver #(
    parameter int FLIT_BITS = 32,
    parameter int ID_BITS = 1,
    parameter int DEST_BITS = 2,
    parameter int LABEL_FLITS = 1,
    parameter bit HAS_LOOP = 1'b1,

    localparam int KeepBits = FLIT_BITS / 8
) (
    input logic clk_i,
    input logic rst_ni,

    // A word is {tail, flit}.
    input  logic               valid_i,
    output logic               ready_o,
    input  logic [FLIT_BITS:0] word_i,
    input  logic               loop_valid_i,
    output logic               loop_ready_o,
    input  logic [FLIT_BITS:0] loop_word_i,

    output logic                 tvalid_o,
    input  logic                 tready_i,
    output logic [FLIT_BITS-1:0] tdata_o,
    output logic [ KeepBits-1:0] tkeep_o,
    output logic                 tlast_o,
    output logic [  ID_BITS-1:0] tid_o,
    // {damaged, sender}
    output logic [  DEST_BITS:0] tuser_o
);
  logic [FLIT_BITS-1:0] flit;
  logic [LABEL_FLITS*FLIT_BITS-1:0] label;
  logic valid, ready, unused_label;

  if (HAS_LOOP) begin : g_loop
    logic [1:0] count;
    logic [FLIT_BITS:0] front;
    logic open_q, looped_q, loops;

    // It keeps the ports of one node from forming a combinational path.
    flitcube_input_buffer #(
        .WIDTH(FLIT_BITS + 1),
        .DEPTH(2)
    ) u_buffer (
        .clk_i,
        .rst_ni,
        .push_i (loop_valid_i && loop_ready_o),
        .word_i (loop_word_i),
        .pop_i  (loops && valid && ready),
        .front_o(front),
        .count_o(count)
    );

    assign loop_ready_o = count != 2'd2;
    assign loops = open_q ? looped_q : count != '0 && !(valid_i && looped_q);
    assign {valid, tlast_o, flit} = loops ? {count != '0, front} : {valid_i, word_i};
    assign ready_o = ready && !loops;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) {open_q, looped_q} <= '0;
      else if (valid && ready) {open_q, looped_q} <= {!tlast_o, loops};
    end
  end else begin : g_no_loop
    logic unused_loop;
    assign unused_loop = ^{loop_valid_i, loop_word_i};
    assign {valid, tlast_o, flit} = {valid_i, word_i};
    assign {ready_o, loop_ready_o} = {ready, 1'b0};
  end

  flitcube_unpacker #(
      .FLIT_BITS  (FLIT_BITS),
      .LABEL_FLITS(LABEL_FLITS)
  ) u_unpacker (
      .valid_i(valid),
      .ready_o(ready),
      .flit_i (flit),
      .tail_i (tlast_o),
      .label_o(label),
      .*
  );

  assign tkeep_o = tlast_o ? flit[KeepBits-1:0] : '1;
  assign tid_o = label[DEST_BITS+:ID_BITS];
  assign tuser_o = {tlast_o && flit[KeepBits], label[DEST_BITS-1:0]};
  assign unused_label = ^label;
endmodule
