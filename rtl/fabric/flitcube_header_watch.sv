// Stands on a router's input that cannot eject, and notices a header that ends there all the same,
// or asks for a copy. The router sends such a packet on by some link, and drops no copy.
module flitcube_header_watch #(
    parameter int LINKS = 4,
    parameter int FORWARD_BITS = 39,
    parameter int VCS = 1,  // of all virtual networks
    // Bits of a head: the one that asks for a copy, and those that count hops which it can take.
    parameter logic [63:0] COPY_BIT = '0,
    parameter logic [63:0] HOP_BITS = '0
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
  logic [63:0] head;
  logic valid, tail, has_hops, is_wrong;
  logic unused_flit;

  assign {valid, vc, tail} = forward_i[FORWARD_BITS-1-:2+VcBits];
  assign port = forward_i[CodeBits-1:0] - 1'b1;
  assign head = 64'(forward_i);
  assign has_hops = head[CodeBits-1:0] == '0 && |(head & HOP_BITS);
  assign is_wrong = !has_hops && (port >= CodeBits'(LINKS) || |(head & COPY_BIT));
  assign unused_flit = ^forward_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) open_q <= '0;
    else if (valid) open_q[vc] <= !tail;
    astray_o <= rst_ni && valid && !open_q[vc] && is_wrong;
  end
endmodule
