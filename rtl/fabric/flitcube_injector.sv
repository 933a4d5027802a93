// Puts the beats of two AXI4-Stream ports on one injection channel, as credits allow. A packet
// keeps its virtual channel until its last beat.
module flitcube_injector #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,
    parameter bit NEEDS_ROOM = 1'b0,  // a head needs a credit for each flit of its packet
    parameter bit NEEDS_EMPTY = 1'b0,  // a head needs every credit of its virtual channel
    parameter bit ACKS = 1'b0,  // payload waits until its circuit is acknowledged

    localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VcBits + 1 + CountBits + FLIT_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    // A beat is {tid, tlast, tuser, tdata}.
    input  logic [           1:0] tvalid_i,
    output logic [           1:0] tready_o,
    input  logic [2*BeatBits-1:0] beats_i,

    output logic [BeatBits:0] forward_o,
    input  logic [ 2*VCS-1:0] back_i
);
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0);
  localparam int Fields = FLIT_BITS / FieldBits;

  // For each virtual channel.
  logic [VCS-1:0] open, owner, awaits_ack;
  logic [VCS*CountBits-1:0] credits, flits_left;

  logic [1:0] requests;
  logic [2*VcBits-1:0] vcs;
  logic [Fields-1:0] end_marks;
  logic [VcBits-1:0] vc, unused_tid;
  logic [CountBits-1:0] tuser, length;
  logic [FLIT_BITS-1:0] data;
  logic valid, tail;

  for (genvar port = 0; port < 2; port++) begin : g_port
    logic [VcBits-1:0] tid, its_vc;
    logic [CountBits-1:0] its_credits, needed;

    assign tid = beats_i[(port+1)*BeatBits-VcBits+:VcBits];
    assign its_vc = 32'(tid) < VCS ? tid : '0;
    assign its_credits = credits[its_vc*CountBits+:CountBits];
    assign needed = NEEDS_EMPTY ? CountBits'(BUFFER_FLITS) :
        NEEDS_ROOM ? beats_i[port*BeatBits+FLIT_BITS+:CountBits] : CountBits'(1);
    assign requests[port] = tvalid_i[port] && its_credits != '0 &&
        (open[its_vc] ? owner[its_vc] == 1'(port) && !awaits_ack[its_vc] : its_credits >= needed);
    assign vcs[port*VcBits+:VcBits] = its_vc;
  end

  assign valid = |requests;

  flitcube_round_robin #(2) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(requests),
      .grant_o  (tready_o),
      .advance_i(valid)
  );

  assign {unused_tid, tail, tuser, data} = beats_i[tready_o[1]*BeatBits+:BeatBits];
  assign vc = vcs[tready_o[1]*VcBits+:VcBits];
  assign length = !NEEDS_ROOM ? '0 : open[vc] ? flits_left[vc*CountBits+:CountBits] : tuser;
  assign forward_o = {valid, vc, tail, length, data};

  for (genvar field = 0; field < Fields; field++) begin : g_field
    assign end_marks[field] = &data[field*FieldBits+:CodeBits];
  end

  for (genvar each = 0; each < VCS; each++) begin : g_vc
    logic used, ends_header, open_q, owner_q, in_payload_q, awaits_ack_q;
    logic [CountBits-1:0] flits_left_q;

    assign used = valid && vc == VcBits'(each);
    assign ends_header = ACKS && !in_payload_q && |end_marks;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        {open_q, in_payload_q, awaits_ack_q} <= '0;
      end else if (used) begin
        open_q <= !tail;
        in_payload_q <= !tail && (in_payload_q || ends_header);
        awaits_ack_q <= !tail && ends_header;
      end else if (back_i[VCS+each]) begin
        awaits_ack_q <= 1'b0;
      end
      if (used) {owner_q, flits_left_q} <= {tready_o[1], length - 1'b1};
    end

    flitcube_credit_counter #(BUFFER_FLITS) u_counter (
        .clk_i,
        .rst_ni,
        .spend_i  (used),
        .credit_i (back_i[each]),
        .credits_o(credits[each*CountBits+:CountBits])
    );

    assign {open[each], owner[each], awaits_ack[each]} = {open_q, owner_q, awaits_ack_q};
    assign flits_left[each*CountBits+:CountBits] = flits_left_q;
  end
endmodule
