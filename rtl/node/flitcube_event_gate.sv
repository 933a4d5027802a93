// Posts the event of a packet or a copy once memory has its bytes, and no sooner than the model
// does. So a memory that is quick enough gives the model's cycles.
module flitcube_event_gate #(
    parameter int DEPTH = 64,

    localparam int LeadBits = $clog2(DEPTH + 1) + 1
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic ended_i,
    input  logic stored_i,
    output logic post_o
);
  // How many more are due than are stored; it may be negative.
  logic [LeadBits-1:0] lead_q;
  logic is_due, is_early;

  flitcube_pipeline #(1, flitcube_node_pkg::MemoryCycles - flitcube_node_pkg::EventCycles) u_wait (
      .clk_i,
      .rst_ni,
      .value_i(ended_i),
      .value_o(is_due)
  );

  assign is_early = lead_q[LeadBits-1];
  assign post_o = is_due && (stored_i || is_early) || stored_i && !is_early && lead_q != '0;

  always_ff @(posedge clk_i) begin
    lead_q <= rst_ni ? lead_q + LeadBits'(is_due) - LeadBits'(stored_i) : '0;
  end
endmodule
