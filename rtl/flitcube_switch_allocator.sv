// For a crossbar with one input a channel: matches inputs with outputs, and then chooses which of
// the input's virtual channels that want that output may use it. A head that speculates gives way
// to flits that are sure to go.
module flitcube_switch_allocator #(
    parameter int CHANNELS = 3,
    parameter int VCS = 2,
    parameter logic [8*20-1:0] ARBITER = "round-robin",

    localparam int Buffers = CHANNELS * VCS
) (
    input logic clk_i,
    input logic rst_ni,

    // For each buffer: whether it asks, whether that is a speculation, and its output as one bit
    // of all.
    input  logic [         Buffers-1:0] requests_i,
    input  logic [         Buffers-1:0] speculates_i,
    input  logic [Buffers*CHANNELS-1:0] outputs_i,
    output logic [         Buffers-1:0] grants_o
);
  // A row for each input.
  logic [CHANNELS*CHANNELS-1:0] wanted, matched;
  logic [CHANNELS-1:0] unused_taken;

  always_comb begin
    wanted = '0;
    for (int b = 0; b < Buffers; b++) begin
      wanted[b/VCS*CHANNELS+:CHANNELS] = wanted[b/VCS*CHANNELS+:CHANNELS] |
          outputs_i[b*CHANNELS+:CHANNELS] & {CHANNELS{requests_i[b]}};
    end
  end

  flitcube_separable_allocator #(
      .REQUESTERS(CHANNELS),
      .RESOURCES(CHANNELS),
      .ARBITER(ARBITER)
  ) u_ports (
      .clk_i,
      .rst_ni,
      .requests_i(wanted),
      .grants_o(matched),
      .taken_o(unused_taken)
  );

  for (genvar c = 0; c < CHANNELS; c++) begin : g_input
    logic [VCS-1:0] candidates, sure;

    always_comb begin
      for (int vc = 0; vc < VCS; vc++) begin
        candidates[vc] = requests_i[c*VCS+vc] &&
            |(outputs_i[(c*VCS+vc)*CHANNELS+:CHANNELS] & matched[c*CHANNELS+:CHANNELS]);
      end
    end

    assign sure = candidates & ~speculates_i[c*VCS+:VCS];

    flitcube_arbiter #(
        .REQUESTERS(VCS),
        .ARBITER(ARBITER)
    ) u_vcs (
        .clk_i,
        .rst_ni,
        .request_i(|sure ? sure : candidates),
        .grant_o  (grants_o[c*VCS+:VCS]),
        .advance_i(|candidates)
    );
  end
endmodule
