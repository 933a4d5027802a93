// Holds a commanded node's sends until every node has dealt with its command. A core shows that by
// sleeping, or by asking for the next event. A reset counts as a command.
module flitcube_send_barrier (
    input logic clk_i,
    input logic rst_ni,

    // Some command waits for its event to be taken.
    input logic has_command_i,
    input logic take_event_i,
    input logic is_command_i,
    input logic asleep_i,

    output logic busy_o,
    input  logic any_busy_i,
    output logic holds_o
);
  logic in_command_q, was_commanded_q, has_command_q;

  assign busy_o  = in_command_q || has_command_q && has_command_i;
  assign holds_o = any_busy_i && (was_commanded_q || busy_o);

  always_ff @(posedge clk_i) begin
    in_command_q <= !rst_ni || (take_event_i ? is_command_i : in_command_q && !asleep_i);
    was_commanded_q <= !rst_ni || holds_o;
    // A send is judged in the cycle after its write, and only earlier commands may hold it.
    has_command_q <= rst_ni && has_command_i;
  end
endmodule
