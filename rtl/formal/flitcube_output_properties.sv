// One output, its receiver, and the buffers that want it.
module flitcube_output_properties #(
    parameter int BUFFERS = 4,
    parameter int FLIT_BITS = 8,
    parameter int WORD_BITS = 9,
    parameter int BUFFER_FLITS = 2,
    parameter int STAGES = 1,
    parameter int VCS = 1,
    parameter int OUTPUT = 0,

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    // For each buffer.
    input logic [          BUFFERS-1:0] ready_i,
    input logic [BUFFERS*CountBits-1:0] needs_i,
    input logic [          BUFFERS-1:0] holding_i,
    input logic [        BUFFERS*8-1:0] outputs_i,
    input logic [      BUFFERS*VCS-1:0] classes_i,
    input logic [          BUFFERS-1:0] spent_i,
    input logic [BUFFERS*WORD_BITS-1:0] words_i,
    input logic [          BUFFERS-1:0] grants_i,
    input logic [   BUFFERS*VcBits-1:0] vcs_i,

    input logic [          VCS-1:0] held_i,
    input logic [VCS*CountBits-1:0] credits_i,
    input logic                     valid_i,
    input logic [       VcBits-1:0] vc_i,
    input logic [    WORD_BITS-1:0] word_i,
    input logic [          VCS-1:0] credit_i
);
  localparam int WireBits = 1 + VcBits + WORD_BITS;

  // The buffer whose packet holds each virtual channel, one bit a buffer.
  logic [VCS*BUFFERS-1:0] owners_q;
  logic [BUFFERS-1:0] wants, granted, has_credit;
  logic [VCS-1:0] winner_class;
  logic [VcBits-1:0] winner_vc;
  logic [WORD_BITS-1:0] winner_word;
  logic sends, winner_is_head, alone;

  always_comb begin
    {sends, winner_is_head, winner_class, winner_vc, winner_word} = '0;
    has_credit = '0;
    for (int b = 0; b < BUFFERS; b++) begin
      wants[b]   = (ready_i[b] || holding_i[b]) && outputs_i[b*8+:8] == 8'(OUTPUT);
      granted[b] = grants_i[b] && outputs_i[b*8+:8] == 8'(OUTPUT);
      if (granted[b]) begin
        sends = !spent_i[b];
        winner_is_head = !holding_i[b];
        winner_class = classes_i[b*VCS+:VCS];
        winner_vc = vcs_i[b*VcBits+:VcBits];
        winner_word = words_i[b*WORD_BITS+:WORD_BITS];
      end
      for (int vc = 0; vc < VCS; vc++) begin
        if (holding_i[b] ? owners_q[vc*BUFFERS+b] : classes_i[b*VCS+vc]) begin
          if (credits_i[vc*CountBits+:CountBits] >= needs_i[b*CountBits+:CountBits]) begin
            has_credit[b] = 1'b1;
          end
        end
      end
    end
  end

  assign alone = (wants & wants - 1'b1) == '0 && |(wants & ready_i & has_credit);

  // What the wires must show in each of the next cycles.
  logic [STAGES*WireBits-1:0] due_q;
  logic [VcBits-1:0] due_vc;
  logic [WORD_BITS-1:0] due_word;
  logic due;

  assign {due, due_vc, due_word} = due_q[(STAGES-1)*WireBits+:WireBits];
  always_ff @(posedge clk_i) begin
    due_q <= rst_ni ? (STAGES * WireBits)'({due_q, sends, winner_vc, winner_word}) : '0;
  end

  logic [VCS-1:0] legal_credit, conserved, exclusive;

  for (genvar vc = 0; vc < VCS; vc++) begin : g_vc
    logic [BUFFERS-1:0] owner, claims;
    logic used;
    // Flits that the receiver has not answered with a credit, and flits still inside the router.
    logic [CountBits+2:0] received_q, leaving;

    assign owner = owners_q[vc*BUFFERS+:BUFFERS];
    assign used = |granted && winner_vc == VcBits'(vc);

    always_comb begin
      leaving = '0;
      for (int stage = 0; stage < STAGES; stage++) begin
        if (due_q[stage*WireBits+WORD_BITS+:1+VcBits] == {1'b1, VcBits'(vc)}) begin
          leaving = leaving + 1'b1;
        end
      end
      for (int b = 0; b < BUFFERS; b++) begin
        claims[b] = holding_i[b] && wants[b] && vcs_i[b*VcBits+:VcBits] == VcBits'(vc);
      end
    end

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        owners_q[vc*BUFFERS+:BUFFERS] <= '0;
        received_q <= '0;
      end else begin
        if (used) owners_q[vc*BUFFERS+:BUFFERS] <= winner_word[FLIT_BITS] ? '0 : granted;
        received_q <= received_q + (CountBits + 3)'(valid_i && vc_i == VcBits'(vc)) -
            (CountBits + 3)'(credit_i[vc]);
      end
    end

    assign legal_credit[vc] = !credit_i[vc] || received_q != 0;
    assign conserved[vc] =
        32'(credits_i[vc*CountBits+:CountBits]) + 32'(leaving) + 32'(received_q) == BUFFER_FLITS;
    assign exclusive[vc] = owner == claims && (owner & owner - 1'b1) == '0 &&
        held_i[vc] == |owner && (!used || owner == (winner_is_head ? '0 : granted));
  end

  always_comb begin
    if (rst_ni) begin
      assume (&legal_credit);

      output_credits_conserved : assert (&conserved);
      one_packet_at_a_time : assert (&exclusive && (granted & granted - 1'b1) == '0);
      keeps_to_its_class : assert (!winner_is_head || winner_class[winner_vc]);
      unchanged_by_the_named_port :
      assert (valid_i == due && (!due || vc_i == due_vc && word_i == due_word));
      advances_without_delay : assert (!alone || granted == wants);

      runs_out_of_credits : cover (credits_i[CountBits-1:0] == 0);
      carries_a_body_flit : cover (|granted && !winner_is_head);
      sends_a_tail : cover (valid_i && word_i[FLIT_BITS]);
      advances_beside_another_packet : cover (alone && (grants_i & ~wants) != '0);
    end
  end
endmodule
