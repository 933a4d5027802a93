`include "flitcube_watch.svh"

// Where the flit with one tag is, and where its copy is. Each output has a row for each branch.
module flitcube_followed_flit #(
    `include "flitcube_settings.svh"
    `include "flitcube_header.svh"
    localparam logic [Lanes-1:0] Ejections = {Lanes{1'b1}} << LINKS * AllVcs
) (
    input logic clk_i,
    input logic rst_ni,

    // It arrives; is a spent header; belongs to a packet that is copied; belongs in that copy.
    input logic             arrives_i,
    input logic             spent_i,
    input logic             forks_i,
    input logic             copied_i,
    // The output lanes that show its tag.
    input logic [Lanes-1:0] shows_i,

    output logic               forks_o,
    output logic [    2*2-1:0] states_o,
    output logic [2*Lanes-1:0] leaves_o,
    output logic [2*Lanes-1:0] left_o
);
  logic [1:0] state_q;
  logic forks_q, copy_is_due_q;
  logic [Lanes-1:0] shown_q, of_copy;

  assign forks_o = Copies && forks_q;
  assign of_copy = forks_o ? Ejections : '0;
  assign leaves_o = {shows_i & of_copy, shows_i & ~of_copy};
  assign left_o = {shown_q & of_copy, shown_q & ~of_copy};
  assign states_o = {
    state_q == `AWAITED ? `AWAITED : Copies && copy_is_due_q ? `INSIDE : `GONE, state_q
  };

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q <= `AWAITED;
      {forks_q, copy_is_due_q, shown_q} <= '0;
    end else begin
      if (arrives_i) begin
        state_q <= spent_i ? `GONE : `INSIDE;
        {forks_q, copy_is_due_q} <= {forks_i, copied_i};
      end
      if (|leaves_o[0+:Lanes]) state_q <= `GONE;
      if (|leaves_o[Lanes+:Lanes]) copy_is_due_q <= 1'b0;
      shown_q <= shown_q | shows_i;
    end
  end
endmodule
