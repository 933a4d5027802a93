// Grants one of the requests, in the same cycle, by the policy that ARBITER names.
module flitcube_arbiter #(
    parameter int REQUESTERS = 4,
    parameter logic [8*20-1:0] ARBITER = "round-robin"
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic [REQUESTERS-1:0] request_i,
    output logic [REQUESTERS-1:0] grant_o,
    // The grant is used, so the policy moves on. High only while some request is.
    input  logic                  advance_i
);
  if (ARBITER == "fixed" || REQUESTERS == 1) begin : g_fixed
    logic [REQUESTERS-1:0] unused_above;
    logic unused_clock;
    assign unused_clock = clk_i & rst_ni & advance_i;

    flitcube_lowest #(
        .WIDTH(REQUESTERS)
    ) u_lowest (
        .bits_i  (request_i),
        .lowest_o(grant_o),
        .above_o (unused_above)
    );
  end else begin : g_policy
    // One line a policy.
    case (ARBITER)
      "round-robin": begin : g_one flitcube_round_robin #(REQUESTERS) u_policy (.*); end
      "least-recent": begin : g_one flitcube_least_recent #(REQUESTERS) u_policy (.*); end
`ifndef __ICARUS__
      default: begin : g_one $error("ARBITER names no policy of flitcube_arbiter"); end
`endif
    endcase
  end
endmodule
