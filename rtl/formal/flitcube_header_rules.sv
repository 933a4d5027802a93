// What docs/reference/router.md says of a flit on an input, so that no proof trusts our decoder.
module flitcube_header_rules #(
    `include "flitcube_settings.svh"
    `include "flitcube_header.svh"
    parameter int INPUT = 0
) (
    input logic [  VcBits-1:0] vc_i,
    input logic                head_i,
    input logic                tail_i,
    input logic [FlitBits-1:0] data_i,

    // If it is a head: the output lanes that it may take, one bit each.
    output logic [Lanes-1:0] lanes_o,
    // It is a head, and lists hops in place of a route; is dropped; asks for a copy.
    output logic             adaptive_o,
    output logic             spent_o,
    output logic             forks_o,
    // A copy begins with its packet's first such flit.
    output logic             ends_header_o
);
  localparam bit HasOneWay = AllPort && INPUT >= LINKS;
  localparam int Ejection = AllPort ? LINKS + INPUT % LINKS : LINKS;
  localparam logic [VCS-1:0] Lower = VCS'((1 << VCS / 2) - 1);
  localparam logic [VCS-1:0] Escape = VCS'(1);
  localparam logic [LINKS-1:0] Reached = HasOneWay ? LINKS'(1) << INPUT % LINKS : {LINKS{1'b1}};

  logic [LINKS-1:0] link, has_hops;
  logic [Channels-1:0] named_output, ways, lowest;
  logic [1:0] vc_class;
  logic [VCS-1:0] of_class;
  logic [AllVcs-1:0] own_vc;

  always_comb begin
    for (int l = 0; l < LINKS; l++) begin
      link[l] = HasOneWay ? Reached[l] : data_i[CodeBits-1:0] == CodeBits'(l + 1);
      has_hops[l] = HopBits'(data_i >> CodeBits + l * HopBits) != '0;
    end
    // A switch has no ejection channel.
    if (Channels == LINKS && link == '0) link = LINKS'(1);
  end

  assign named_output = |link ? Channels'(link) : Channels'(1) << Ejection;
  assign own_vc = AllVcs'(1) << vc_i;
  assign vc_class = VCS > 1 ? data_i[CodeBits+:2] : 2'd0;
  assign of_class = vc_class == 0 ? '1 : vc_class == 1 ? Lower : vc_class == 2 ? ~Lower : VCS'(1);

  assign ways = Channels'(has_hops) & Channels'(Reached);
  assign lowest = Channels'(has_hops) & ~(Channels'(has_hops) - 1'b1);
  assign adaptive_o = Adapts && head_i && data_i[CodeBits-1:0] == '0 && |ways;

  for (genvar c = 0; c < Channels; c++) begin : g_output
    logic [VCS-1:0] allowed;

    assign allowed = !adaptive_o ? of_class & {VCS{named_output[c]}} :
        !ways[c] ? '0 : lowest[c] ? '1 : ~Escape;
    for (genvar n = 0; n < VNETS; n++) begin : g_network
      assign lanes_o[c*AllVcs+n*VCS+:VCS] = VNETS == 1 || |own_vc[n*VCS+:VCS] ? allowed : '0;
    end
  end

  assign spent_o =
      head_i && !tail_i && !adaptive_o && |link && FieldBits'(data_i >> FieldBits) == '0;
  assign forks_o = Copies && !HasOneWay && head_i && |link && data_i[FieldBits-1];

  always_comb begin
    ends_header_o = tail_i;
    for (int field = 0; field < (Copies ? FlitBits / FieldBits : 0); field++) begin
      ends_header_o = ends_header_o || &data_i[field*FieldBits+:CodeBits];
    end
  end
endmodule
