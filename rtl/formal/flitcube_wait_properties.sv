// How long the flits that flitcube_port_properties watches are made to wait for others.
//
// no_flit_passed_over: a flit that could move waits for at most MAX_WAIT cycles in a row. It could
// move if no earlier flit of its buffer is inside, and it is a body flit with a credit, or a head
// all of whose lanes are free and have all their credits. A flit that is copied is timed while both
// its ways are free, and its wait starts again when one of them takes it.
//
// With our default allocator and crossbar, a flit waits once for each rival, that is, for each
// other buffer that shares its output: (LINKS + 1) * AllVcs - 1. Add STARVATION_LIMIT under strict
// priority; without a limit there is no bound. Count the rivals twice if a head has a choice of
// lanes and AllVcs is above 2: it may wait a round for a head that has reserved its lane and takes
// another, and a round for itself.
//
// no_head_starved: a head can also lose its one lane each time that is freed, and so never wait
// twice in a row. This is only searched for, and never proved. It leaves out adaptive heads, which
// reserve nothing, and the heads of copies.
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
