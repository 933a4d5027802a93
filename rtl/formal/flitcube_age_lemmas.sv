// Says whether flitcube_priority has counted every cycle that a timed flit has waited. With that,
// induction need only span the turns that follow the starvation limit, however high the limit is.
module flitcube_age_lemmas #(
    parameter int LIMIT = 3,
    parameter int WAIT_BITS = 4,

    `include "flitcube_settings.svh"
    localparam int AgeBits = $clog2(LIMIT + 1),
    // The highest virtual network counts nothing.
    localparam int CountersEach = VNETS > 1 ? AllVcs - VCS : 1
) (
    input logic [Channels*CountersEach*AgeBits-1:0] ages_i,
    // For each buffer: the wires that its counter has yet to take in, and whether the timed flit
    // has been waiting for it.
    input logic [                        Lanes-1:0] blocked_i,
    input logic [                        Lanes-1:0] left_i,
    input logic [                        Lanes-1:0] awaited_i,
    input logic [                    WAIT_BITS-1:0] waited_i,

    output logic counted_o
);
  localparam int Bits = (AgeBits > WAIT_BITS ? AgeBits : WAIT_BITS) + 1;
  localparam logic [Bits-1:0] Limit = Bits'(LIMIT);

  logic [Bits-1:0] counter, age;

  always_comb begin
    counted_o = 1'b1;
    for (int c = 0; c < Channels; c++) begin
      for (int vc = 0; vc < CountersEach; vc++) begin
        counter = Bits'(ages_i[(c*CountersEach+vc)*AgeBits+:AgeBits]);
        age = left_i[c*AllVcs+vc] ? '0 : counter + Bits'(blocked_i[c*AllVcs+vc]);
        counted_o &= counter <= Limit &&
            (!awaited_i[c*AllVcs+vc] || age >= Limit || age >= Bits'(waited_i));
      end
    end
  end
endmodule
