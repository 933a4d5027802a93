// One column of the crossbar. At most one input is selected; with none, the word means nothing.
module flitcube_crossbar #(
    parameter int INPUTS = 4,
    parameter int WIDTH  = 33
) (
    input  logic [      INPUTS-1:0] select_i,
    input  logic [INPUTS*WIDTH-1:0] words_i,
    output logic [       WIDTH-1:0] word_o
);
  always_comb begin
    word_o = '0;
    for (int i = 0; i < INPUTS; i++) begin
      word_o = word_o | (select_i[i] || INPUTS == 1 ? words_i[i*WIDTH+:WIDTH] : '0);
    end
  end
endmodule
