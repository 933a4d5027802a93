// Matches heads with the virtual channels of their outputs.
module flitcube_vc_allocator #(
    parameter int CHANNELS = 3,
    parameter int VCS = 2,
    parameter bit INPUT_FIRST = 1'b0,
    parameter logic [8*20-1:0] ARBITER = "round-robin",

    localparam int Buffers = CHANNELS * VCS
) (
    input logic clk_i,
    input logic rst_ni,

    // For each buffer: its output as one bit of all, the virtual channels that it asks for there,
    // and the one that it has won.
    input  logic [Buffers*CHANNELS-1:0] outputs_i,
    input  logic [     Buffers*VCS-1:0] wanted_i,
    output logic [     Buffers*VCS-1:0] won_o,
    // For each virtual channel of each output.
    output logic [         Buffers-1:0] claimed_o
);
  // A row for each buffer.
  logic [Buffers*Buffers-1:0] requests, grants;

  always_comb begin
    for (int b = 0; b < Buffers; b++) begin
      for (int c = 0; c < CHANNELS; c++) begin
        requests[b*Buffers+c*VCS+:VCS] = wanted_i[b*VCS+:VCS] & {VCS{outputs_i[b*CHANNELS+c]}};
      end
    end
  end

  flitcube_separable_allocator #(
      .REQUESTERS(Buffers),
      .RESOURCES(Buffers),
      .INPUT_FIRST(INPUT_FIRST),
      .ARBITER(ARBITER)
  ) u_allocator (
      .clk_i,
      .rst_ni,
      .requests_i(requests),
      .sure_i(requests),
      .grants_o(grants),
      .taken_o(claimed_o)
  );

  always_comb begin
    won_o = '0;
    for (int b = 0; b < Buffers; b++) begin
      for (int c = 0; c < CHANNELS; c++) begin
        won_o[b*VCS+:VCS] = won_o[b*VCS+:VCS] | grants[b*Buffers+c*VCS+:VCS];
      end
    end
  end
endmodule
