// Follows the copy that a multicast drops here. Each of the two outputs takes a flit by itself,
// and it leaves its buffer once both have. The head goes to the ejection channel first, so no
// packet holds a later router's channel while it waits for this one.
module flitcube_copier #(
    // With a crossbar input of its own, a body flit asks for both its outputs at once.
    parameter bit ASIDE = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    // The front flit.
    input logic present_i,
    input logic head_i,
    input logic tail_i,
    input logic asks_i,
    input logic holds_end_mark_i,

    // The copy is due, by the flit's own request or by one aside.
    output logic first_o,
    output logic aside_o,
    // The copy gets one header flit: the one with the end mark.
    output logic dropped_o,
    // The link has taken the flit, and the copy has not.
    output logic sent_o,

    input  logic grant_i,
    input  logic aside_grant_i,
    output logic pop_o
);
  logic forks_q, in_header_q;  // of the packet
  logic copied_q, sent_q;  // of its front flit
  logic due, copied, sent;

  assign due = present_i && (head_i ? asks_i : forks_q) && !copied_q;
  assign aside_o = ASIDE && due && !head_i;
  assign first_o = due && !aside_o;
  assign dropped_o = (head_i || in_header_q) && !holds_end_mark_i && !tail_i;
  assign sent_o = ASIDE && sent_q;

  assign copied = first_o ? grant_i : aside_grant_i;
  assign sent = sent_o || grant_i && !first_o;
  assign pop_o = sent && (!aside_o || aside_grant_i);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {forks_q, in_header_q, copied_q, sent_q} <= '0;
    end else begin
      if (pop_o && head_i) forks_q <= copied_q;
      if (copied) in_header_q <= dropped_o;
      copied_q <= (copied_q || copied) && !pop_o;
      sent_q   <= sent && !pop_o;
    end
  end
endmodule
