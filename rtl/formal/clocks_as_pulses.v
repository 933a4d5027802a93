// Yosys techmap rules, by which a clock is a signal that is 1 in each cycle that ends with its edge.
module flitcube_clock_gate (input clk_i, input enable_i, output clk_o);
  assign clk_o = clk_i & enable_i;
endmodule

module \$dff #(parameter WIDTH = 1, parameter CLK_POLARITY = 1) (
    input CLK, input [WIDTH-1:0] D, output [WIDTH-1:0] Q);
  \$ff #(.WIDTH(WIDTH)) _TECHMAP_REPLACE_ (.D(CLK ? D : Q), .Q(Q));
endmodule
