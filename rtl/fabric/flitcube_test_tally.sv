// Counts packets, and adds up a digest of each one's target and payload. The sum does not depend on
// the order of the packets, so that of all senders must equal that of all receivers.
module flitcube_test_tally #(
    parameter int FLIT_BITS = 32,
    parameter int VCS = 1,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1
) (
    input logic clk_i,
    input logic rst_ni,

    // A beat of payload.
    input logic                 beat_i,
    input logic [   VcBits-1:0] tid_i,
    input logic                 tlast_i,
    input logic [FLIT_BITS-1:0] tdata_i,
    input logic [         15:0] target_i,

    // {packets, sum}
    output logic [31:0] tally_o
);
  logic [VCS*16-1:0] digests_q;
  logic [15:0] digest;

  function automatic logic [15:0] digested(input logic [15:0] so_far,
                                           input logic [FLIT_BITS-1:0] data);
    digested = so_far;
    for (int i = 0; i < FLIT_BITS; i += 16) begin
      digested = {digested[10:0], digested[15:11]} + 16'(data >> i);
    end
  endfunction

  assign digest = digested(digests_q[tid_i*16+:16] ^ ~target_i, tdata_i);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      digests_q <= '0;
      tally_o   <= '0;
    end else if (beat_i) begin
      digests_q[tid_i*16+:16] <= tlast_i ? '0 : digest;
      if (tlast_i) tally_o <= {tally_o[31:16] + 1'b1, tally_o[15:0] + digest};
    end
  end
endmodule
