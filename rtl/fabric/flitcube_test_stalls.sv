// Says at random whether a port goes on in this cycle. By the seed, it stalls in a share of the
// cycles that is from 0 to MOST_QUARTERS quarters.
module flitcube_test_stalls #(
    parameter int SEED = 1,
    parameter int MOST_QUARTERS = 3
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic goes_o
);
  localparam logic [15:0] First = 16'(SEED * 40503 * 2 + 1);
  localparam int Quarters = 32'(First[15:14]) % (MOST_QUARTERS + 1);

  // A 16-bit xorshift generator.
  logic [15:0] noise_q, first, second;

  assign first  = noise_q ^ noise_q << 7;
  assign second = first ^ first >> 9;
  assign goes_o = 32'(noise_q[15:14]) + 1 > Quarters;

  always_ff @(posedge clk_i) noise_q <= rst_ni ? second ^ second << 8 : First;
endmodule
