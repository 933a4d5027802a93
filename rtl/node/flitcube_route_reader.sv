// Gives the firmware a route of flitcube_routes, hop by hop.
module flitcube_route_reader #(
    // The node has no router, so its table leaves out the hop by port 0.
    parameter bit PLUGGED = 1'b0,

    localparam int DestBits = flitcube_network_pkg::DestBits,
    localparam int RouteBits = flitcube_network_pkg::RouteBits
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                look_up_i,
    input  logic [DestBits-1:0] target_i,
    input  logic                take_i,
    output logic [        31:0] hop_o,

    output logic [ DestBits-1:0] target_o,
    input  logic [RouteBits-1:0] route_i
);
  localparam int Flits = flitcube_network_pkg::HeaderFlits;
  localparam int FieldBits = flitcube_network_pkg::FieldBits;
  localparam int Fields = Flits * flitcube_node_pkg::FieldsAFlit;
  localparam int CodeBits = $clog2(flitcube_network_pkg::Links + 2);
  localparam logic [7:0] LoopChannel = 8'hFF;

  logic [Fields*FieldBits-1:0] fields;
  logic [CodeBits+1:0] field;
  logic [$clog2(Fields+1)-1:0] at_q;
  logic [1:0] vc_class;
  logic is_open_q, is_at_plug_q, ends, unused_flits;

  flitcube_header_fields #(Flits) u_fields (
      .header_i(route_i[RouteBits-25:0]),
      .fields_o(fields)
  );

  assign unused_flits = ^route_i[RouteBits-9-:16];
  assign field = (CodeBits + 2)'(fields >> 32'(at_q) * FieldBits);
  assign vc_class = flitcube_network_pkg::Vcs > 1 ? field[CodeBits+:2] : '0;
  assign ends = !is_open_q || route_i[RouteBits-1-:8] == LoopChannel ||
      !is_at_plug_q && &field[CodeBits-1:0];
  assign hop_o = ends ? 32'hFFFF_FFFF :
      is_at_plug_q ? '0 : {22'd0, vc_class, 8'(field[CodeBits-1:0]) - 8'd1};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {is_open_q, is_at_plug_q, at_q, target_o} <= '0;
    end else if (look_up_i) begin
      {is_open_q, is_at_plug_q, target_o} <= {1'b1, PLUGGED, target_i};
      at_q <= '0;
    end else if (take_i && !ends) begin
      is_at_plug_q <= 1'b0;
      if (!is_at_plug_q) at_q <= at_q + 1'b1;
    end
  end
endmodule
