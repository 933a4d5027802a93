// Finds the lowest set bit.
module flitcube_lowest #(
    parameter int WIDTH = 8
) (
    input  logic [WIDTH-1:0] bits_i,
    output logic [WIDTH-1:0] lowest_o,
    output logic [WIDTH-1:0] above_o
);
  // A prefix tree, which is shallower than the carry chain of `x & -x`.
  always_comb begin
    above_o = bits_i << 1;
    for (int level = 0; level < $clog2(WIDTH); level++) begin
      above_o = above_o | above_o << (1 << level);
    end
  end

  assign lowest_o = bits_i & ~above_o;
endmodule
