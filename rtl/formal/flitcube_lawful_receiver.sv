// Takes the flits of one output, and answers each with a credit when the prover likes, or never.
module flitcube_lawful_receiver #(
    parameter int BUFFER_FLITS = 2,
    parameter int VCS = 1,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [   VCS-1:0] free_credit_i,
    input logic              valid_i,
    input logic [VcBits-1:0] vc_i,
    input logic              tail_i,

    // For each virtual channel.
    output logic [VCS-1:0] credit_o,
    output logic [VCS-1:0] receives_o,
    output logic [VCS-1:0] has_room_o,
    output logic [VCS-1:0] empty_o,
    output logic [VCS-1:0] in_a_packet_o,
    output logic [VCS*CountBits-1:0] room_o
);
  for (genvar vc = 0; vc < VCS; vc++) begin : g_vc
    logic [CountBits-1:0] room_q;

    assign receives_o[vc] = rst_ni && valid_i && vc_i == VcBits'(vc);
    assign room_o[vc*CountBits+:CountBits] = room_q;
    assign has_room_o[vc] = room_q != '0;
    assign empty_o[vc] = room_q == CountBits'(BUFFER_FLITS);
    assign credit_o[vc] = rst_ni && free_credit_i[vc] && !empty_o[vc];

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        room_q <= CountBits'(BUFFER_FLITS);
        in_a_packet_o[vc] <= 1'b0;
      end else begin
        room_q <= room_q + CountBits'(credit_o[vc]) - CountBits'(receives_o[vc]);
        if (receives_o[vc]) in_a_packet_o[vc] <= !tail_i;
      end
    end
  end
endmodule
