// Ends the simulation if one channel of AXI breaks a rule of its handshake.
module flitcube_test_handshake #(
    parameter int NODE = 0,
    parameter logic [63:0] NAME = "",
    parameter int WIDTH = 1
) (
    input logic             clk_i,
    input logic             rst_ni,
    input logic             valid_i,
    input logic             ready_i,
    input logic [WIDTH-1:0] payload_i
);
  // Icarus Verilog prints nothing of a parameter that starts with a zero byte.
  wire [63:0] name = NAME;
  logic waits_q, was_in_reset_q;
  logic [WIDTH-1:0] payload_q;

  task automatic require(input logic holds, input logic [8*40-1:0] fault);
    if (holds !== 1'b1) $fatal(1, "FAIL: node %0d, %0s: %0s", NODE, name, fault);
  endtask

  always @(posedge clk_i) begin
    if (rst_ni) begin
      require(^{valid_i, ready_i} !== 1'bx, "the handshake is unknown");
      if (was_in_reset_q) require(!valid_i, "VALID is high after a reset");
      if (waits_q) require(valid_i, "VALID falls before READY");
      if (waits_q) require(payload_i === payload_q, "the payload changes before READY");
      if (valid_i) require(^payload_i !== 1'bx, "the payload is unknown");
    end
    {was_in_reset_q, waits_q} <= {!rst_ni, rst_ni && valid_i && !ready_i};
    if (valid_i) payload_q <= payload_i;
  end
endmodule
