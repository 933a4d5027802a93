// A proof steps in whole cycles, so the router's clock gates stand there as ideal ones. This shows
// that the real gate is as good. Each step here is a moment in which its clock and enable are still.
module flitcube_gate_properties (
    input logic clk_i,
    input logic free_clock_i,
    input logic free_enable_i
);
  logic gated, enabled_q, was_low_q;

  flitcube_clock_gate u_real_gate (
      .clk_i(free_clock_i),
      .enable_i(free_enable_i),
      .clk_o(gated)
  );

  initial was_low_q = 1'b0;
  always @(posedge clk_i) begin
    if (!free_clock_i) {was_low_q, enabled_q} <= {1'b1, free_enable_i};
  end

  always_comb begin
    if (was_low_q) no_clock_glitch : assert (gated == (free_clock_i && enabled_q));
  end
endmodule
