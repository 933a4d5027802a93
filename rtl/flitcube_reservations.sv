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
    localparam logic [WayBits-1:0] Way = WayBits'(c < LINKS ? c + 1 : 0);
    // Ejection i of an all-port router is way 0 of link i alone.
    localparam bit HasOneInput = ALL_PORT && c >= LINKS;
    localparam int First = HasOneInput ? (c - LINKS) * VCS : 0;
    localparam int Count = HasOneInput ? VCS : Buffers;

    logic [VCS-1:0] reserved;

    always_comb begin
      reserved = '0;
      for (int b = First; b < First + Count; b++) begin
        reserved = reserved | vcs_i[b*VCS+:VCS] & {VCS{ways_i[b*WayBits+:WayBits] == Way}};
      end
    end

    assign reserved_o[c*VCS+:VCS] = reserved;
  end
endmodule
