// Gathers, for each output, the virtual channels that heads have reserved there.
module flitcube_reservations #(
    parameter int LINKS = 2,
    parameter int CHANNELS = 4,
    parameter int VCS = 2,
    parameter bit ALL_PORT = 1'b1,

    localparam int Buffers = CHANNELS * VCS,
    localparam int WayBits = $clog2(LINKS + 1)
) (
    // For each buffer: the way of its head, and what that has reserved.
    input  logic [Buffers*WayBits-1:0] ways_i,
    input  logic [    Buffers*VCS-1:0] vcs_i,
    output logic [   CHANNELS*VCS-1:0] reserved_o
);
  for (genvar c = 0; c < CHANNELS; c++) begin : g_output
    logic [Buffers-1:0] is_here;

    // Ejection i of an all-port router is way 0 of link i alone.
    always_comb begin
      for (int b = 0; b < Buffers; b++) begin
        is_here[b] = ways_i[b*WayBits+:WayBits] == WayBits'(c < LINKS ? c + 1 : 0) &&
            (c < LINKS || !ALL_PORT || b / VCS == c - LINKS);
      end
    end

    flitcube_crossbar #(
        .INPUTS(Buffers),
        .WIDTH (VCS)
    ) u_gather (
        .select_i(is_here),
        .words_i (vcs_i),
        .word_o  (reserved_o[c*VCS+:VCS])
    );
  end
endmodule
