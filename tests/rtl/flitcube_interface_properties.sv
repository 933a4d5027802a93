// A network interface between any lawful AXI4-Stream master, any back-pressure and any lawful
// router. Flits from the router are numbered, for each virtual channel, in their two lowest bits.
module flitcube_interface_properties #(
    parameter int VCS = 2,
    parameter int BUFFER_FLITS = 2,
    parameter bit NEEDS_ROOM = 1'b0,
    parameter bit ACKS = 1'b0,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VcBits + 1 + CountBits + 8,
    localparam int Tail = CountBits + 8
) (
    input logic clk_i,
    input logic in_tvalid_i, out_tready_i,
    input logic [BeatBits-1:0] in_beat_i,
    input logic [BeatBits:0] forward_i,
    input logic [2*VCS-1:0] back_i
);
  localparam int SumBits = CountBits + 1;
  localparam logic [CountBits:0] Full = SumBits'(BUFFER_FLITS);

  logic rst_ni = 1'b0;
  logic in_tready_o, out_tvalid_o, wrong_length_o;
  logic [BeatBits-1:0] out_beat_o;
  logic [BeatBits:0] forward_o;
  logic [2*VCS-1:0] back_o;

  always_ff @(posedge clk_i) rst_ni <= 1'b1;

  flitcube_interface #(
      .LINKS(1),
      .FLIT_BITS(8),
      .BUFFER_FLITS(BUFFER_FLITS),
      .VCS(VCS),
      .NEEDS_ROOM(NEEDS_ROOM),
      .ACKS(ACKS)
  ) u_interface (
      .*
  );

  logic in_waits_q, out_waits_q, after_reset_q, differed_q;
  logic [BeatBits-1:0] in_q, out_q;
  logic [CountBits:0] length;
  logic sent, taken;

  assign sent = forward_o[BeatBits];
  assign length = SumBits'(forward_o[8+:CountBits]);
  assign taken = out_tvalid_o && out_tready_i;

  always_ff @(posedge clk_i) begin
    after_reset_q <= !rst_ni;
    in_waits_q <= rst_ni && in_tvalid_i && !in_tready_o;
    out_waits_q <= rst_ni && out_tvalid_o && !out_tready_i;
    differed_q <= rst_ni && sent != (in_tvalid_i && in_tready_o);
    {in_q, out_q} <= {in_beat_i, out_beat_o};
  end

  always_comb begin
    if (rst_ni) begin
      assume (32'(forward_i[Tail+1+:VcBits]) < VCS);
      assume (!in_waits_q || in_tvalid_i && in_beat_i == in_q);

      silent_after_reset : assert (!after_reset_q || !out_tvalid_o);
      offer_stays : assert (!out_waits_q || out_tvalid_o && out_beat_o == out_q);
      beat_unchanged : assert (!sent || in_tvalid_i && forward_o[7:0] == in_beat_i[7:0]);
      beat_is_sent_or_pin_is_raised : assert (wrong_length_o == differed_q);
      only_lengths_can_be_wrong :
      assert (NEEDS_ROOM || !wrong_length_o && (!sent || forward_o[Tail] == in_beat_i[Tail]));
    end
  end

  for (genvar vc = 0; vc < VCS; vc++) begin : g_vc
    logic [CountBits:0] downstream_q, inside_q, to_follow_q;
    logic [1:0] arrived_q, left_q;
    logic goes, comes, leaves;

    assign goes = sent && forward_o[Tail+1+:VcBits] == vc;
    assign comes = forward_i[BeatBits] && forward_i[Tail+1+:VcBits] == vc;
    assign leaves = taken && out_beat_o[Tail+1+:VcBits] == vc;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        {downstream_q, inside_q, to_follow_q, arrived_q, left_q} <= '0;
      end else begin
        downstream_q <= downstream_q + SumBits'(goes) - SumBits'(back_i[vc]);
        inside_q <= inside_q + SumBits'(comes) - SumBits'(leaves);
        arrived_q <= arrived_q + comes;
        left_q <= left_q + leaves;
        if (goes) to_follow_q <= length - 1;
      end
    end

    always_comb begin
      if (rst_ni) begin
        assume (!back_i[vc] || downstream_q != 0);
        assume (!comes || inside_q < Full && forward_i[1:0] == arrived_q);

        assert (!goes || downstream_q < Full);  // no flit without a credit
        // Whatever TUSER says, lengths count down to the tail, and the packet fits the buffer.
        assert (!goes || !NEEDS_ROOM || length != 0 && forward_o[Tail] == (length == 1) &&
                (to_follow_q == 0 ? downstream_q + length <= Full : length == to_follow_q));
        assert (!leaves || inside_q != 0 && out_beat_o[1:0] == left_q);  // in order, once
        assert (back_o[vc] == leaves);
        assert (!back_o[VCS+vc] || ACKS && leaves && !out_beat_o[Tail]);
        assert (inside_q == 0 || out_tvalid_o);  // TVALID does not wait for TREADY
      end
    end
  end
endmodule
