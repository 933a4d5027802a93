// Grants the lowest requester above the last one granted, or else the lowest.
module flitcube_round_robin #(
    parameter int REQUESTERS = 4
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic [REQUESTERS-1:0] request_i,
    output logic [REQUESTERS-1:0] grant_o,
    input  logic                  advance_i
);
  logic [REQUESTERS-1:0] above_last_d, above_last_q, preferred;

  assign preferred = request_i & above_last_q;

  flitcube_lowest #(
      .WIDTH(REQUESTERS)
  ) u_lowest (
      .bits_i  (|preferred ? preferred : request_i),
      .lowest_o(grant_o),
      .above_o (above_last_d)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) above_last_q <= '0;
    else if (advance_i) above_last_q <= above_last_d;
  end
endmodule
