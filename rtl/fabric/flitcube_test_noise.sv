// Pseudo-random bits, from a 16-bit xorshift generator.
module flitcube_test_noise #(
    parameter int SEED = 1
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    output logic [15:0] noise_o
);
  logic [15:0] first, second;

  assign first  = noise_o ^ noise_o << 7;
  assign second = first ^ first >> 9;

  always_ff @(posedge clk_i) noise_o <= rst_ni ? second ^ second << 8 : 16'(SEED * 40503 * 2 + 1);
endmodule
