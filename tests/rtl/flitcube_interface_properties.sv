// A network interface between any lawful AXI4-Stream master, any back-pressure and any lawful
// router. Flits from the router are numbered, for each virtual channel, in their two lowest bits.
module flitcube_interface_properties #(
    parameter int VCS = 2,
    parameter int BUFFER_FLITS = 2,
    parameter bit NEEDS_ROOM = 1'b0,
    parameter bit ACKS = 1'b0,
    parameter int VNETS = 1,
    parameter bit RANKS = 1'b0,
    parameter int STARVATION_LIMIT = 0,
    parameter bit INTERLEAVES = 1'b1,

    localparam int AllVcs = VNETS * VCS,
    localparam int VcBits = AllVcs > 1 ? $clog2(AllVcs) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VcBits + 1 + CountBits + 8,
    localparam int Tail = CountBits + 8
) (
    input logic clk_i,
    input logic [VNETS-1:0] in_tvalid_i, out_tready_i,
    input logic [VNETS*BeatBits-1:0] in_beat_i,
    input logic [BeatBits:0] forward_i,
    input logic [2*AllVcs-1:0] back_i
);
  localparam int SumBits = CountBits + 1;
  localparam logic [CountBits:0] Full = SumBits'(BUFFER_FLITS);

  logic rst_ni;
  logic [VNETS-1:0] in_tready_o, out_tvalid_o, wrong_length_o;
  logic [VNETS*BeatBits-1:0] out_beat_o;
  logic [BeatBits:0] forward_o;
  logic [2*AllVcs-1:0] back_o;

  initial rst_ni = 1'b0;
  always @(posedge clk_i) rst_ni <= 1'b1;

  flitcube_interface #(
      .LINKS(1),
      .FLIT_BITS(8),
      .BUFFER_FLITS(BUFFER_FLITS),
      .VCS(VCS),
      .NEEDS_ROOM(NEEDS_ROOM),
      .ACKS(ACKS),
      .VNETS(VNETS),
      .RANKS(RANKS),
      .STARVATION_LIMIT(STARVATION_LIMIT),
      .INTERLEAVES(INTERLEAVES)
  ) u_interface (
      .*
  );

  logic [CountBits:0] length;
  logic [VcBits-1:0] sent_vc;
  logic [AllVcs-1:0] has_credit;
  logic after_reset_q;

  assign length  = SumBits'(forward_o[8+:CountBits]);
  assign sent_vc = forward_o[Tail+1+:VcBits];

  always_ff @(posedge clk_i) after_reset_q <= !rst_ni;
  always_comb if (rst_ni) assume (32'(forward_i[Tail+1+:VcBits]) < AllVcs);

  for (genvar vnet = 0; vnet < VNETS; vnet++) begin : g_vnet
    logic in_waits_q, out_waits_q, differed_q, open_q;
    logic [BeatBits-1:0] in, out, in_q, out_q;
    logic [VcBits-1:0] tid, open_tid_q;
    logic [3:0] passed_over_q;
    logic offers, sent, could_send, taken;

    assign in = in_beat_i[vnet*BeatBits+:BeatBits];
    assign out = out_beat_o[vnet*BeatBits+:BeatBits];
    assign offers = in_tvalid_i[vnet];
    assign tid = 32'(in[Tail+1+:VcBits]) < VCS ? in[Tail+1+:VcBits] : '0;
    assign sent = forward_o[BeatBits] && 32'(sent_vc) / VCS == vnet;
    assign could_send = !NEEDS_ROOM && !ACKS && offers && has_credit[vnet*VCS+32'(tid)];
    assign taken = out_tvalid_o[vnet] && out_tready_i[vnet];

    always_ff @(posedge clk_i) begin
      in_waits_q <= rst_ni && offers && !in_tready_o[vnet];
      out_waits_q <= rst_ni && out_tvalid_o[vnet] && !out_tready_i[vnet];
      differed_q <= rst_ni && sent != (offers && in_tready_o[vnet]);
      {in_q, out_q} <= {in, out};
      passed_over_q <= rst_ni && could_send && !sent ? passed_over_q + 1'b1 : '0;
      if (!rst_ni) open_q <= 1'b0;
      else if (taken) {open_q, open_tid_q} <= {!out[Tail], out[Tail+1+:VcBits]};
    end

    always_comb begin
      if (rst_ni) begin
        assume (!in_waits_q || offers && in == in_q);

        assert (!after_reset_q || !out_tvalid_o[vnet]);
        assert (!out_waits_q || out_tvalid_o[vnet] && out == out_q);  // an offer stays
        assert (!sent || offers && forward_o[7:0] == in[7:0]);
        assert (wrong_length_o[vnet] == differed_q);  // a beat is sent, or the pin is raised
        assert (NEEDS_ROOM || !wrong_length_o[vnet] && (!sent || forward_o[Tail] == in[Tail]));
        assert (INTERLEAVES || !taken || !open_q || out[Tail+1+:VcBits] == open_tid_q);
        // A network gives way only to a flit that leaves: of a higher one, or for a limited time.
        assert (!could_send || forward_o[BeatBits]);
        assert (RANKS && STARVATION_LIMIT == 0 ? !could_send || 32'(sent_vc) >= vnet * VCS :
                32'(passed_over_q) < STARVATION_LIMIT + VNETS);
      end
    end
  end

  for (genvar vc = 0; vc < AllVcs; vc++) begin : g_vc
    localparam int Vnet = vc / VCS;

    logic [CountBits:0] downstream_q, inside_q, to_follow_q;
    logic [1:0] arrived_q, left_q;
    logic goes, comes, leaves, must_wait;

    assign goes = forward_o[BeatBits] && sent_vc == vc;
    assign comes = forward_i[BeatBits] && forward_i[Tail+1+:VcBits] == vc;
    assign leaves = g_vnet[Vnet].taken && g_vnet[Vnet].out[Tail+1+:VcBits] == VcBits'(vc % VCS);
    assign must_wait =
        !INTERLEAVES && g_vnet[Vnet].open_q && g_vnet[Vnet].open_tid_q != VcBits'(vc % VCS);
    assign has_credit[vc] = downstream_q < Full;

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
        assert (!leaves || inside_q != 0 && g_vnet[Vnet].out[1:0] == left_q);  // in order, once
        assert (back_o[vc] == leaves);
        assert (!back_o[AllVcs+vc] || ACKS && leaves && !g_vnet[Vnet].out[Tail]);
        assert (inside_q == 0 || must_wait || out_tvalid_o[Vnet]);  // TVALID waits for no TREADY
      end
    end
  end
endmodule
