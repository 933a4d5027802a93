// Runs flitcube_self_test until its ports fall silent. Prints PASS, or ends with $fatal.
module flitcube_fabric_tb;
  localparam int Patience = flitcube_network_pkg::TestPatienceCycles;

  logic clk = 1'b0;
  logic busy, done, ok;
  int cycles = 0;
  int silent = 0;

  flitcube_self_test u_test (
      .clk_i (clk),
      .rst_ni(cycles > 1),
      .busy_o(busy),
      .done_o(done),
      .ok_o  (ok)
  );

  initial forever #1 clk = !clk;

  always @(posedge clk) begin
    cycles <= cycles + 1;
    silent <= busy === 1'b1 ? 0 : silent + 1;
    if (silent == Patience || cycles / Patience == 10000) begin
      if (done !== 1'b1) $fatal(1, "FAIL: packets are lost, doubled or stuck");
      if (ok !== 1'b1) $fatal(1, "FAIL: a packet is damaged or astray");
      $display("PASS: every packet arrived whole, in %0d cycles", cycles - silent);
      $finish;
    end
  end
endmodule
