// For an adaptive head, whose header lists the hops that are left on each link. It takes the lowest
// link whose adaptive channels are all open, or else the lowest with any open, or else the escape
// channel of the lowest link of all. Virtual channel 0 is the escape.
module flitcube_way_picker #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int VCS = 2,
    parameter int HOP_BITS = 7,
    // The only way out of this input, or 0 if it reaches all.
    parameter int ONLY_WAY = 0,

    localparam int WayBits = $clog2(LINKS + 1)
) (
    input logic [FLIT_BITS-1:0] data_i,
    // For each virtual channel of each link: a head could take it, and would not queue in it.
    input logic [LINKS*VCS-1:0] open_i,

    output logic                 is_adaptive_o,
    output logic [  WayBits-1:0] way_o,
    output logic [      VCS-1:0] allowed_o,
    // The header, less a hop on the way that it takes.
    input  logic [  WayBits-1:0] taken_way_i,
    output logic [FLIT_BITS-1:0] data_o
);
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam logic [VCS-1:0] Escape = VCS'(1);
  // In a constant choice, Yosys 0.23 takes '1 for a single bit.
  localparam logic [LINKS-1:0] Reachable =
      ONLY_WAY != 0 ? LINKS'(1) << ONLY_WAY - 1 : {LINKS{1'b1}};

  logic [LINKS-1:0] has_hops, ways, all_open, any_open, lowest, best;
  logic [LINKS-1:0] unused_above_lowest, unused_above_best;
  logic [VCS-1:0] best_open;

  always_comb begin
    for (int link = 0; link < LINKS; link++) begin
      has_hops[link] = data_i[CodeBits+link*HOP_BITS+:HOP_BITS] != '0;
      ways[link] = has_hops[link] && Reachable[link];
      all_open[link] = ways[link] && &(open_i[link*VCS+:VCS] | Escape);
      any_open[link] = ways[link] && |(open_i[link*VCS+:VCS] & ~Escape);
    end
  end

  flitcube_lowest #(LINKS) u_lowest (
      .bits_i  (has_hops),
      .lowest_o(lowest),
      .above_o (unused_above_lowest)
  );

  flitcube_lowest #(LINKS) u_best (
      .bits_i  (|all_open ? all_open : |any_open ? any_open : ways),
      .lowest_o(best),
      .above_o (unused_above_best)
  );

  always_comb begin
    {way_o, best_open} = '0;
    for (int link = 0; link < LINKS; link++) begin
      if (best[link]) {way_o, best_open} = {WayBits'(link + 1), open_i[link*VCS+:VCS]};
    end
  end

  assign is_adaptive_o = data_i[CodeBits-1:0] == '0 && |ways;
  assign allowed_o = |any_open ? best_open & ~Escape : |(lowest & Reachable) ? Escape : '0;

  always_comb begin
    data_o = data_i;
    for (int link = 0; link < LINKS; link++) begin
      if (taken_way_i == WayBits'(link + 1)) begin
        data_o[CodeBits+link*HOP_BITS+:HOP_BITS] = data_i[CodeBits+link*HOP_BITS+:HOP_BITS] - 1'b1;
      end
    end
  end
endmodule
