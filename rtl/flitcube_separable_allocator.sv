// Matches requesters with resources in one round of iSLIP: each resource offers itself to one of
// those that ask for it, and each requester accepts one of its offers. An arbiter moves on only if
// its choice led to a match, which soon makes the resources offer to different requesters.
module flitcube_separable_allocator #(
    parameter int REQUESTERS = 4,
    parameter int RESOURCES = 4,
    parameter logic [8*20-1:0] ARBITER = "round-robin"
) (
    input logic clk_i,
    input logic rst_ni,

    // A row for each requester.
    input  logic [REQUESTERS*RESOURCES-1:0] requests_i,
    output logic [REQUESTERS*RESOURCES-1:0] grants_o,
    output logic [           RESOURCES-1:0] taken_o
);
  // A row for each resource.
  logic [RESOURCES*REQUESTERS-1:0] offers;

  for (genvar r = 0; r < RESOURCES; r++) begin : g_resource
    logic [REQUESTERS-1:0] requests;

    always_comb begin
      for (int i = 0; i < REQUESTERS; i++) requests[i] = requests_i[i*RESOURCES+r];
    end

    flitcube_arbiter #(
        .REQUESTERS(REQUESTERS),
        .ARBITER(ARBITER)
    ) u_offer (
        .clk_i,
        .rst_ni,
        .request_i(requests),
        .grant_o  (offers[r*REQUESTERS+:REQUESTERS]),
        .advance_i(taken_o[r])
    );
  end

  for (genvar i = 0; i < REQUESTERS; i++) begin : g_requester
    logic [RESOURCES-1:0] offered;

    always_comb begin
      for (int r = 0; r < RESOURCES; r++) offered[r] = offers[r*REQUESTERS+i];
    end

    flitcube_arbiter #(
        .REQUESTERS(RESOURCES),
        .ARBITER(ARBITER)
    ) u_accept (
        .clk_i,
        .rst_ni,
        .request_i(offered),
        .grant_o  (grants_o[i*RESOURCES+:RESOURCES]),
        .advance_i(|offered)
    );
  end

  always_comb begin
    taken_o = '0;
    for (int i = 0; i < REQUESTERS; i++) taken_o = taken_o | grants_o[i*RESOURCES+:RESOURCES];
  end
endmodule
