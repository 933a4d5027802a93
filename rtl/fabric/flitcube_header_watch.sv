// Stands on a router's input that cannot eject, and notices a header that ends there all the same.
// The router sends such a packet on by some link.
module flitcube_header_watch #(
    parameter int LINKS = 4,
    parameter int FORWARD_BITS = 39,
    parameter int VCS = 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    // As flitcube_link bundles it.
    input  logic [FORWARD_BITS-1:0] forward_i,
    output logic                    astray_o
);
  localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1;
  localparam int CodeBits = $clog2(LINKS + 2);

  logic [VCS-1:0] open_q;
  logic [VcBits-1:0] vc;
  logic [CodeBits-1:0] port;
  logic valid, tail, unused_flit;

  assign {valid, vc, tail} = forward_i[FORWARD_BITS-1-:2+VcBits];
  assign port = forward_i[CodeBits-1:0] - 1'b1;
  assign unused_flit = ^forward_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) open_q <= '0;
    else if (valid) open_q[vc] <= !tail;
    astray_o <= rst_ni && valid && !open_q[vc] && port >= CodeBits'(LINKS);
  end
endmodule
