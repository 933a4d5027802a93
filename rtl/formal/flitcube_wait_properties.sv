// How long the flits that flitcube_port_properties watches are made to wait for others.
module flitcube_wait_properties #(
    `include "flitcube_settings.svh"
    parameter int MAX_WAIT = 8
) (
    input logic clk_i,
    input logic rst_ni,

    // The watched flit is a head whose way is free and empty, or the next is a body with a credit.
    input logic head_can_go_i, body_can_go_i,
    // The flit or its copy does.
    input logic watched_leaves_i, next_leaves_i,
    // The watched flit is a head with none ahead of it, and one lane is all that it may take.
    input logic has_one_lane_i,
    // Another packet begins on that lane, and needed at least as much room.
    input logic rival_begins_i
);
  // A lone flit takes STAGES cycles to show.
  localparam int MostCycles = MAX_WAIT + STAGES;
  // Far more than a router loses whose heads take turns.
  localparam int MostLosses = 4 * (MAX_WAIT + 1);

  logic [$clog2(MostCycles+2)-1:0] waited_q;
  logic [$clog2(MostLosses+2)-1:0] lost_q;
  logic waits;

  assign waits = head_can_go_i && !watched_leaves_i || body_can_go_i && !next_leaves_i;

  always_ff @(posedge clk_i) begin
    waited_q <= rst_ni && waits ? waited_q + 1'b1 : '0;
    if (!rst_ni || !has_one_lane_i || watched_leaves_i) lost_q <= '0;
    else if (rival_begins_i) lost_q <= lost_q + 1'b1;
  end

  always_comb begin
    if (rst_ni) begin
      no_flit_passed_over : assert (32'(waited_q) <= MostCycles);
      no_head_starved : assert (32'(lost_q) <= MostLosses);
    end
  end
endmodule
