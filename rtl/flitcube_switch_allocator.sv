// For a crossbar whose inlets are shared: matches inlets with outputs, and then chooses which of
// the inlet's virtual channels that want that output may use it. A head that speculates gives way
// to flits that are sure to go.
module flitcube_switch_allocator #(
    parameter int CHANNELS = 3,
    parameter int VCS = 2,
    parameter int INLETS_EACH = 1,  // virtual channel v uses its input's inlet v % INLETS_EACH
    parameter bit INPUT_FIRST = 1'b0,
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
  localparam int Inlets = CHANNELS * INLETS_EACH;

  // A row for each inlet.
  logic [Inlets*CHANNELS-1:0] wanted, surely_wanted, matched;
  logic [CHANNELS-1:0] unused_taken;

  flitcube_separable_allocator #(
      .REQUESTERS(Inlets),
      .RESOURCES(CHANNELS),
      .INPUT_FIRST(INPUT_FIRST),
      .ARBITER(ARBITER)
  ) u_ports (
      .clk_i,
      .rst_ni,
      .requests_i(wanted),
      .sure_i(surely_wanted),
      .grants_o(matched),
      .taken_o(unused_taken)
  );

  for (genvar i = 0; i < Inlets; i++) begin : g_inlet
    localparam int First = i / INLETS_EACH * VCS + i % INLETS_EACH;
    localparam int Users = (VCS - i % INLETS_EACH + INLETS_EACH - 1) / INLETS_EACH;

    logic [Users-1:0] requests, speculates, candidates, sure, grants;
    logic [Users*CHANNELS-1:0] outputs;
    logic [CHANNELS-1:0] asked, surely_asked;

    for (genvar k = 0; k < Users; k++) begin : g_buffer
      localparam int B = First + k * INLETS_EACH;

      assign {requests[k], speculates[k]} = {requests_i[B], speculates_i[B]};
      assign outputs[k*CHANNELS+:CHANNELS] = outputs_i[B*CHANNELS+:CHANNELS];
      assign candidates[k] =
          requests[k] && |(outputs_i[B*CHANNELS+:CHANNELS] & matched[i*CHANNELS+:CHANNELS]);
      assign grants_o[B] = grants[k];
    end

    always_comb begin
      {asked, surely_asked} = '0;
      for (int k = 0; k < Users; k++) begin
        if (requests[k]) asked = asked | outputs[k*CHANNELS+:CHANNELS];
        if (requests[k] && !speculates[k]) begin
          surely_asked = surely_asked | outputs[k*CHANNELS+:CHANNELS];
        end
      end
    end

    assign wanted[i*CHANNELS+:CHANNELS] = asked;
    assign surely_wanted[i*CHANNELS+:CHANNELS] = surely_asked;
    assign sure = candidates & ~speculates;

    flitcube_arbiter #(
        .REQUESTERS(Users),
        .ARBITER(ARBITER)
    ) u_vcs (
        .clk_i,
        .rst_ni,
        .request_i(|sure ? sure : candidates),
        .grant_o  (grants),
        .advance_i(|candidates)
    );
  end
endmodule
