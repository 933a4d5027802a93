// One direction of a link. `forward` is {valid, vc, tail, length, data}, and `back` {ack, credit}.
// The register at the far end is the last of its cycles, so a link of one cycle is a wire.
module flitcube_link #(
    parameter int FORWARD_BITS = 39,
    parameter int VCS = 1,
    parameter int CYCLES = 1,
    parameter int CREDIT_CYCLES = 1,
    parameter int CYCLES_PER_FLIT = 1,
    // Of all the buffers at the far end.
    parameter int FAR_FLITS = 8
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic [FORWARD_BITS-1:0] forward_i,
    output logic [FORWARD_BITS-1:0] forward_o,
    input  logic [       2*VCS-1:0] back_i,
    output logic [       2*VCS-1:0] back_o
);
  localparam int Valid = FORWARD_BITS - 1;

  logic valid, far_valid;
  logic [Valid-1:0] flit, far_flit;
  logic [VCS-1:0] credit, ack;

  // A narrow link is paced here. Its serializer, which depends on the medium, is the user's.
  if (CYCLES_PER_FLIT > 1) begin : g_narrow
    localparam int PartBits = $clog2(CYCLES_PER_FLIT);

    logic [$clog2(FAR_FLITS+1)-1:0] count;
    logic [PartBits-1:0] parts_q;

    assign valid = parts_q == PartBits'(CYCLES_PER_FLIT - 1);

    always_ff @(posedge clk_i) begin
      if (!rst_ni || valid) parts_q <= '0;
      else if (forward_i[Valid] || count != '0) parts_q <= parts_q + 1'b1;
    end

    flitcube_input_buffer #(
        .WIDTH(Valid),
        .DEPTH(FAR_FLITS)
    ) u_fifo (
        .clk_i,
        .rst_ni,
        .push_i (forward_i[Valid]),
        .word_i (forward_i[Valid-1:0]),
        .pop_i  (valid),
        .front_o(flit),
        .count_o(count)
    );
  end else begin : g_wide
    assign {valid, flit} = forward_i;
  end

  flitcube_pipeline #(1, CYCLES - 1) u_valid (
      .clk_i,
      .rst_ni,
      .value_i(valid),
      .value_o(far_valid)
  );
  flitcube_pipeline #(Valid, CYCLES - 1) u_flit (
      .clk_i,
      .rst_ni (1'b1),
      .value_i(flit),
      .value_o(far_flit)
  );
  flitcube_pipeline #(VCS, CREDIT_CYCLES - 1) u_credit (
      .clk_i,
      .rst_ni,
      .value_i(back_i[0+:VCS]),
      .value_o(credit)
  );
  flitcube_pipeline #(VCS, CYCLES - 1) u_ack (
      .clk_i,
      .rst_ni,
      .value_i(back_i[VCS+:VCS]),
      .value_o(ack)
  );

  assign forward_o = {far_valid, far_flit};
  assign back_o = {ack, credit};
endmodule
