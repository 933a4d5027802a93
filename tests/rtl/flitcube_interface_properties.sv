// A network interface between any lawful AXI4-Stream masters, any back-pressure and any lawful
// router. The top bit of each flit tells its origin: 1 for the routed port. Flits from the router
// are numbered, for each virtual channel, in their two lowest bits.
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
    input logic in_tvalid_i, routed_tvalid_i, out_tready_i,
    input logic [BeatBits-1:0] in_beats_i, routed_beat_i,
    input logic loops, has_long_header,
    input logic [BeatBits:0] forward_i,
    input logic [2*VCS-1:0] back_i
);
  logic rst_ni = 1'b0;
  logic in_tready_o, routed_tready_o, out_tvalid_o;
  logic [BeatBits-1:0] out_beats_o;
  logic [BeatBits:0] forward_o;
  logic [2*VCS-1:0] back_o;

  always_ff @(posedge clk_i) rst_ni <= 1'b1;

  flitcube_interface #(
      .LINKS(1),
      .CHANNELS(1),
      .FLIT_BITS(8),
      .BUFFER_FLITS(BUFFER_FLITS),
      .VCS(VCS),
      .HEADER_FLITS(2),
      .NEEDS_ROOM(NEEDS_ROOM),
      .ACKS(ACKS)
  ) u_interface (
      .route_i({{8{loops}}, has_long_header ? 16'd2 : 16'd1, 16'h8381}),
      .*
  );

  logic in_waits_q, routed_waits_q, out_waits_q, has_looped_q, after_reset_q;
  logic [BeatBits-1:0] in_q, out_q;
  logic [BeatBits+1:0] routed_q;
  logic sent, taken, in_taken, routed_taken;

  assign sent = forward_o[BeatBits];
  assign taken = out_tvalid_o && out_tready_i;
  assign in_taken = in_tvalid_i && in_tready_o;
  assign routed_taken = routed_tvalid_i && routed_tready_o;

  always_ff @(posedge clk_i) begin
    after_reset_q <= !rst_ni;
    in_waits_q <= rst_ni && in_tvalid_i && !in_tready_o;
    routed_waits_q <= rst_ni && routed_tvalid_i && !routed_tready_o;
    out_waits_q <= rst_ni && out_tvalid_o && !out_tready_i;
    has_looped_q <= rst_ni && (has_looped_q || routed_tvalid_i && loops);
    {in_q, routed_q, out_q} <= {in_beats_i, routed_beat_i, loops, has_long_header, out_beats_o};
  end

  always_comb begin
    if (rst_ni) begin
      assume (!in_beats_i[7] && routed_beat_i[7] && !forward_i[7]);
      assume (forward_i[Tail+1+:VcBits] < VCS);
      assume (!in_waits_q || in_tvalid_i && in_beats_i == in_q);
      assume (!routed_waits_q ||
              routed_tvalid_i && {routed_beat_i, loops, has_long_header} == routed_q);

      silent_after_reset : assert (!after_reset_q || !out_tvalid_o);
      offer_stays : assert (!out_waits_q || out_tvalid_o && out_beats_o == out_q);
      direct_beat_is_sent : assert (in_taken == (sent && !forward_o[7]));
      direct_beat_unchanged :
      assert (!in_taken || {forward_o[Tail], forward_o[7:0]} == {in_beats_i[Tail], in_beats_i[7:0]});
      routed_beat_is_sent :
      assert (!routed_taken || has_looped_q ||
              sent && {forward_o[Tail], forward_o[7:0]} == {routed_beat_i[Tail], routed_beat_i[7:0]});
    end
  end

  for (genvar vc = 0; vc < VCS; vc++) begin : g_vc
    logic [CountBits:0] downstream_q, inside_q;
    logic [1:0] arrived_q, left_q;
    logic sending_q, sender_q, offering_q, offerer_q;
    logic goes, comes, leaves, is_ejected;

    assign goes = sent && forward_o[Tail+1+:VcBits] == vc;
    assign comes = forward_i[BeatBits] && forward_i[Tail+1+:VcBits] == vc;
    assign leaves = taken && out_beats_o[Tail+1+:VcBits] == vc;
    assign is_ejected = leaves && !out_beats_o[7];

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        {downstream_q, inside_q, arrived_q, left_q, sending_q, offering_q} <= '0;
      end else begin
        downstream_q <= downstream_q + goes - back_i[vc];
        inside_q <= inside_q + comes - is_ejected;
        arrived_q <= arrived_q + comes;
        left_q <= left_q + is_ejected;
        if (goes) {sending_q, sender_q} <= {!forward_o[Tail], forward_o[7]};
        if (leaves) {offering_q, offerer_q} <= {!out_beats_o[Tail], out_beats_o[7]};
      end
    end

    always_comb begin
      if (rst_ni) begin
        assume (!back_i[vc] || downstream_q != 0);
        assume (!comes || inside_q < BUFFER_FLITS && forward_i[1:0] == arrived_q);

        assert (!goes || downstream_q < BUFFER_FLITS);  // no flit without a credit
        assert (!goes || !sending_q || sender_q == forward_o[7]);  // packets do not mix
        assert (!leaves || !offering_q || offerer_q == out_beats_o[7]);
        assert (!is_ejected || inside_q != 0 && out_beats_o[1:0] == left_q);  // in order, once
        assert (back_o[vc] == is_ejected);
        // TVALID does not wait for TREADY. Only a packet in the loop can hold another back.
        assert (inside_q == 0 || out_tvalid_o || vc == 0 && offering_q && offerer_q);
      end
    end
  end
endmodule
