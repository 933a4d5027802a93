// The top of a router's proof. Reset lasts one cycle, and the prover chooses every open input.
module flitcube_router_proof (
    input logic clk_i
);
  logic rst_ni = 1'b0;
  always_ff @(posedge clk_i) rst_ni <= 1'b1;

  flitcube_router u_router (
      .clk_i,
      .rst_ni
  );
endmodule
