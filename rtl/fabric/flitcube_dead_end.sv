// Stands on a port that has no link, and discards what a wrong header sends there. Without credits
// and an acknowledgement, such a packet would hold its way for ever.
module flitcube_dead_end #(
    parameter int FORWARD_BITS = 39,
    parameter int VCS = 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    // As flitcube_link bundles them.
    input  logic [FORWARD_BITS-1:0] forward_i,
    output logic [       2*VCS-1:0] back_o,
    output logic                    lost_o
);
  localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1;

  logic [VcBits-1:0] vc;
  logic [VCS-1:0] credit;
  logic valid, unused_flit;

  assign {valid, vc} = forward_i[FORWARD_BITS-1-:1+VcBits];
  assign unused_flit = ^forward_i;
  assign credit = valid ? VCS'(1) << vc : '0;
  assign back_o = {credit, credit};

  always_ff @(posedge clk_i) lost_o <= rst_ni && valid;
endmodule
