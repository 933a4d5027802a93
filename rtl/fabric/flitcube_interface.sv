// One local channel of a node, with an AXI4-Stream port each way for each virtual network. A beat
// is {tid, tlast, tuser, tdata}.
module flitcube_interface #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int TAG_BITS = 0,  // the highest of those
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,  // of a virtual network
    parameter int VNETS = 1,
    parameter bit RANKS = 1'b0,
    parameter int STARVATION_LIMIT = 0,
    parameter bit MULTICAST = 1'b0,
    parameter bit GETS_COPIES = 1'b0,
    parameter bit ADAPTIVE = 1'b0,
    parameter bit INTERLEAVES = 1'b1,
    parameter bit NEEDS_ROOM = 1'b0,
    parameter bit NEEDS_EMPTY = 1'b0,
    parameter bit ACKS = 1'b0,
    parameter int INJECT_CYCLES = 1,
    parameter int INJECT_CREDIT_CYCLES = 1,
    parameter int EJECT_CYCLES = 1,
    parameter int EJECT_CREDIT_CYCLES = 1,

    localparam int AllVcs = VNETS * VCS,
    localparam int VcBits = AllVcs > 1 ? $clog2(AllVcs) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VcBits + 1 + CountBits + FLIT_BITS,
    localparam int ForwardBits = 1 + BeatBits,
    localparam int BackBits = 2 * AllVcs
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [         VNETS-1:0] in_tvalid_i,
    output logic [         VNETS-1:0] in_tready_o,
    input  logic [VNETS*BeatBits-1:0] in_beat_i,
    output logic [         VNETS-1:0] wrong_length_o,

    output logic [         VNETS-1:0] out_tvalid_o,
    input  logic [         VNETS-1:0] out_tready_i,
    output logic [VNETS*BeatBits-1:0] out_beat_o,

    // To and from the router, as flitcube_link bundles them.
    output logic [ForwardBits-1:0] forward_o,
    input  logic [   BackBits-1:0] back_i,
    input  logic [ForwardBits-1:0] forward_i,
    output logic [   BackBits-1:0] back_o
);
  logic [ForwardBits-1:0] leaving, arriving;
  logic [BackBits-1:0] received_back, sent_back;
  logic [VNETS*ForwardBits-1:0] offered;
  logic [VNETS-1:0] requests, grants;

  for (genvar vnet = 0; vnet < VNETS; vnet++) begin : g_vnet
    localparam int First = vnet * VCS;

    logic [2*VCS-1:0] back;

    flitcube_injector #(
        .LINKS(LINKS),
        .FLIT_BITS(FLIT_BITS),
        .BUFFER_FLITS(BUFFER_FLITS),
        .VCS(VCS),
        .NEEDS_ROOM(NEEDS_ROOM),
        .NEEDS_EMPTY(NEEDS_EMPTY),
        .ACKS(ACKS),
        .MULTICAST(MULTICAST),
        .ADAPTIVE(ADAPTIVE),
        .FIRST_VC(First),
        .VC_BITS(VcBits),
        .TAG_BITS(TAG_BITS)
    ) u_injector (
        .clk_i,
        .rst_ni,
        .tvalid_i(in_tvalid_i[vnet]),
        .tready_o(in_tready_o[vnet]),
        .beat_i(in_beat_i[vnet*BeatBits+:BeatBits]),
        .wrong_length_o(wrong_length_o[vnet]),
        .request_o(requests[vnet]),
        .grant_i(grants[vnet]),
        .forward_o(offered[vnet*ForwardBits+:ForwardBits]),
        .back_i({received_back[AllVcs+First+:VCS], received_back[First+:VCS]})
    );

    flitcube_ejector #(
        .FLIT_BITS(FLIT_BITS),
        .BUFFER_FLITS(BUFFER_FLITS),
        .VCS(VCS),
        .ACKS(ACKS),
        .GETS_COPIES(GETS_COPIES),
        .INTERLEAVES(INTERLEAVES),
        .FIRST_VC(First),
        .VC_BITS(VcBits),
        .TAG_BITS(TAG_BITS)
    ) u_ejector (
        .clk_i,
        .rst_ni,
        .forward_i(arriving),
        .back_o   (back),
        .tvalid_o (out_tvalid_o[vnet]),
        .tready_i (out_tready_i[vnet]),
        .beat_o   (out_beat_o[vnet*BeatBits+:BeatBits])
    );

    assign {sent_back[AllVcs+First+:VCS], sent_back[First+:VCS]} = back;
  end

  if (VNETS > 1) begin : g_shared
    flitcube_vnet_arbiter #(VNETS, RANKS, STARVATION_LIMIT) u_arbiter (
        .clk_i,
        .rst_ni,
        .request_i(requests),
        .grant_o  (grants)
    );

    flitcube_crossbar #(VNETS, ForwardBits) u_choose (
        .select_i(grants),
        .words_i (offered),
        .word_o  (leaving)
    );
  end else begin : g_alone
    logic unused_request;
    assign unused_request = requests;
    assign grants = 1'b1;
    assign leaving = offered;
  end

  flitcube_link #(ForwardBits, AllVcs, INJECT_CYCLES, INJECT_CREDIT_CYCLES) u_injection (
      .clk_i,
      .rst_ni,
      .forward_i(leaving),
      .forward_o,
      .back_i,
      .back_o   (received_back)
  );

  flitcube_link #(ForwardBits, AllVcs, EJECT_CYCLES, EJECT_CREDIT_CYCLES) u_ejection (
      .clk_i,
      .rst_ni,
      .forward_i,
      .forward_o(arriving),
      .back_i   (sent_back),
      .back_o
  );
endmodule
