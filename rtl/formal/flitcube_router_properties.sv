// What is proved of the whole router, for any senders and receivers that obey the credits.
// flitcube_router instantiates it when FORMAL is defined.
module flitcube_router_properties #(
    parameter int LINKS = 2,
    parameter int FLIT_BYTES = 1,
    parameter int BUFFER_FLITS = 2,
    parameter int STAGES = 1,
    parameter int VCS = 1,
    parameter logic [8*20-1:0] SWITCHING = "wormhole",
    parameter logic [8*20-1:0] PORTS = "all",

    localparam bit AllPort = PORTS == "all",
    localparam bit NeedsTail = SWITCHING == "store-and-forward",
    localparam bit NeedsRoom = SWITCHING == "cut-through" || NeedsTail,
    localparam int Channels = AllPort ? 2 * LINKS : LINKS + 1,
    localparam int Buffers = Channels * VCS,
    localparam int FlitBits = 8 * FLIT_BYTES,
    localparam int WayBits = $clog2(LINKS + 1),
    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int WordBits = (NeedsRoom ? CountBits : 0) + 1 + FlitBits
) (
    input logic clk_i,
    input logic rst_ni,

    // The router's ports.
    input logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o,
    input logic [Channels*VcBits-1:0] vc_i, vc_o,
    input logic [Channels*FlitBits-1:0] data_i, data_o,
    input logic [Channels*CountBits-1:0] length_i, length_o,
    input logic [Buffers-1:0] credit_i, credit_o,

    // Its insides.
    input logic [Buffers*CountBits-1:0] counts, credits,
    input logic [Buffers*WordBits-1:0] fronts,
    input logic [Buffers-1:0] grants, held, route_holding,
    input logic [Buffers*WayBits-1:0] ways,
    input logic [Buffers*VcBits-1:0] output_vcs
);
  logic [Buffers-1:0] ready, holding, spent;
  logic [Buffers*CountBits-1:0] needs;
  logic [Buffers*8-1:0] outputs;
  logic [Buffers*VCS-1:0] classes;
  logic [Buffers*WordBits-1:0] words;

  for (genvar b = 0; b < Buffers; b++) begin : g_buffer
    localparam int C = b / VCS;

    logic [CountBits-1:0] count, length;
    assign count = counts[b*CountBits+:CountBits];
    assign length = CountBits'(fronts[b*WordBits+:WordBits] >> FlitBits + 1);
    assign ready[b] = count != 0 && (holding[b] || !NeedsTail || count >= length);
    assign needs[b*CountBits+:CountBits] = NeedsRoom && !holding[b] ? length : 1;
    // A length counts the flit that carries it.
    always_comb assume (!rst_ni || !NeedsRoom || count == 0 || length != 0);

    flitcube_buffer_properties #(
        .LINKS(LINKS),
        .FLIT_BITS(FlitBits),
        .WORD_BITS(WordBits),
        .BUFFER_FLITS(BUFFER_FLITS),
        .VCS(VCS),
        .EJECTION(AllPort ? LINKS + C : LINKS),
        .ONLY_LINK(AllPort ? C - LINKS : -1)
    ) u_buffer (
        .clk_i,
        .rst_ni,
        .push_i(valid_i[C] && (VCS == 1 || vc_i[C*VcBits+:VcBits] == VcBits'(b % VCS))),
        .word_i(WordBits'({
          length_i[C*CountBits+:CountBits], tail_i[C], data_i[C*FlitBits+:FlitBits]
        })),
        .credit_i(credit_o[b]),
        .count_i(count),
        .front_i(fronts[b*WordBits+:WordBits]),
        .grant_i(grants[b]),
        .holding_i(route_holding[b]),
        .way_i(8'(ways[b*WayBits+:WayBits])),
        .vc_i(8'(output_vcs[b*VcBits+:VcBits])),
        .holding_o(holding[b]),
        .output_o(outputs[b*8+:8]),
        .class_o(classes[b*VCS+:VCS]),
        .spent_o(spent[b]),
        .word_o(words[b*WordBits+:WordBits])
    );
  end

  for (genvar c = 0; c < Channels; c++) begin : g_output
    flitcube_output_properties #(
        .BUFFERS(Buffers),
        .FLIT_BITS(FlitBits),
        .WORD_BITS(WordBits),
        .BUFFER_FLITS(BUFFER_FLITS),
        .STAGES(STAGES),
        .VCS(VCS),
        .OUTPUT(c)
    ) u_output (
        .clk_i,
        .rst_ni,
        .ready_i(ready),
        .needs_i(needs),
        .holding_i(holding),
        .outputs_i(outputs),
        .classes_i(classes),
        .spent_i(spent),
        .words_i(words),
        .grants_i(grants),
        .vcs_i(output_vcs),
        .held_i(held[c*VCS+:VCS]),
        .credits_i(credits[c*VCS*CountBits+:VCS*CountBits]),
        .valid_i(valid_o[c]),
        .vc_i(vc_o[c*VcBits+:VcBits]),
        .word_i(WordBits'({
          length_o[c*CountBits+:CountBits], tail_o[c], data_o[c*FlitBits+:FlitBits]
        })),
        .credit_i(credit_i[c*VCS+:VCS])
    );
  end
endmodule
