// What docs/router.md says of a flit on one input, so that no proof trusts the router's decoder.
module flitcube_header_rules #(
    `include "flitcube_settings.svh"
    parameter int INPUT = 0
) (
    input logic [   VcBits-1:0] vc_i,
    input logic                 head_i,
    input logic                 tail_i,
    input logic [FlitBits-1:0] data_i,

    // If it is a head: its output, and the virtual channels that it may take, one bit each.
    output logic [ Channels-1:0] output_o,
    output logic [   AllVcs-1:0] class_o,
    // It is dropped.
    output logic                spent_o
);
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0);
  localparam int Ejection = AllPort ? LINKS + INPUT % LINKS : LINKS;
  localparam logic [VCS-1:0] Lower = VCS'((1 << VCS / 2) - 1);

  logic [LINKS-1:0] link;
  logic [1:0] vc_class;
  logic [VCS-1:0] in_network;

  always_comb begin
    for (int l = 0; l < LINKS; l++) begin
      link[l] = AllPort && INPUT >= LINKS ? l == INPUT - LINKS :
          data_i[CodeBits-1:0] == CodeBits'(l + 1);
    end
    // A switch has no ejection channel.
    if (Channels == LINKS && link == '0) link = LINKS'(1);
  end

  assign vc_class = VCS > 1 ? data_i[CodeBits+:2] : 2'd0;

  assign output_o = |link ? Channels'(link) : Channels'(1) << Ejection;
  assign class_o = AllVcs'(in_network) << vc_i / VCS * VCS;
  assign in_network = vc_class == 0 ? '1 : vc_class == 1 ? Lower : vc_class == 2 ? ~Lower : VCS'(1);
  assign spent_o = head_i && !tail_i && |link && FieldBits'(data_i >> FieldBits) == '0;
endmodule
