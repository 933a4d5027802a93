// What is proved of a fair arbiter, for any requests at all.
module flitcube_arbiter_properties #(
    parameter int REQUESTERS = 4,
    parameter logic [8*20-1:0] ARBITER = "round-robin"
) (
    input logic                  clk_i,
    input logic [REQUESTERS-1:0] request_i
);
  localparam int WaitBits = $clog2(REQUESTERS + 1);

  logic rst_ni;
  initial rst_ni = 1'b0;
  always @(posedge clk_i) rst_ni <= 1'b1;

  logic [REQUESTERS-1:0] grant_o, in_time, at_the_limit;
  logic advance_i;

  assign advance_i = |request_i;

  flitcube_arbiter #(
      .REQUESTERS(REQUESTERS),
      .ARBITER(ARBITER)
  ) u_arbiter (
      .*
  );

  for (genvar i = 0; i < REQUESTERS; i++) begin : g_requester
    // Grants to others since this one began to ask.
    logic [WaitBits-1:0] passed_over_q;
    always_ff @(posedge clk_i) begin
      passed_over_q <= rst_ni && request_i[i] && !grant_o[i] ? passed_over_q + 1'b1 : '0;
    end
    assign in_time[i] = passed_over_q <= WaitBits'(REQUESTERS - 1);
    assign at_the_limit[i] = passed_over_q == WaitBits'(REQUESTERS - 1);
  end

  always_comb begin
    if (rst_ni) begin
      grants_one_requester :
      assert (|grant_o == |request_i && (grant_o & (grant_o - 1'b1 | ~request_i)) == '0);
      grants_fairly : assert (&in_time);

      waits_for_all_others : cover (|at_the_limit);
    end
  end
endmodule
