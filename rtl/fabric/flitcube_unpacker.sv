// Makes packets of what flitcube_packer sent, of whose header one flit is left. It offers a beat
// once the flit behind it is here, since only that says whether the beat is the last.
module flitcube_unpacker #(
    parameter int FLIT_BITS = 32,
    parameter int LABEL_FLITS = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                 valid_i,
    output logic                 ready_o,
    input  logic [FLIT_BITS-1:0] flit_i,
    input  logic                 tail_i,

    // With the last beat, `flit_i` is the trailer.
    output logic                             tvalid_o,
    input  logic                             tready_i,
    output logic [            FLIT_BITS-1:0] tdata_o,
    output logic [LABEL_FLITS*FLIT_BITS-1:0] label_o
);
  localparam int LabelBits = LABEL_FLITS * FLIT_BITS;
  localparam int IndexBits = $clog2(LABEL_FLITS + 3);

  // It stops after the first beat.
  logic [IndexBits-1:0] index_q;
  logic has_beat, taken;

  assign has_beat = index_q == IndexBits'(LABEL_FLITS + 2);
  assign tvalid_o = valid_i && has_beat;
  assign ready_o = !has_beat || tready_i;
  assign taken = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    // The header and then the label are shifted through the beat's register.
    if (taken) tdata_o <= flit_i;
    if (taken && !has_beat) label_o <= LabelBits'({tdata_o, label_o} >> FLIT_BITS);
    if (!rst_ni || taken && tail_i) index_q <= '0;
    else if (taken && !has_beat) index_q <= index_q + 1'b1;
  end
endmodule
