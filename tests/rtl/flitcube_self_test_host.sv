// Watches the five pins of flitcube_self_test, as on a board.
module flitcube_self_test_host;
  logic clk_i = 1'b0, rst_ni = 1'b0;
  wire unused_busy, done_o, ok_o;

  flitcube_self_test u_test (
      .busy_o(unused_busy),
      .*
  );

  initial begin
    for (int cycle = 0; cycle < 10000; cycle++) begin
      #1 clk_i = 1'b1;
      #1{clk_i, rst_ni} = 2'b01;
      if (done_o && ok_o) begin
        $display("PASS: done and ok, in %0d cycles", cycle);
        $finish;
      end
    end
    $fatal(1, "FAIL: done is %b and ok is %b", done_o, ok_o);
  end
endmodule
