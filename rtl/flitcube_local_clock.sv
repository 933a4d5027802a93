// The clock of registers that need no edge unless `needed_i` is high. Without CLOCK_GATING they get
// every edge.
module flitcube_local_clock #(
    parameter int CLOCK_GATING = 0
) (
    input  logic clk_i,
    input  logic needed_i,
    output logic clk_o
);
  if (CLOCK_GATING != 0) begin : g_gated
    flitcube_clock_gate u_gate (
        .clk_i,
        .enable_i(needed_i),
        .clk_o
    );
  end else begin : g_free
    logic unused_need;
    assign unused_need = needed_i;
    assign clk_o = clk_i;
  end
endmodule
