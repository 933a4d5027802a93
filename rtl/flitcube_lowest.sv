// Finds the lowest set bit.
module flitcube_lowest #(
    parameter int WIDTH = 8
) (
    input  logic [WIDTH-1:0] bits_i,
    output logic [WIDTH-1:0] lowest_o,
    output logic [WIDTH-1:0] above_o
);
  // A prefix tree, which is shallower than the carry chain of `x & -x`.
  function automatic logic [WIDTH-1:0] above(input logic [WIDTH-1:0] bits);
    above = bits << 1;
    for (int level = 0; level < $clog2(WIDTH); level++) above = above | above << (1 << level);
  endfunction

  assign above_o  = above(bits_i);
  assign lowest_o = bits_i & ~above_o;
endmodule
