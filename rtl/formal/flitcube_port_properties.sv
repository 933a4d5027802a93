`include "flitcube_watch.svh"

// What any correct router does, whatever its latency, its arbiters and its insides.
//
// The prover picks an input lane, and a flit on it to watch. Tags tell that flit, the next one and
// the earlier ones of its lane from all others. Since it may pick any flit, what holds of the
// watched one holds of each. A multicast's copy is held to the same rules as its packet.
//
// Left to lockstep: what `ack`, `blocked` and `starved` say; that a head waits for room or for its
// tail; which link an adaptive head prefers; and that a higher virtual network goes first. A
// virtual channel that is never used passes too, as long as each class has another.
module flitcube_port_properties #(
    parameter int QUIET_CYCLES = 12,
    parameter int MAX_WAIT = 0,  // 0 for no bound

    `include "flitcube_settings.svh"
    `include "flitcube_header.svh"
    localparam bit OneFlitPackets = NeedsRoom && BUFFER_FLITS == 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [$clog2(Lanes)-1:0] free_lane_i,
    input  logic                     free_watch_i,
    output logic [   Channels*2-1:0] tags,
    // The outputs that a counterexample names for the watched flit.
    output logic [     Channels-1:0] bound_for_o,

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
    input logic [Lanes-1:0] leaves, any_credit, all_credits, held,
    input logic [Lanes*CountBits-1:0] room
);
  `include "flitcube_lanes.svh"

  localparam int WordBits = CountBits + 1 + FlitBits;
  localparam int EarlierBits = CountBits + 2 + Branches;
  localparam int QuietBits = $clog2(QUIET_CYCLES + 1);

  // Arrivals.

  // A counterexample is told in terms of what is kept.
  (* keep *) logic [$clog2(Lanes)-1:0] lane_q;
  (* keep *) logic [1:0] watched_state;
  logic [1:0] next_state, tag;
  logic [Channels-1:0] adaptive, spent, asks_for_copy, ends_header;
  logic [Channels*Lanes-1:0] named_lanes;
  logic [Lanes-1:0] lane;

  assign lane = Lanes'(1) << lane_q;
  assign tag = watched_state == `AWAITED ? (free_watch_i ? `WATCHED : `EARLIER) :
      next_state == `AWAITED ? `NEXT : `OTHER;

  for (genvar c = 0; c < Channels; c++) begin : g_input
    flitcube_header_rules #(.INPUT(c)) u_rules (
        .vc_i         (vc_i[c*VcBits+:VcBits]),
        .head_i       (head[c]),
        .tail_i       (tail_i[c]),
        .data_i       (data_i[c*FlitBits+:FlitBits]),
        .lanes_o      (named_lanes[c*Lanes+:Lanes]),
        .adaptive_o   (adaptive[c]),
        .spent_o      (spent[c]),
        .forks_o      (asks_for_copy[c]),
        .ends_header_o(ends_header[c])
    );
    assign tags[c*2+:2] = |(arrives[c*AllVcs+:AllVcs] & lane[c*AllVcs+:AllVcs]) ? tag : `OTHER;
  end

  // For each input lane. A packet that forks is copied, less the header flits that are skipped.
  // Such a flit, or a spent header, takes an output unseen: nothing shows until another follows it.
  logic [Lanes-1:0] forks, skipped, forking_q, after_skipped_q, after_spent_q, may_hide_q;

  for (genvar b = 0; b < Lanes; b++) begin : g_lane
    localparam int C = b / AllVcs;

    assign forks[b] = Copies && (head[C] ? asks_for_copy[C] : forking_q[b]);
    assign skipped[b] = forks[b] && (head[C] || after_skipped_q[b]) && !ends_header[C];

    always_ff @(posedge clk_i) begin
      if (!rst_ni) {forking_q[b], after_skipped_q[b], after_spent_q[b]} <= '0;
      else if (arrives[b]) begin
        forking_q[b] <= forks[b] && !tail_i[C];
        after_skipped_q[b] <= skipped[b];
        after_spent_q[b] <= spent[C];
      end
      may_hide_q[b] <= rst_ni && (arrives[b] && (spent[C] || skipped[b]) ||
          may_hide_q[b] && (owes[b] || after_spent_q[b] || Copies && after_skipped_q[b]));
    end
  end

  // The flit that arrives on the watched lane.
  logic comes, is_head, is_tail, is_adaptive, is_spent, is_forked, is_copied;
  logic [FlitBits-1:0] data;
  logic [CountBits-1:0] length;
  logic [Lanes-1:0] named;

  assign comes = |(arrives & lane);
  assign is_forked = |(forks & lane);
  assign is_copied = |(forks & ~skipped & lane);

  always_comb begin
    {is_head, is_tail, is_adaptive, is_spent, data, length, named} = '0;
    for (int c = 0; c < Channels; c++) begin
      if (|lane[c*AllVcs+:AllVcs]) begin
        {is_head, is_tail, is_adaptive, is_spent} = {head[c], tail_i[c], adaptive[c], spent[c]};
        data = data_i[c*FlitBits+:FlitBits];
        length = length_i[c*CountBits+:CountBits];
        named = named_lanes[c*Lanes+:Lanes];
      end
    end
  end

  // What the watched flit must look like, and where it and its copy may leave.
  logic [WordBits-1:0] word_q;
  logic [Lanes-1:0] way_q, copy_lane;
  // It is a head; an adaptive one; the first of its packet to leave; the first of the copy, if none
  // but skipped flits are before it; its packet's tail has arrived.
  logic head_q, adaptive_q, first_q, first_copied_q, whole_q, adapts, tail;

  assign tail = word_q[FlitBits];
  assign adapts = Adapts && adaptive_q;
  assign copy_lane = copy_lanes_of(lane);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      lane_q <= free_lane_i;
      {word_q, way_q, head_q, adaptive_q, first_q, first_copied_q, whole_q} <= '0;
    end else if (comes) begin
      if (watched_state == `AWAITED && is_head) way_q <= named;
      if (tag == `WATCHED) begin
        word_q <= {length, is_tail, data};
        {head_q, adaptive_q} <= {is_head, is_adaptive};
        first_q <= is_head || |(after_spent_q & lane);
        first_copied_q <= is_head || |(after_skipped_q & lane);
      end
      if (tag != `EARLIER && is_tail) whole_q <= 1'b1;
    end
  end

  // Departures, each by output lane.

  logic [Lanes-1:0] watched_shows, next_shows, earlier_shows, changed, lacks_room, of_network;
  logic [Channels-1:0] on_no_lane;
  // How many departures the earlier flits still owe.
  logic [EarlierBits-1:0] earlier_q, earlier_leaving;

  for (genvar c = 0; c < Channels; c++) begin : g_output
    localparam logic [FlitBits-1:0] OneHop = FlitBits'(1) << CodeBits + c * HopBits;

    logic [FlitBits-1:0] due_data;

    assign due_data = adapts ? word_q[FlitBits-1:0] - OneHop :
        word_q[FlitBits-1:0] >> (head_q ? FieldBits : 0);
    assign changed[c*AllVcs+:AllVcs] = {AllVcs{
      {word_q[WordBits-1:FlitBits], due_data} !=
          {length_o[c*CountBits+:CountBits], tail_o[c], data_o[c*FlitBits+:FlitBits]}
    }};
    assign on_no_lane[c] = valid_o[c] && leaves[c*AllVcs+:AllVcs] == '0;
  end

  always_comb begin
    earlier_leaving = '0;
    for (int b = 0; b < Lanes; b++) begin
      watched_shows[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `WATCHED;
      next_shows[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `NEXT;
      earlier_shows[b] = leaves[b] && tag_o[b/AllVcs*2+:2] == `EARLIER;
      earlier_leaving = earlier_leaving + EarlierBits'(earlier_shows[b]);
      lacks_room[b] = !NeedsRoom ? !all_credits[b] :
          room[b*CountBits+:CountBits] < word_q[WordBits-1-:CountBits];
      of_network[b] = |(vcs_of(lane) & AllVcs'({VCS{1'b1}}) << b % AllVcs / VCS * VCS);
    end
  end

  always_ff @(posedge clk_i) begin
    earlier_q <= !rst_ni ? '0 : earlier_q - earlier_leaving +
        (comes && tag == `EARLIER ? EarlierBits'(!is_spent) + EarlierBits'(is_copied) : '0);
  end

  // A row for each branch.
  logic [2*2-1:0] watched_states, next_states;
  logic [2*Lanes-1:0] watched_leaves, watched_left, next_leaves, next_left, ways, reserved;
  logic watched_forks, next_forks;

  flitcube_followed_flit u_watched (
      .clk_i,
      .rst_ni,
      .arrives_i(comes && tag == `WATCHED),
      .spent_i  (is_spent),
      .forks_i  (is_forked),
      .copied_i (is_copied),
      .shows_i  (watched_shows),
      .forks_o  (watched_forks),
      .states_o (watched_states),
      .leaves_o (watched_leaves),
      .left_o   (watched_left)
  );

  flitcube_followed_flit u_next (
      .clk_i,
      .rst_ni,
      .arrives_i(comes && tag == `NEXT),
      .spent_i  (is_spent),
      .forks_i  (is_forked),
      .copied_i (is_copied),
      .shows_i  (next_shows),
      .forks_o  (next_forks),
      .states_o (next_states),
      .leaves_o (next_leaves),
      .left_o   (next_left)
  );

  logic [Lanes-1:0] watched_shown, next_shown, adaptive_leaves;

  assign {watched_state, next_state} = {watched_states[1:0], next_states[1:0]};
  assign ways = {copy_lane, way_q};
  assign watched_shown = watched_left[0+:Lanes] | watched_left[Lanes+:Lanes];
  assign next_shown = next_left[0+:Lanes] | next_left[Lanes+:Lanes];
  assign adaptive_leaves = adapts && watched_state == `INSIDE ? watched_shows : '0;

  // For each branch: how the watched flit goes wrong there.
  logic [1:0] invented, doubled, altered, misrouted, out_of_class, strays, overtaken, mixed;

  for (genvar k = 0; k < 2; k++) begin : g_branch
    logic [Lanes-1:0] goes, gone, due, way, on_the_way, kept;
    logic is_inside;

    assign {goes, gone} = {watched_leaves[k*Lanes+:Lanes], watched_left[k*Lanes+:Lanes]};
    assign is_inside = watched_states[k*2+:2] == `INSIDE;
    assign due = is_inside ? goes : '0;
    assign way = ways[k*Lanes+:Lanes];
    assign on_the_way = lanes_of(channels_of(way), {AllVcs{1'b1}});
    // The lane that its packet holds, while the next flit has yet to follow.
    assign kept = !tail && next_states[k*2+:2] != `GONE ? gone : '0;
    assign reserved[k*Lanes+:Lanes] = kept;

    assign invented[k] = |goes && !is_inside && gone == '0;
    assign doubled[k] = |goes && (|gone || |(goes & goes - 1'b1));
    assign altered[k] = |(due & changed);
    assign misrouted[k] = |(due & ~on_the_way);
    assign out_of_class[k] = |(due & on_the_way & ~way);
    assign strays[k] = |(due & ~of_network);
    // A packet may pass another, but not on its lane.
    assign overtaken[k] = tail ? |(goes & next_shown) :
        |goes && |{next_left[k*Lanes+:Lanes], next_leaves[k*Lanes+:Lanes]};
    assign mixed[k] = |kept && (leaves & kept) != next_leaves[k*Lanes+:Lanes];
  end

  logic copy_is_wrong;
  assign copy_is_wrong = invented[1] || doubled[1] || altered[1] || overtaken[1] || mixed[1];
  assign bound_for_o =
      channels_of(copy_is_wrong ? copy_lane : |adaptive_leaves ? adaptive_leaves : way_q);

  // Progress. Once nothing has crossed its ports for QUIET_CYCLES, a router has done all it will.

  logic [QuietBits-1:0] quiet_q;
  logic settled;

  assign settled = quiet_q == QuietBits'(QUIET_CYCLES);
  always_ff @(posedge clk_i) begin
    if (!rst_ni || |{arrives, credit_o, valid_o, credit_i}) quiet_q <= '0;
    else if (!settled) quiet_q <= quiet_q + 1'b1;
  end

  logic [Lanes-1:0] busy, head_needs, body_needs;
  logic watched_is_inside, next_is_inside, has_left, copy_has_left, next_needs_copy;
  logic rival_may_hide, copy_lane_is_free, head_is_first, head_can_go, copy_can_go;
  logic body_can_go, body_has_all_credits, lane_is_empty;

  assign busy = held | ~all_credits;
  assign watched_is_inside = watched_state == `INSIDE || watched_states[3:2] == `INSIDE;
  assign next_is_inside = next_state == `INSIDE ||
      next_states[3:2] == `INSIDE && |next_left[0+:Lanes];
  assign {copy_has_left, has_left} = {|watched_left[Lanes+:Lanes], |watched_left[0+:Lanes]};
  // The flit behind a spent header shows it up, unless that flit waits for its other branch.
  assign rival_may_hide = |((Copies ? may_hide_q : after_spent_q) & ~lane);
  assign copy_lane_is_free = (copy_lane & busy) == '0 && !rival_may_hide;

  // A router may insist on any one lane of the class, and on an empty buffer behind it. But it must
  // take an escape that is free. A flit that forks may wait until it can go both ways.
  assign head_needs = Copies && has_left ? '0 :
      adapts && |(way_q & EscapeLanes) ? way_q & EscapeLanes : way_q;
  assign copy_can_go = !watched_forks || copy_has_left ||
      (first_copied_q ? copy_lane_is_free : |(copy_lane & all_credits));
  assign head_is_first = watched_is_inside && first_q && earlier_q == '0 && (whole_q || !NeedsTail);
  assign head_can_go = head_is_first && !rival_may_hide && (head_needs & busy) == '0 && copy_can_go;

  assign next_needs_copy = next_forks && next_left[Lanes+:Lanes] == '0;
  assign body_needs = reserved[0+:Lanes] | (next_needs_copy ? copy_lane : '0);
  assign body_can_go = next_is_inside && has_left && !tail && !watched_is_inside &&
      earlier_q == '0 && (body_needs & ~any_credit) == '0 &&
      (!next_needs_copy || copy_has_left || copy_lane_is_free);
  assign body_has_all_credits = (body_needs & ~all_credits) == '0;
  assign lane_is_empty =
      has_left && (!watched_forks || copy_has_left) && next_state == `AWAITED && earlier_q == '0;

  if (MAX_WAIT > 0) begin : g_waits
    logic [Lanes-1:0] as_long;

    always_comb begin
      for (int b = 0; b < Lanes; b++) begin
        as_long[b] = length_o[b/AllVcs*CountBits+:CountBits] >= word_q[WordBits-1-:CountBits];
      end
    end

    // No way is known to be free while a flit that may hold one unseen is inside.
    flitcube_wait_properties #(.MAX_WAIT(MAX_WAIT)) u_waits (
        .clk_i,
        .rst_ni,
        .head_can_go_i(head_can_go && (way_q & busy) == '0 && may_hide_q == '0),
        .body_can_go_i(body_can_go && (!next_forks || copy_has_left)),
        .watched_leaves_i(|watched_shows),
        .next_leaves_i(|next_shows),
        .has_one_lane_i(head_is_first && head_q && !adapts && (!watched_forks || copy_has_left) &&
                        (way_q & way_q - 1'b1) == '0),
        .rival_begins_i(|(leaves & way_q & ~held & as_long))
    );
  end

  always_comb begin
    if (rst_ni) begin
      no_credit_invented : assert ((credit_o & ~owes) == '0);
      no_flit_without_a_credit : assert ((leaves & ~any_credit) == '0 && on_no_lane == '0);

      // A spent header that leaves is invented, and so is a header flit that a copy must skip.
      no_flit_invented : assert (invented == '0);
      no_flit_doubled : assert (doubled == '0);
      // A head loses the hop that it takes: its field, or one from an adaptive header's count.
      no_flit_changed : assert (altered == '0);
      no_flit_misrouted : assert (misrouted == '0);
      no_flit_out_of_class : assert (out_of_class == '0);
      no_flit_reordered : assert ((earlier_shows & watched_shown) == '0 && overtaken == '0);
      no_packets_mixed : assert (mixed == '0);
      if (VNETS > 1) no_flit_out_of_network : assert (strays == '0);
      if (Adapts) begin
        // It escapes only by the lowest link with hops left. It takes another channel only if the
        // buffer behind is empty or, where packets must fit whole, has room for this one.
        no_escape_out_of_order : assert ((adaptive_leaves & EscapeLanes & ~way_q) == '0);
        no_adaptive_head_queued : assert ((adaptive_leaves & ~EscapeLanes & lacks_room) == '0);
      end

      // A lane's oldest flit has left, if its way is free and has all its credits. A dropped packet
      // fails here, and so does an adaptive head that never escapes.
      no_port_stops : assert (!settled || !head_can_go && !(body_can_go && body_has_all_credits));
      // A packet that is under way has used every credit that it was given.
      no_credit_leaked : assert (!settled || !body_can_go || body_has_all_credits);
      // A lane whose flits have all left has returned all their credits.
      no_credit_lost : assert (!settled || !lane_is_empty || (owes & lane) == '0);

      // If one of these could never happen, a proof might be empty.
      delivers_a_head : cover (|watched_shows && head_can_go);
      if (!OneFlitPackets) begin
        delivers_a_body_flit : cover (|(next_shows & reserved[0+:Lanes]) && body_can_go);
        drops_a_header : cover (watched_state == `GONE && !has_left && |next_leaves[0+:Lanes]);
      end
      spends_its_last_credit : cover (!(&any_credit));
      settles_with_a_flit_inside : cover (settled && watched_state == `INSIDE);
      settles_empty : cover (settled && lane_is_empty);
      if (Adapts) begin
        takes_an_adaptive_channel : cover (|(adaptive_leaves & ~EscapeLanes));
        takes_the_escape : cover (|(adaptive_leaves & EscapeLanes));
      end
      if (Adapts && LINKS > 1) begin
        passes_a_busy_link : cover (|adaptive_leaves && |(way_q & EscapeLanes) &&
            (channels_of(adaptive_leaves) & channels_of(way_q & EscapeLanes)) == '0);
      end
      if (Copies) copies_a_head : cover (head_q && has_left && copy_has_left);
      // The end mark may need a second header flit.
      if (Copies && !(NeedsRoom && BUFFER_FLITS < 3)) begin
        copies_a_body_flit : cover (|(next_shows & reserved[Lanes+:Lanes]) && body_can_go);
      end
      if (Copies && !OneFlitPackets) begin
        skips_a_header : cover (watched_forks && !copy_has_left && |next_leaves[Lanes+:Lanes]);
      end
    end
  end
endmodule
