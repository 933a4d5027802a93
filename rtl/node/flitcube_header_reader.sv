// Finds the DMA and the virtual channel for a header that the firmware has written, and its length.
module flitcube_header_reader #(
    parameter int FLITS = 2,
    // The node has no router. No router reads the field of its own link, so that is dropped.
    parameter bit PLUGGED = 1'b0,

    localparam int FlitBits = flitcube_network_pkg::FlitBits,
    localparam int VcBits = flitcube_network_pkg::VcBits,
    localparam int Locals = flitcube_network_pkg::Locals
) (
    input logic [FLITS*FlitBits-1:0] header_i,
    input logic [              15:0] bytes_i,

    output logic                      ok_o,
    // One bit for each local channel, and one for the loop.
    output logic [          Locals:0] channel_o,
    output logic [        VcBits-1:0] vc_o,
    output logic [               7:0] flits_o,
    output logic [FLITS*FlitBits-1:0] header_o
);
  localparam int FieldBits = flitcube_network_pkg::FieldBits;
  localparam int FieldsAFlit = flitcube_node_pkg::FieldsAFlit;
  localparam int UsedBits = FieldsAFlit * FieldBits;
  localparam int Links = PLUGGED ? 1 : flitcube_network_pkg::Links;
  localparam int CodeBits = $clog2(flitcube_network_pkg::Links + 2);
  localparam int Vcs = flitcube_network_pkg::Vcs;
  localparam logic [1:0] UpperClass = 2'd2;

  logic [FLITS*UsedBits-1:0] written, sent;
  logic [CodeBits-1:0] port;
  logic stays, loops, is_upper;
  logic [7:0] written_flits;

  // 0 if there is no end mark.
  function automatic logic [7:0] flits_of(input logic [FLITS*UsedBits-1:0] fields);
    flits_of = '0;
    for (int field = FLITS * FieldsAFlit - 1; field >= 0; field--) begin
      if (&fields[field*FieldBits+:CodeBits]) flits_of = 8'(field / FieldsAFlit + 1);
    end
  endfunction

  flitcube_header_fields #(FLITS) u_fields (
      .header_i,
      .fields_o(written)
  );

  assign stays = &written[CodeBits-1:0];
  assign loops = stays && (PLUGGED || flitcube_node_pkg::LoopsThroughRouter == 0);
  assign port = written[CodeBits-1:0] - 1'b1;
  assign is_upper = Vcs > 1 && !stays && 2'(written >> CodeBits) == UpperClass;
  assign sent = PLUGGED && !stays ? written >> FieldBits : written;
  assign written_flits = flits_of(written);

  assign flits_o = flits_of(sent);
  assign vc_o = is_upper ? VcBits'(Vcs / 2) : '0;
  assign channel_o = (Locals + 1)'(1) << (loops ? Locals : Locals > 1 ? 32'(port) : 0);
  assign ok_o = written_flits != '0 && 32'(written_flits) * (FlitBits / 8) <= 32'(bytes_i) &&
      (stays || 32'(port) < Links);

  for (genvar flit = 0; flit < FLITS; flit++) begin : g_flit
    assign header_o[flit*FlitBits+:FlitBits] = FlitBits'(sent[flit*UsedBits+:UsedBits]);
  end
endmodule
