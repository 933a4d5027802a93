// The fields of a header side by side, without the unused bits of its flits.
module flitcube_header_fields #(
    parameter int FLITS = 2,

    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int UsedBits = flitcube_node_pkg::FieldsAFlit * flitcube_network_pkg::FieldBits
) (
    input  logic [FLITS*FlitBits-1:0] header_i,
    output logic [FLITS*UsedBits-1:0] fields_o
);
  logic unused_bits;
  assign unused_bits = ^header_i;

  for (genvar flit = 0; flit < FLITS; flit++) begin : g_flit
    assign fields_o[flit*UsedBits+:UsedBits] = header_i[flit*FlitBits+:UsedBits];
  end
endmodule
