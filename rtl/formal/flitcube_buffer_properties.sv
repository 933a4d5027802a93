// One input buffer and its sender. It also reads the front flit's header afresh, so that the other
// properties do not take the route stage's word for where a flit is going.
module flitcube_buffer_properties #(
    parameter int LINKS = 2,
    parameter int FLIT_BITS = 8,
    parameter int WORD_BITS = 9,
    parameter int BUFFER_FLITS = 2,
    parameter int VCS = 1,
    parameter int EJECTION = 2,  // the output that ejects from this input
    parameter int ONLY_LINK = -1,  // the link that this input feeds, if it feeds only one

    localparam int CountBits = $clog2(BUFFER_FLITS + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    input logic                 push_i,
    input logic [WORD_BITS-1:0] word_i,
    input logic                 credit_i,
    input logic [CountBits-1:0] count_i,
    input logic [WORD_BITS-1:0] front_i,
    input logic                 grant_i,
    input logic                 holding_i,
    input logic [          7:0] way_i,
    input logic [          7:0] vc_i,

    // Between a head and its tail.
    output logic                 holding_o,
    output logic [          7:0] output_o,
    output logic [      VCS-1:0] class_o,
    output logic                 spent_o,
    output logic [WORD_BITS-1:0] word_o
);
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0);
  localparam logic [VCS-1:0] Lower = VCS'((1 << VCS / 2) - 1);

  logic [7:0] code, named_output, output_q;
  logic [1:0] vc_class;
  logic [FLIT_BITS-1:0] shifted;
  logic tail;

  assign code = 8'(front_i[CodeBits-1:0]);
  assign vc_class = VCS > 1 ? front_i[CodeBits+:2] : 2'd0;
  assign shifted = front_i[FLIT_BITS-1:0] >> FieldBits;
  assign tail = front_i[FLIT_BITS];
  assign named_output = ONLY_LINK >= 0 ? 8'(ONLY_LINK) :
      code >= 1 && code <= 8'(LINKS) ? code - 1 : 8'(EJECTION);

  assign output_o = holding_o ? output_q : named_output;
  assign class_o = vc_class == 0 ? '1 : vc_class == 1 ? Lower : vc_class == 2 ? ~Lower : VCS'(1);
  assign spent_o = !holding_o && output_o < 8'(LINKS) && !tail && shifted[FieldBits-1:0] == 0;
  assign word_o = holding_o ? front_i : {front_i[WORD_BITS-1:FLIT_BITS], shifted};

  // The flits that came in and have not left, oldest in the lowest bits.
  logic [BUFFER_FLITS*WORD_BITS-1:0] queue_d, queue_q;
  logic [CountBits:0] queued_q, kept, sender_credits_q;

  assign kept = queued_q - (CountBits + 1)'(grant_i);
  always_comb begin
    queue_d = grant_i ? queue_q >> WORD_BITS : queue_q;
    for (int slot = 0; slot < BUFFER_FLITS; slot++) begin
      if (push_i && kept == (CountBits + 1)'(slot)) queue_d[slot*WORD_BITS+:WORD_BITS] = word_i;
    end
  end

  always_ff @(posedge clk_i) begin
    queue_q  <= queue_d;
    output_q <= output_o;
    if (!rst_ni) begin
      holding_o <= 1'b0;
      queued_q <= '0;
      sender_credits_q <= (CountBits + 1)'(BUFFER_FLITS);
    end else begin
      if (grant_i) holding_o <= !tail;
      queued_q <= kept + (CountBits + 1)'(push_i);
      sender_credits_q <= sender_credits_q + (CountBits + 1)'(credit_i) - (CountBits + 1)'(push_i);
    end
  end

  always_comb begin
    if (rst_ni) begin
      assume (!push_i || sender_credits_q != 0);

      never_overflows : assert (!push_i || 32'(count_i) < BUFFER_FLITS);
      input_credits_conserved :
      assert (32'(sender_credits_q) + 32'(count_i) + 32'(credit_i) == BUFFER_FLITS);
      counts_its_flits : assert ({1'b0, count_i} == queued_q && (count_i != 0 || !grant_i));
      leaves_in_order : assert (count_i == 0 || front_i == queue_q[WORD_BITS-1:0]);
      knows_a_head : assert (holding_i == holding_o);
      keeps_its_way :
      assert (!holding_o || way_i <= 8'(LINKS) && vc_i < 8'(VCS) &&
              output_q == (way_i == 0 ? 8'(EJECTION) : way_i - 1));

      fills : cover (32'(count_i) == BUFFER_FLITS);
      returns_a_credit : cover (credit_i && sender_credits_q == 0);
      drops_a_spent_header : cover (grant_i && spent_o);
    end
  end
endmodule
