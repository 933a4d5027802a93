// Lets a rising edge through only if `enable_i` is high before it. Replace the body with your
// library's integrated clock gate.
module flitcube_clock_gate (
    input  logic clk_i,
    input  logic enable_i,
    output logic clk_o
);
  logic enabled;

  // The latch is shut while the clock is high, so a change of `enable_i` cannot cut a pulse short.
  always_latch begin
    if (!clk_i) enabled = enable_i;
  end

  assign clk_o = clk_i && enabled;
endmodule
