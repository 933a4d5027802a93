// Grants the requester that was granted longest ago. One bit for each pair keeps their order.
module flitcube_least_recent #(
    parameter int REQUESTERS = 4
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic [REQUESTERS-1:0] request_i,
    output logic [REQUESTERS-1:0] grant_o,
    input  logic                  advance_i
);
  localparam int N = REQUESTERS;

  // Bit j of row i: j, which is below i, goes after i. Synthesis drops the rest of the square.
  logic [N*N-1:0] after_d, after_q;
  logic [N-1:0] beaten;

  function automatic logic [N-1:0] below(input int index);
    below = ~({N{1'b1}} << index);
  endfunction

  always_comb begin
    beaten = '0;
    for (int i = 0; i < N; i++) begin
      beaten[i] = |(request_i & below(i) & ~after_q[i*N+:N]);
      beaten = beaten | below(i) & after_q[i*N+:N] & {N{request_i[i]}};
    end
  end

  assign grant_o = request_i & ~beaten;

  always_comb begin
    for (int i = 0; i < N; i++) begin
      after_d[i*N+:N] = !rst_ni || grant_o[i] ? '0 : below(i) & (after_q[i*N+:N] | grant_o);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || advance_i) after_q <= after_d;
  end
endmodule
