// Delays a value by CYCLES, which may be 0.
module flitcube_pipeline #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    input  logic             clk_i,
    // Tie it high for data, which needs no reset.
    input  logic             rst_ni,
    input  logic [WIDTH-1:0] value_i,
    output logic [WIDTH-1:0] value_o
);
  if (CYCLES == 0) begin : g_wire
    logic unused_clock;
    assign unused_clock = clk_i & rst_ni;
    assign value_o = value_i;
  end else begin : g_registers
    logic [CYCLES*WIDTH-1:0] stages_q;
    assign value_o = stages_q[(CYCLES-1)*WIDTH+:WIDTH];

    always_ff @(posedge clk_i) begin
      if (!rst_ni) stages_q <= '0;
      else stages_q <= (CYCLES * WIDTH)'({stages_q, value_i});
    end
  end
endmodule
