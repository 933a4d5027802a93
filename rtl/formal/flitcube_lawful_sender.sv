// Sends to one input whatever the prover likes, as long as it has credits and lengths are true.
module flitcube_lawful_sender #(
    `include "flitcube_settings.svh"
    localparam logic [CountBits-1:0] Full = CountBits'(BUFFER_FLITS)
) (
    input logic clk_i,
    input logic rst_ni,

    input logic                 free_valid_i,
    input logic                 free_tail_i,
    input logic [CountBits-1:0] free_length_i,
    input logic [   VcBits-1:0] vc_i,
    input logic [      AllVcs-1:0] credit_i,

    // The virtual channel that gets a flit, if any does.
    output logic [      AllVcs-1:0] sends_o,
    output logic                 head_o,
    output logic                 tail_o,
    output logic [CountBits-1:0] length_o,
    output logic [      AllVcs-1:0] lacks_credits_o
);
  logic [AllVcs-1:0] in_a_packet_q;
  logic [AllVcs*CountBits-1:0] flits_left_q;
  logic [CountBits-1:0] new_length;

  assign new_length = free_length_i - 1'b1 < Full ? free_length_i : Full;
  assign head_o = !(|(in_a_packet_q & AllVcs'(1) << vc_i));
  assign tail_o = NeedsRoom ? length_o == 1 : free_tail_i;
  assign length_o = !NeedsRoom ? '0 :
      head_o ? new_length : CountBits'(flits_left_q >> vc_i * CountBits);

  for (genvar vc = 0; vc < AllVcs; vc++) begin : g_vc
    logic [CountBits-1:0] spent_q;

    assign sends_o[vc] = rst_ni && free_valid_i && vc_i == VcBits'(vc) && spent_q != Full;
    assign lacks_credits_o[vc] = spent_q != '0;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        spent_q <= '0;
        in_a_packet_q[vc] <= 1'b0;
        flits_left_q[vc*CountBits+:CountBits] <= '0;
      end else begin
        spent_q <= spent_q + CountBits'(sends_o[vc]) - CountBits'(credit_i[vc]);
        if (sends_o[vc]) begin
          in_a_packet_q[vc] <= !tail_o;
          flits_left_q[vc*CountBits+:CountBits] <= length_o - 1'b1;
        end
      end
    end
  end
endmodule
