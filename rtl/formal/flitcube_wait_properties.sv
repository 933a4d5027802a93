// How long the flits that flitcube_port_properties watches are made to wait for others.
module flitcube_wait_properties #(
    `include "flitcube_settings.svh"
    parameter int MAX_WAIT = 8
) (
    input logic clk_i,
    input logic rst_ni,

    // For each input lane: a spent header arrives; one was the last to arrive; credits are owed.
    input logic [Lanes-1:0] spent_arrives_i, after_spent_i, owes_i,
    // The watched flit is a head whose way is free and empty, or the next is a body with a credit.
    input logic head_can_go_i, body_can_go_i,
    input logic watched_leaves_i, next_leaves_i,
    // The watched flit is a head with none ahead of it, and its class.
    input logic head_is_first_i,
    input logic [AllVcs-1:0] class_i,
    // Another packet begins on a lane of that class, and needed at least as much room.
    input logic rival_begins_i
);
  // A lone flit takes STAGES cycles to show.
  localparam int MostCycles = MAX_WAIT + STAGES;
  // Far more than a router loses whose heads take turns.
  localparam int MostLosses = 4 * (MAX_WAIT + 1);

  // A spent header holds an output unseen, so no way is known to be free while one may be inside.
  logic [Lanes-1:0] may_hide_q;
  logic [$clog2(MostCycles+2)-1:0] waited_q;
  logic [$clog2(MostLosses+2)-1:0] lost_q;
  logic waits, has_no_choice;

  assign waits = head_can_go_i && may_hide_q == '0 && !watched_leaves_i ||
      body_can_go_i && !next_leaves_i;
  assign has_no_choice = head_is_first_i && !watched_leaves_i && (class_i & class_i - 1'b1) == '0;

  always_ff @(posedge clk_i) begin
    may_hide_q <= rst_ni ? spent_arrives_i | may_hide_q & (owes_i | after_spent_i) : '0;
    waited_q <= rst_ni && waits ? waited_q + 1'b1 : '0;
    if (!rst_ni || !has_no_choice) lost_q <= '0;
    else if (rival_begins_i) lost_q <= lost_q + 1'b1;
  end

  always_comb begin
    if (rst_ni) begin
      no_flit_passed_over : assert (32'(waited_q) <= MostCycles);
      no_head_starved : assert (32'(lost_q) <= MostLosses);
    end
  end
endmodule
