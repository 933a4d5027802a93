// Puts the beats of an AXI4-Stream port on one virtual network of an injection channel, as credits
// allow. It holds a circuit's payload until that is acknowledged.
//
// Routers that buffer whole packets trust their lengths, and a wrong one would stop them. So what
// leaves has the length that its first TUSER gave: the last beat is repeated, or the rest dropped.
module flitcube_injector #(
    parameter int LINKS = 4,
    parameter int FLIT_BITS = 32,
    parameter int BUFFER_FLITS = 8,
    parameter int VCS = 1,
    parameter bit NEEDS_ROOM = 1'b0,  // a head needs a credit for each flit of its packet
    parameter bit NEEDS_EMPTY = 1'b0,  // a head needs every credit of its virtual channel
    parameter bit ACKS = 1'b0,  // payload waits until its circuit is acknowledged
    parameter bit MULTICAST = 1'b0,
    parameter bit ADAPTIVE = 1'b0,
    // Its virtual channels are FIRST_VC and the next, among those of all networks.
    parameter int FIRST_VC = 0,
    parameter int VC_BITS = 1,
    parameter int TAG_BITS = 0,  // the highest of FLIT_BITS, which no router reads

    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam int BeatBits = VC_BITS + 1 + CountBits + FLIT_BITS
) (
    input logic clk_i,
    input logic rst_ni,

    // A beat is {tid, tlast, tuser, tdata}.
    input  logic                tvalid_i,
    output logic                tready_o,
    input  logic [BeatBits-1:0] beat_i,
    // A beat was dropped or repeated in the cycle before.
    output logic                wrong_length_o,

    // A flit could leave, and may.
    output logic request_o,
    input  logic grant_i,

    output logic [BeatBits:0] forward_o,
    input  logic [ 2*VCS-1:0] back_i
);
  localparam int VcBits = VCS > 1 ? $clog2(VCS) : 1;
  localparam int CodeBits = $clog2(LINKS + 2);
  localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0) + (MULTICAST ? 1 : 0);
  localparam int Fields = (FLIT_BITS - TAG_BITS) / FieldBits;

  // For each virtual channel.
  logic [VCS-1:0] open, dropping, awaits_ack;
  logic [VCS*CountBits-1:0] credits, flits_left;

  logic [Fields-1:0] end_marks;
  logic [VC_BITS-1:0] tid, sent_vc;
  logic [VcBits-1:0] vc;
  logic [CountBits-1:0] tuser, length, sent_length, its_credits, needed;
  logic [FLIT_BITS-1:0] data;
  logic tlast, fits, drops, repeats, valid, tail, is_adaptive;

  assign {tid, tlast, tuser, data} = beat_i;
  assign vc = 32'(tid) < VCS ? VcBits'(tid) : '0;
  assign length = open[vc] ? flits_left[vc*CountBits+:CountBits] : tuser;
  assign tail = NEEDS_ROOM ? length == CountBits'(1) : tlast;
  assign fits = length - 1'b1 < CountBits'(BUFFER_FLITS);
  assign drops = NEEDS_ROOM && tvalid_i && (dropping[vc] || !fits);

  assign its_credits = credits[vc*CountBits+:CountBits];
  assign needed = NEEDS_EMPTY ? CountBits'(BUFFER_FLITS) : NEEDS_ROOM ? length : CountBits'(1);
  assign request_o = tvalid_i && !drops && its_credits != '0 &&
      (open[vc] ? !awaits_ack[vc] : its_credits >= needed);
  assign valid = request_o && grant_i;
  assign repeats = valid && tlast && !tail;
  assign tready_o = drops || valid && !repeats;
  assign sent_length = NEEDS_ROOM ? length : '0;
  assign sent_vc = VC_BITS'(FIRST_VC) + VC_BITS'(vc);
  assign forward_o = {valid, sent_vc, tail, sent_length, data};

  always_ff @(posedge clk_i) wrong_length_o <= rst_ni && (drops || repeats);

  // Such a header is one flit, and has no end mark.
  assign is_adaptive = ADAPTIVE && data[CodeBits-1:0] == '0;

  for (genvar field = 0; field < Fields; field++) begin : g_field
    assign end_marks[field] = &data[field*FieldBits+:CodeBits];
  end

  for (genvar each = 0; each < VCS; each++) begin : g_vc
    logic used, acked, ends_header, open_q, dropping_q, in_payload_q, awaits_ack_q;
    logic [CountBits-1:0] flits_left_q;

    assign used = valid && vc == VcBits'(each);
    assign acked = open_q && back_i[VCS+each];
    assign ends_header = ACKS && used && !in_payload_q && (|end_marks || is_adaptive);

    always_ff @(posedge clk_i) begin
      if (!rst_ni || used && tail) begin
        {open_q, in_payload_q, awaits_ack_q} <= '0;
      end else begin
        open_q <= open_q || used;
        // A header that goes astray is acknowledged before its end.
        in_payload_q <= in_payload_q || ends_header || acked;
        awaits_ack_q <= (awaits_ack_q || ends_header) && !acked;
      end
      if (used) flits_left_q <= length - 1'b1;

      if (!rst_ni) dropping_q <= 1'b0;
      else if (tready_o && vc == VcBits'(each)) dropping_q <= !tlast && (drops || tail);
    end

    flitcube_credit_counter #(BUFFER_FLITS) u_counter (
        .clk_i,
        .rst_ni,
        .spend_i  (used),
        .credit_i (back_i[each]),
        .credits_o(credits[each*CountBits+:CountBits])
    );

    assign {open[each], dropping[each], awaits_ack[each]} = {open_q, dropping_q, awaits_ack_q};
    assign flits_left[each*CountBits+:CountBits] = flits_left_q;
  end
endmodule
