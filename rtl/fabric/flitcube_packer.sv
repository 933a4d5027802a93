// Makes flits of a packet: its header, its label, its beats and a trailer. The first beat waits for
// the header and label, and the last for the trailer, and so they keep those inputs still.
module flitcube_packer #(
    parameter int FLIT_BITS = 32,
    parameter int HEADER_FLITS = 1,
    parameter int LABEL_FLITS = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                              tvalid_i,
    output logic                              tready_o,
    input  logic [             FLIT_BITS-1:0] tdata_i,
    input  logic                              tlast_i,
    input  logic [HEADER_FLITS*FLIT_BITS-1:0] header_i,
    input  logic [                      15:0] header_flits_i,
    input  logic [ LABEL_FLITS*FLIT_BITS-1:0] label_i,
    input  logic [             FLIT_BITS-1:0] trailer_i,

    // The flit is valid while `tvalid_i` is.
    input  logic                 ready_i,
    output logic [FLIT_BITS-1:0] flit_o,
    output logic                 tail_o
);
  localparam int IndexBits = $clog2(HEADER_FLITS + LABEL_FLITS + 1);

  // It stops at the first beat.
  logic [IndexBits-1:0] index_q, label_index;
  logic in_header, in_payload;

  assign in_header = 16'(index_q) < header_flits_i;
  assign label_index = index_q - IndexBits'(header_flits_i);
  assign in_payload = !in_header && label_index == IndexBits'(LABEL_FLITS);

  assign tready_o = ready_i && in_payload && (tail_o || !tlast_i);
  assign flit_o = in_header ? FLIT_BITS'(header_i >> index_q * FLIT_BITS) :
      !in_payload ? FLIT_BITS'(label_i >> label_index * FLIT_BITS) : tail_o ? trailer_i : tdata_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || tvalid_i && ready_i && tail_o) begin
      {index_q, tail_o} <= '0;
    end else if (tvalid_i && ready_i) begin
      if (in_payload) tail_o <= tlast_i;
      else index_q <= index_q + 1'b1;
    end
  end
endmodule
