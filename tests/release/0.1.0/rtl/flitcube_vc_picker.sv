// The virtual channel of its output that a head would take.
module flitcube_vc_picker #(
    parameter int VCS = 2,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1
) (
    input  logic [       1:0] class_i,
    input  logic [   VCS-1:0] held_i,
    input  logic [   VCS-1:0] enough_credits_i,
    input  logic [   VCS-1:0] all_credits_i,
    output logic              any_free_o,
    output logic              any_usable_o,
    output logic [VcBits-1:0] vc_o
);
  localparam logic [VCS-1:0] Lower = VCS'((1 << VCS / 2) - 1);

  logic [VCS-1:0] of_class, free, usable, drained, best;

  always_comb begin
    case (class_i)
      2'd0: of_class = '1;
      2'd1: of_class = Lower;
      2'd2: of_class = ~Lower;
      default: of_class = VCS'(1);
    endcase
  end

  assign free = of_class & ~held_i;
  assign usable = free & enough_credits_i;
  // Behind an empty buffer the packet queues after no other.
  assign drained = usable & all_credits_i;
  assign best = |drained ? drained : usable;

  assign any_free_o = |free;
  assign any_usable_o = |usable;

  always_comb begin
    vc_o = '0;
    for (int vc = VCS - 1; vc >= 0; vc--) begin
      if (best[vc]) vc_o = VcBits'(vc);
    end
  end
endmodule
