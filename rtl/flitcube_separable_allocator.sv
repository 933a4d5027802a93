// Matches requesters with resources in one round. Each of one side, the proposers, chooses one of
// the requests that concern it, and each of the other side accepts one of its proposals. An arbiter
// moves on only if its choice led to a match, which soon makes the proposers choose differently.
//
// Output-first, the resources propose, and that is iSLIP. Input-first, the requesters do, and every
// arbiter puts requests that speculate last.
module flitcube_separable_allocator #(
    parameter int REQUESTERS = 4,
    parameter int RESOURCES = 4,
    parameter bit INPUT_FIRST = 1'b0,
    parameter logic [8*20-1:0] ARBITER = "round-robin"
) (
    input logic clk_i,
    input logic rst_ni,

    // A row for each requester: its requests, and those of them that do not speculate.
    input  logic [REQUESTERS*RESOURCES-1:0] requests_i,
    input  logic [REQUESTERS*RESOURCES-1:0] sure_i,
    output logic [REQUESTERS*RESOURCES-1:0] grants_o,
    output logic [           RESOURCES-1:0] taken_o
);
  localparam int Proposers = INPUT_FIRST ? REQUESTERS : RESOURCES;
  localparam int Accepters = INPUT_FIRST ? RESOURCES : REQUESTERS;
  // How far apart two proposers, and two accepters, are in the matrices of the ports.
  localparam int ProposerStep = INPUT_FIRST ? RESOURCES : 1;
  localparam int AccepterStep = INPUT_FIRST ? 1 : RESOURCES;

  // A row for each proposer, and one for each accepter.
  logic [Proposers*Accepters-1:0] proposals;
  logic [Accepters*Proposers-1:0] accepted;
  logic [Proposers-1:0] is_sure, is_matched;

  for (genvar p = 0; p < Proposers; p++) begin : g_proposer
    logic [Accepters-1:0] requests, sure;

    always_comb begin
      for (int a = 0; a < Accepters; a++) begin
        requests[a] = requests_i[p*ProposerStep+a*AccepterStep];
        sure[a] = sure_i[p*ProposerStep+a*AccepterStep];
      end
    end

    assign is_sure[p] = INPUT_FIRST && |sure;

    flitcube_arbiter #(
        .REQUESTERS(Accepters),
        .ARBITER(ARBITER)
    ) u_propose (
        .clk_i,
        .rst_ni,
        .request_i(is_sure[p] ? sure : requests),
        .grant_o  (proposals[p*Accepters+:Accepters]),
        .advance_i(is_matched[p])
    );
  end

  for (genvar a = 0; a < Accepters; a++) begin : g_accepter
    logic [Proposers-1:0] proposed, sure;

    always_comb begin
      for (int p = 0; p < Proposers; p++) proposed[p] = proposals[p*Accepters+a];
    end

    assign sure = proposed & is_sure;

    flitcube_arbiter #(
        .REQUESTERS(Proposers),
        .ARBITER(ARBITER)
    ) u_accept (
        .clk_i,
        .rst_ni,
        .request_i(|sure ? sure : proposed),
        .grant_o  (accepted[a*Proposers+:Proposers]),
        .advance_i(|proposed)
    );
  end

  always_comb begin
    is_matched = '0;
    for (int a = 0; a < Accepters; a++) is_matched = is_matched | accepted[a*Proposers+:Proposers];
  end

  if (INPUT_FIRST) begin : g_by_resource
    for (genvar i = 0; i < REQUESTERS; i++) begin : g_requester
      assign grants_o[i*RESOURCES+:RESOURCES] =
          proposals[i*RESOURCES+:RESOURCES] & {RESOURCES{is_matched[i]}};
    end
    for (genvar r = 0; r < RESOURCES; r++) begin : g_resource
      assign taken_o[r] = |accepted[r*REQUESTERS+:REQUESTERS];
    end
  end else begin : g_by_requester
    assign {grants_o, taken_o} = {accepted, is_matched};
  end
endmodule
