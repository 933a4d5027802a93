// Chooses the virtual network that sends on an injection channel: those of the highest rank take
// turns. A flit has the rank of its network, or the highest once it has given way for
// STARVATION_LIMIT cycles.
module flitcube_vnet_arbiter #(
    parameter int VNETS = 3,
    parameter bit RANKS = 1'b1,  // or else all are equal
    parameter int STARVATION_LIMIT = 3
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic [VNETS-1:0] request_i,
    output logic [VNETS-1:0] grant_o
);
  logic [VNETS-1:0] ranks_highest, leads, urgent;

  for (genvar vnet = 0; vnet < VNETS; vnet++) begin : g_vnet
    assign leads[vnet] = request_i >> vnet == VNETS'(1);

    if (RANKS && STARVATION_LIMIT > 0 && vnet < VNETS - 1) begin : g_limited
      localparam int Bits = $clog2(STARVATION_LIMIT + 1);

      logic [Bits-1:0] waited_q;

      assign ranks_highest[vnet] = waited_q == Bits'(STARVATION_LIMIT);

      always_ff @(posedge clk_i) begin
        if (!rst_ni || grant_o[vnet]) waited_q <= '0;
        else if (request_i[vnet] && !ranks_highest[vnet]) waited_q <= waited_q + 1'b1;
      end
    end else begin : g_fixed
      assign ranks_highest[vnet] = !RANKS || vnet == VNETS - 1;
    end
  end

  assign urgent = request_i & ranks_highest;

  flitcube_round_robin #(VNETS) u_turns (
      .clk_i,
      .rst_ni,
      .request_i(|urgent ? urgent : leads),
      .grant_o,
      .advance_i(|request_i)
  );
endmodule
