// A queue that keeps the order of words with one ID. With STALLS, it mixes the others at random.
module flitcube_test_reorder #(
    parameter int SEED = 1,
    parameter bit STALLS = 1'b1,
    parameter int WIDTH = 1,

    localparam int IdBits = flitcube_node_pkg::IdBits
) (
    input  logic              clk_i,
    input  logic              rst_ni,
    input  logic              push_i,
    input  logic [IdBits-1:0] id_i,
    input  logic [ WIDTH-1:0] word_i,
    output logic              valid_o,
    output logic [IdBits-1:0] id_o,
    output logic [ WIDTH-1:0] word_o
);
  localparam int Ids = 2 ** IdBits;
  // More than a reader or writer has open.
  localparam int Depth = 64;

  logic [WIDTH-1:0] words_q[Ids*Depth];
  int pushed_q[Ids], popped_q[Ids];
  int held_q;
  logic [31:0] noise_q;

  initial noise_q = 32'(SEED);

  always @(posedge clk_i) begin : serve
    int chosen;
    logic [IdBits-1:0] id;
    chosen = -1;
    if (held_q != 0) begin
      for (int step = 0; step < (STALLS ? 1 + SEED % Ids : Ids); step++) begin
        id = IdBits'(32'(noise_q[31:16]) + step);
        if (pushed_q[id] != popped_q[id]) chosen = 32'(id);
      end
      noise_q <= noise_q * 1664525 + 1013904223;
    end
    valid_o <= chosen >= 0;
    if (chosen >= 0) begin
      {id_o, word_o} <= {IdBits'(chosen), words_q[chosen*Depth+popped_q[chosen]%Depth]};
      popped_q[chosen] <= popped_q[chosen] + 1;
    end
    if (rst_ni && push_i) begin
      words_q[32'(id_i)*Depth+pushed_q[id_i]%Depth] <= word_i;
      pushed_q[id_i] <= pushed_q[id_i] + 1;
    end
    held_q <= held_q + 32'(rst_ni && push_i) - 32'(chosen >= 0);
  end
endmodule
