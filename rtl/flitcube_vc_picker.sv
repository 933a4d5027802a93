// The virtual channel of its output that a head would take.
module flitcube_vc_picker #(
    parameter int VCS = 2,
    parameter bit CLAIMS = 1'b0,  // an allocator chooses, and answers on `won_i`
    parameter int KEPT_VC = -1,  // if not negative, a class of n channels has only its (KEPT_VC % n)th

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1
) (
    input  logic [       1:0] class_i,
    // A copy, and an adaptive head, name their virtual channels in place of a class.
    input  logic              has_named_i,
    input  logic [   VCS-1:0] named_i,
    input  logic [   VCS-1:0] held_i,
    input  logic [   VCS-1:0] enough_credits_i,
    input  logic [   VCS-1:0] all_credits_i,
    input  logic [   VCS-1:0] reserved_for_others_i,
    input  logic [   VCS-1:0] won_i,
    output logic [   VCS-1:0] free_o,
    // Some free one has enough credits.
    output logic              any_room_o,
    output logic [   VCS-1:0] usable_o,
    output logic [VcBits-1:0] vc_o
);
  localparam int Half = VCS / 2;
  localparam bit Keeps = KEPT_VC >= 0 && VCS > 1;
  localparam logic [VCS-1:0] Any = Keeps ? VCS'(1 << KEPT_VC) : {VCS{1'b1}};
  localparam logic [VCS-1:0] Lower = VCS'(Keeps ? 1 << KEPT_VC % Half : (1 << Half) - 1);
  localparam logic [VCS-1:0] Upper = Keeps ? VCS'(1 << Half + KEPT_VC % (VCS - Half)) : ~Lower;

  logic [VCS-1:0] of_class, free, usable, drained, best;

  always_comb begin
    case (class_i)
      2'd0: of_class = Any;
      2'd1: of_class = Lower;
      2'd2: of_class = Upper;
      default: of_class = VCS'(1);
    endcase
  end

  assign free = (has_named_i ? named_i : of_class) & ~held_i;
  assign usable = free & enough_credits_i & ~reserved_for_others_i;
  // Behind an empty buffer the packet queues after no other.
  assign drained = usable & all_credits_i;
  assign best = CLAIMS ? won_i : |drained ? drained : usable;

  assign free_o = free;
  assign any_room_o = |(free & enough_credits_i);
  assign usable_o = usable;

  always_comb begin
    vc_o = '0;
    for (int vc = VCS - 1; vc >= 0; vc--) begin
      if (best[vc]) vc_o = VcBits'(vc);
    end
  end
endmodule
