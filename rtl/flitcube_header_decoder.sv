// Reads the lowest field of a head flit, and shifts it out.
module flitcube_header_decoder #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int VCS = 1,
    // The only way out of this input, or 0 if the header chooses.
    parameter int ONLY_WAY = 0,
    // No route ends at a switch. One that does takes link 0, so that every header has a way.
    parameter bit EJECTS = 1'b1,
    parameter bit MULTICAST = 1'b0,

    localparam int WayBits = $clog2(LINKS + 1)
) (
    input  logic [FLIT_BITS-1:0] data_i,
    // 0 ejects; 1 to LINKS are the links.
    output logic [  WayBits-1:0] way_o,
    output logic [          1:0] class_o,
    output logic [FLIT_BITS-1:0] shifted_o,
    // The flit holds no field for the next router.
    output logic                 exhausted_o,
    // The packet goes on by a link, and is also ejected here.
    output logic                 asks_for_copy_o,
    output logic                 holds_end_mark_o
);
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0) + (MULTICAST ? 1 : 0);

  logic [CodeBits-1:0] code;
  logic [ WayBits-1:0] named_way;

  assign code = data_i[CodeBits-1:0];
  assign named_way = code != '0 && code <= CodeBits'(LINKS) ? WayBits'(code) : WayBits'(!EJECTS);

  assign way_o = ONLY_WAY != 0 ? WayBits'(ONLY_WAY) : named_way;
  assign class_o = VCS > 1 ? data_i[CodeBits+:2] : 2'd0;
  assign shifted_o = data_i >> FieldBits;
  assign exhausted_o = shifted_o[FieldBits-1:0] == '0;

  assign asks_for_copy_o =
      MULTICAST && EJECTS && ONLY_WAY == 0 && data_i[FieldBits-1] && named_way != '0;
  always_comb begin
    holds_end_mark_o = 1'b0;
    for (int field = 0; field < (MULTICAST ? FLIT_BITS / FieldBits : 0); field++) begin
      holds_end_mark_o = holds_end_mark_o || &data_i[field*FieldBits+:CodeBits];
    end
  end
endmodule
