// Holds back each request that meets one of a higher rank, so that arbiters choose among equals.
// Requests meet at their output, and those that are left then meet at their inlet of the crossbar.
//
// A flit has the rank of its virtual network, or the highest once it has been blocked for
// STARVATION_LIMIT cycles.
module flitcube_priority #(
    parameter int CHANNELS = 3,
    parameter int VNETS = 2,
    parameter int VCS = 1,
    parameter int INLETS_EACH = 2,
    parameter int STARVATION_LIMIT = 3,
    parameter int CLOCK_GATING = 0,

    localparam int AllVcs  = VNETS * VCS,
    localparam int Buffers = CHANNELS * AllVcs
) (
    input logic clk_i,
    input logic rst_ni,

    // For each buffer: the outputs that it asks for, and those that it may.
    input  logic [Buffers*CHANNELS-1:0] wishes_i,
    output logic [Buffers*CHANNELS-1:0] passed_o,
    // What became of its flit in the cycle before.
    input  logic [         Buffers-1:0] blocked_i,
    input  logic [         Buffers-1:0] left_i
);
  localparam int Inlets = CHANNELS * INLETS_EACH;

  // Bit r of a rank is set if it is above r.
  localparam int RankBits = VNETS - 1;
  logic [Buffers*RankBits-1:0] ranks;
  logic [CHANNELS*RankBits-1:0] at_output;
  logic [Inlets*RankBits-1:0] at_inlet;
  logic [Buffers*CHANNELS-1:0] left;

  for (genvar b = 0; b < Buffers; b++) begin : g_buffer
    localparam int Vnet = b % AllVcs / VCS;
    localparam logic [RankBits-1:0] Own = RankBits'((1 << Vnet) - 1);

    if (STARVATION_LIMIT > 0 && Vnet < VNETS - 1) begin : g_limited
      localparam int Bits = $clog2(STARVATION_LIMIT + 1);
      localparam logic [Bits-1:0] Limit = Bits'(STARVATION_LIMIT);

      // It lags a cycle, so that the late grant stays out of the adder.
      logic [Bits-1:0] waited_q;
      logic is_due, count_clk;

      flitcube_local_clock #(CLOCK_GATING) u_clock (
          .clk_i,
          .needed_i(!rst_ni || blocked_i[b] || left_i[b]),
          .clk_o(count_clk)
      );

      always_ff @(posedge count_clk) begin
        if (!rst_ni || left_i[b]) waited_q <= '0;
        else if (blocked_i[b] && waited_q != Limit) waited_q <= waited_q + 1'b1;
      end

      assign is_due = !left_i[b] && (waited_q == Limit || blocked_i[b] && waited_q == Limit - 1'b1);
      assign ranks[b*RankBits+:RankBits] = is_due ? '1 : Own;
    end else begin : g_fixed
      logic unused_fate;
      assign unused_fate = ^{clk_i, rst_ni, blocked_i[b], left_i[b]};
      assign ranks[b*RankBits+:RankBits] = Own;
    end
  end

  function automatic int inlet_of(input int buffer);
    inlet_of = buffer / AllVcs * INLETS_EACH + buffer % AllVcs % INLETS_EACH;
  endfunction

  always_comb begin
    at_output = '0;
    for (int b = 0; b < Buffers; b++) begin
      for (int c = 0; c < CHANNELS; c++) begin
        at_output[c*RankBits+:RankBits] = at_output[c*RankBits+:RankBits] |
            ranks[b*RankBits+:RankBits] & {RankBits{wishes_i[b*CHANNELS+c]}};
      end
    end
    at_inlet = '0;
    for (int b = 0; b < Buffers; b++) begin
      for (int c = 0; c < CHANNELS; c++) begin
        left[b*CHANNELS+c] = wishes_i[b*CHANNELS+c] &&
            (at_output[c*RankBits+:RankBits] & ~ranks[b*RankBits+:RankBits]) == '0;
      end
      at_inlet[inlet_of(b)*RankBits+:RankBits] = at_inlet[inlet_of(b)*RankBits+:RankBits] |
          ranks[b*RankBits+:RankBits] & {RankBits{|left[b*CHANNELS+:CHANNELS]}};
    end
    for (int b = 0; b < Buffers; b++) begin
      passed_o[b*CHANNELS+:CHANNELS] = left[b*CHANNELS+:CHANNELS] & {CHANNELS{
        INLETS_EACH == AllVcs ||
            (at_inlet[inlet_of(b)*RankBits+:RankBits] & ~ranks[b*RankBits+:RankBits]) == '0
      }};
    end
  end
endmodule
