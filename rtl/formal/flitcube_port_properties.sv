`include "flitcube_watch.svh"

// What any correct router does, whatever its latency, its arbiters and its insides.
//
// A lane is one virtual channel of one input or output. The prover picks an input lane, and a flit
// on it to watch. Tags tell that flit, the next one and the earlier ones of its lane from all
// others. Since it may pick any flit, what holds of the watched one holds of each.
module flitcube_port_properties #(
    parameter int QUIET_CYCLES = 12,
    parameter int MAX_WAIT = 0,  // 0 for no bound

    `include "flitcube_settings.svh"
    localparam bit OneFlitPackets = NeedsRoom && BUFFER_FLITS == 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [$clog2(Lanes)-1:0] free_lane_i,
    input  logic                     free_watch_i,
    output logic [   Channels*2-1:0] tags,

    // The router's ports.
    input logic [Channels-1:0] tail_i, valid_o, tail_o,
    input logic [Channels*VcBits-1:0] vc_i,
    input logic [Channels*FlitBits-1:0] data_i, data_o,
    input logic [Channels*CountBits-1:0] length_i, length_o,
    input logic [Channels*2-1:0] tag_o,
    input logic [Lanes-1:0] credit_i, credit_o,

    // What the senders know.
    input logic [Channels-1:0] head,
    input logic [Lanes-1:0] arrives, owes,
    // What the receivers know.
    input logic [Lanes-1:0] leaves, any_credit, all_credits, held
);
  localparam int FieldBits = $clog2(LINKS + 2) + (VCS > 1 ? 2 : 0);
  localparam int WordBits = CountBits + 1 + FlitBits;
  localparam int EarlierBits = CountBits + 3;
  localparam int QuietBits = $clog2(QUIET_CYCLES + 1);

  // Arrivals.

  // A counterexample is told in terms of what is kept.
  (* keep *) logic [$clog2(Lanes)-1:0] lane_q;
  (* keep *) logic [1:0] watched_q;
  logic [1:0] next_q, tag;
  logic [Channels-1:0] spent;
  logic [Channels*Channels-1:0] named_outputs;
  logic [Channels*AllVcs-1:0] named_classes;
  logic [Lanes-1:0] lane, after_spent_q;

  assign lane = Lanes'(1) << lane_q;
  assign tag = watched_q == `AWAITED ? (free_watch_i ? `WATCHED : `EARLIER) :
      next_q == `AWAITED ? `NEXT : `OTHER;

  for (genvar c = 0; c < Channels; c++) begin : g_input
    flitcube_header_rules #(.INPUT(c)) u_rules (
        .vc_i    (vc_i[c*VcBits+:VcBits]),
        .head_i  (head[c]),
        .tail_i  (tail_i[c]),
        .data_i  (data_i[c*FlitBits+:FlitBits]),
        .output_o(named_outputs[c*Channels+:Channels]),
        .class_o (named_classes[c*AllVcs+:AllVcs]),
        .spent_o (spent[c])
    );
    assign tags[c*2+:2] = |(arrives[c*AllVcs+:AllVcs] & lane[c*AllVcs+:AllVcs]) ? tag : `OTHER;
  end

  // A spent header takes an output unseen, and nothing shows until the next flit follows it.
  always_ff @(posedge clk_i) begin
    for (int b = 0; b < Lanes; b++) begin
      after_spent_q[b] <= rst_ni && (arrives[b] ? spent[b/AllVcs] : after_spent_q[b]);
    end
  end

  // The flit that arrives on the watched lane.
  logic comes, is_head, is_tail, is_spent;
  logic [FlitBits-1:0] data;
  logic [CountBits-1:0] length;
  logic [Channels-1:0] named_output;
  logic [AllVcs-1:0] named_class;

  assign comes = |(arrives & lane);

  always_comb begin
    {is_head, is_tail, is_spent, data, length, named_output, named_class} = '0;
    for (int c = 0; c < Channels; c++) begin
      if (|lane[c*AllVcs+:AllVcs]) begin
        {is_head, is_tail, is_spent} = {head[c], tail_i[c], spent[c]};
        data = data_i[c*FlitBits+:FlitBits];
        length = length_i[c*CountBits+:CountBits];
        named_output = named_outputs[c*Channels+:Channels];
        named_class = named_classes[c*AllVcs+:AllVcs];
      end
    end
  end

  // What the watched flit must look like, and where it may leave.
  logic [WordBits-1:0] word_q, due_word;
  (* keep *) logic [Channels-1:0] output_q;
  logic [AllVcs-1:0] class_q;
  // It is a head; it is the first of its packet to leave; its packet's tail has arrived.
  logic head_q, first_q, whole_q, tail;

  assign tail = word_q[FlitBits];
  assign due_word = {
    word_q[WordBits-1:FlitBits], word_q[FlitBits-1:0] >> (head_q ? FieldBits : 0)
  };

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      lane_q <= free_lane_i;
      {word_q, output_q, class_q, head_q, first_q, whole_q} <= '0;
    end else if (comes) begin
      if (watched_q == `AWAITED && is_head) begin
        output_q <= named_output;
        class_q  <= named_class;
      end
      if (tag == `WATCHED) begin
        word_q  <= {length, is_tail, data};
        head_q  <= is_head;
        first_q <= is_head || |(after_spent_q & lane);
      end
      if (tag != `EARLIER && is_tail) whole_q <= 1'b1;
    end
  end

  // Departures, each by output lane.

  logic [Lanes-1:0] watched_leaves, next_leaves, earlier_leaves, changed, of_output, of_class;
  logic [Lanes-1:0] watched_left_q, next_left_q;
  logic [Channels-1:0] on_no_lane;
  logic [EarlierBits-1:0] earlier_q, earlier_leaving;

  always_comb begin
    earlier_leaving = '0;
    for (int b = 0; b < Lanes; b++) begin
      watched_leaves[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `WATCHED;
      next_leaves[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `NEXT;
      earlier_leaves[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `EARLIER;
      earlier_leaving = earlier_leaving + EarlierBits'(earlier_leaves[b]);
      changed[b] = due_word != {
        length_o[b/AllVcs*CountBits+:CountBits], tail_o[b/AllVcs], data_o[b/AllVcs*FlitBits+:FlitBits]
      };
      of_output[b] = output_q[b/AllVcs];
      of_class[b] = class_q[b%AllVcs];
    end
    for (int c = 0; c < Channels; c++) on_no_lane[c] = valid_o[c] && leaves[c*AllVcs+:AllVcs] == '0;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {watched_q, next_q} <= {`AWAITED, `AWAITED};
      {watched_left_q, next_left_q, earlier_q} <= '0;
    end else begin
      if (comes && tag == `WATCHED) watched_q <= is_spent ? `GONE : `INSIDE;
      if (comes && tag == `NEXT) next_q <= is_spent ? `GONE : `INSIDE;
      if (|watched_leaves) watched_q <= `GONE;
      if (|next_leaves) next_q <= `GONE;
      watched_left_q <= watched_left_q | watched_leaves;
      next_left_q <= next_left_q | next_leaves;
      earlier_q <= earlier_q - earlier_leaving +
          EarlierBits'(comes && tag == `EARLIER && !is_spent);
    end
  end

  // The lane that the watched flit's packet holds, while the next flit has yet to follow.
  logic [Lanes-1:0] reserved;
  assign reserved = !tail && next_q != `GONE ? watched_left_q : '0;

  // A packet may pass another, but not on its lane.
  logic overtaken;
  assign overtaken = tail ? |(watched_leaves & next_left_q) : |{next_left_q, next_leaves};

  // Progress. Once nothing has crossed its ports for QUIET_CYCLES, a router has done all it will.

  logic [QuietBits-1:0] quiet_q;
  logic settled, head_is_first, head_can_go, body_can_go, body_has_all_credits, lane_is_empty;

  assign settled = quiet_q == QuietBits'(QUIET_CYCLES);
  always_ff @(posedge clk_i) begin
    if (!rst_ni || |{arrives, credit_o, valid_o, credit_i}) quiet_q <= '0;
    else if (!settled) quiet_q <= quiet_q + 1'b1;
  end

  assign head_is_first =
      watched_q == `INSIDE && first_q && earlier_q == '0 && (whole_q || !NeedsTail);
  // A router may insist on any one lane of the class, and on an empty buffer behind it.
  assign head_can_go = head_is_first && (after_spent_q & ~lane) == '0 &&
      (of_output & of_class & (held | ~all_credits)) == '0;
  assign body_can_go = next_q == `INSIDE && earlier_q == '0 && |(reserved & any_credit);
  assign body_has_all_credits = |(reserved & all_credits);
  assign lane_is_empty = |watched_left_q && next_q == `AWAITED && earlier_q == '0;

  if (MAX_WAIT > 0) begin : g_waits
    logic [Lanes-1:0] spent_arrives, as_long;

    always_comb begin
      for (int b = 0; b < Lanes; b++) begin
        spent_arrives[b] = arrives[b] && spent[b/AllVcs];
        as_long[b] = length_o[b/AllVcs*CountBits+:CountBits] >= word_q[WordBits-1-:CountBits];
      end
    end

    flitcube_wait_properties #(.MAX_WAIT(MAX_WAIT)) u_waits (
        .clk_i,
        .rst_ni,
        .spent_arrives_i(spent_arrives),
        .after_spent_i(after_spent_q),
        .owes_i(owes),
        .head_can_go_i(head_can_go),
        .body_can_go_i(body_can_go),
        .watched_leaves_i(|watched_leaves),
        .next_leaves_i(|next_leaves),
        .head_is_first_i(head_is_first && head_q),
        .class_i(class_q),
        .rival_begins_i(|(leaves & of_output & of_class & ~held & as_long))
    );
  end

  always_comb begin
    if (rst_ni) begin
      no_credit_invented : assert ((credit_o & ~owes) == '0);
      no_flit_without_a_credit : assert ((leaves & ~any_credit) == '0 && on_no_lane == '0);

      no_flit_invented :
      assert (watched_leaves == '0 || watched_q == `INSIDE || |watched_left_q);
      no_flit_doubled :
      assert (watched_leaves == '0 || watched_left_q == '0 &&
              (watched_leaves & watched_leaves - 1'b1) == '0);
      no_flit_changed : assert (watched_q != `INSIDE || (watched_leaves & changed) == '0);
      no_flit_misrouted : assert (watched_q != `INSIDE || (watched_leaves & ~of_output) == '0);
      no_flit_out_of_class : assert (watched_q != `INSIDE || (watched_leaves & ~of_class) == '0);
      no_flit_reordered :
      assert ((earlier_leaves & watched_left_q) == '0 && (watched_leaves == '0 || !overtaken));
      no_packets_mixed : assert (reserved == '0 || (leaves & reserved) == next_leaves);

      no_port_stops : assert (!settled || !head_can_go && !(body_can_go && body_has_all_credits));
      no_credit_leaked : assert (!settled || !body_can_go || body_has_all_credits);
      no_credit_lost : assert (!settled || !lane_is_empty || (owes & lane) == '0);

      delivers_a_head : cover (|watched_leaves && first_q && head_can_go);
      if (!OneFlitPackets) begin
        delivers_a_body_flit : cover (|(next_leaves & reserved) && body_can_go);
        drops_a_header : cover (watched_q == `GONE && watched_left_q == '0 && |next_leaves);
      end
      spends_its_last_credit : cover (!(&any_credit));
      settles_with_a_flit_inside : cover (settled && watched_q == `INSIDE);
      settles_empty : cover (settled && lane_is_empty);
    end
  end
endmodule
