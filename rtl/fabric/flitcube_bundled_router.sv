// The router with its settings, and its wires bundled as on flitcube_link.
module flitcube_bundled_router #(
    `include "flitcube_settings.svh"
    localparam int ForwardBits = flitcube_network_pkg::ForwardBits
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    input  logic [Channels*ForwardBits-1:0] forward_i,
    output logic [   Channels*2*AllVcs-1:0] back_o,
    output logic [Channels*ForwardBits-1:0] forward_o,
    input  logic [   Channels*2*AllVcs-1:0] back_i,
    output logic                            any_blocked_o
);
  localparam int TagBits = flitcube_network_pkg::TagBits;
  localparam int TagWires = TagBits > 0 ? TagBits : 1;
  localparam int DataBits = TagBits + FlitBits;

  logic [Channels-1:0] valid_i, valid_o, tail_i, tail_o;
  logic [Channels*TagWires-1:0] tag_i, tag_o;
  logic [Channels*VcBits-1:0] vc_i, vc_o;
  logic [Channels*FlitBits-1:0] data_i, data_o;
  logic [Channels*CountBits-1:0] length_i, length_o;
  logic [Channels*AllVcs-1:0] credit_i, credit_o, ack_i, ack_o, blocked_o, unused_starved;

  flitcube_router #(
      `FLITCUBE_ROUTER_PARAMETERS
      .TAG_BITS(TagBits)
  ) u_router (
      .starved_o(unused_starved),
      .*
  );

  assign any_blocked_o = |blocked_o;

  for (genvar c = 0; c < Channels; c++) begin : g_channel
    logic [DataBits-1:0] tagged_in, tagged_out;

    assign {tag_i[c*TagWires+:TagWires], data_i[c*FlitBits+:FlitBits]} =
        (TagWires + FlitBits)'(tagged_in);
    assign tagged_out = DataBits'({tag_o[c*TagWires+:TagWires], data_o[c*FlitBits+:FlitBits]});
    assign {
      valid_i[c],
      vc_i[c*VcBits+:VcBits],
      tail_i[c],
      length_i[c*CountBits+:CountBits],
      tagged_in
    } = forward_i[c*ForwardBits+:ForwardBits];
    assign forward_o[c*ForwardBits+:ForwardBits] = {
      valid_o[c],
      vc_o[c*VcBits+:VcBits],
      tail_o[c],
      length_o[c*CountBits+:CountBits],
      tagged_out
    };
    assign {ack_i[c*AllVcs+:AllVcs], credit_i[c*AllVcs+:AllVcs]} = back_i[c*2*AllVcs+:2*AllVcs];
    assign back_o[c*2*AllVcs+:2*AllVcs] = {ack_o[c*AllVcs+:AllVcs], credit_o[c*AllVcs+:AllVcs]};
  end
endmodule
