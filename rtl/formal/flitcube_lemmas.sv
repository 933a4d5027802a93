`include "flitcube_watch.svh"

// How the registers of our own router relate to what its neighbours and the port properties
// remember. With these, induction proves the port properties for all time. They are proved along
// with them and never taken on trust, so a redesign that breaks one loses only that help.
//
// lemma_inputs.txt names the signal behind each input.
module flitcube_lemmas #(
    parameter int MAX_WAIT = 0,

    `include "flitcube_settings.svh"
    `include "flitcube_header.svh"
    localparam int SlotBits = BUFFER_FLITS > 1 ? $clog2(BUFFER_FLITS) : 1,
    localparam int WayBits = $clog2(LINKS + 1),
    localparam int HeldVcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int WordBits = 2 + CountBits + 1 + FlitBits,
    localparam int WordStages = STAGES > 1 ? STAGES - 1 : 1,
    localparam int SumBits = CountBits + 2 + Branches,
    localparam int Copiers = AllPort ? LINKS * AllVcs : Lanes,
    localparam bit Ages = MAX_WAIT > 0 && VNETS > 1 && PRIORITY == "strict" && STARVATION_LIMIT > 0,
    localparam int AgeWires = Ages ? Channels * (AllVcs - VCS) * $clog2(STARVATION_LIMIT + 1) : 1,
    localparam int WaitBits = $clog2(MAX_WAIT + STAGES + 2)
) (
    input logic rst_ni,

    // The router's inputs.
    input logic [Lanes*BUFFER_FLITS*WordBits-1:0] slots,
    input logic [Lanes*SlotBits-1:0] reads, writes,
    input logic [Lanes*CountBits-1:0] counts,
    input logic [Lanes*WayBits-1:0] held_ways, ways,
    input logic [Lanes*HeldVcBits-1:0] held_vcs,
    input logic [Lanes-1:0] holding, claimed, lost, requests, grants, returning,
    input logic [Lanes*AllVcs-1:0] reserved,
    input logic [Copiers-1:0] copier_forks, copier_in_header, copier_copied,
    input logic [Lanes-1:0] sent, aside_requests, aside_grants,
    /* verilator lint_off UNUSEDSIGNAL */  // without a starvation limit
    input logic [AgeWires-1:0] ages,
    input logic [Lanes-1:0] blocked,
    input logic [WaitBits-1:0] waited,
    /* verilator lint_on UNUSEDSIGNAL */
    // Its outputs.
    input logic [Lanes-1:0] held,
    input logic [Lanes*CountBits-1:0] credits,
    input logic [Channels*STAGES*(1+VcBits)-1:0] control_stages,
    input logic [Channels*WordBits-1:0] crossing,
    input logic [Channels*WordStages*WordBits-1:0] word_stages,

    // The front flits of both routers, and what the built one holds.
    input logic [Lanes*FlitBits-1:0] fronts, built_fronts,
    input logic [Lanes*WayBits-1:0] built_ways,
    input logic [Lanes*HeldVcBits-1:0] built_vcs,

    // The neighbours.
    input logic [Lanes*CountBits-1:0] credits_spent, flits_left, room,
    input logic [Lanes-1:0] sending, receiving,

    // The port properties.
    input logic [Lanes-1:0] watched_lane, after_spent, forking, after_skipped, may_hide,
    input logic [Lanes-1:0] watched_shown, next_shown, watched_way,
    input logic [2*2-1:0] watched_states, next_states,
    input logic [WordBits-3:0] watched_word,
    input logic watched_head, watched_adapts, watched_first, watched_first_copied, watched_whole,
    input logic watched_forks, next_forks,
    input logic [SumBits-1:0] earlier
);
  `include "flitcube_lanes.svh"

  localparam logic [SumBits-1:0] Full = SumBits'(BUFFER_FLITS);
  localparam int OwedBits = CountBits + Branches - 1;

  logic [1:0] watched_state, next_state;
  assign {watched_state, next_state} = {watched_states[1:0], next_states[1:0]};

  // The output that a way names, as one bit of all.
  function automatic logic [Channels-1:0] output_of(input logic [WayBits-1:0] way, input int from);
    output_of = Channels'(way == '0) << (AllPort ? LINKS + from % LINKS : LINKS);
    for (int link = 0; link < LINKS; link++) output_of[link] = way == WayBits'(link + 1);
  endfunction

  // Of the n virtual channels of a class, a head that keeps its own takes number `vc` % n.
  function automatic logic [AllVcs-1:0] choices_in(input logic [AllVcs-1:0] allowed, input int vc);
    logic [VCS-1:0] lower, its_class, choices;
    lower = VCS'((1 << VCS / 2) - 1);
    its_class = VCS'(allowed >> vc - vc % VCS);
    choices = its_class;
    if (VC_CHOICE == "kept" && VCS > 1) begin
      if (&its_class) choices = VCS'(1) << vc % VCS;
      if (its_class == lower) choices = VCS'(1) << vc % VCS % (VCS / 2);
      if (its_class == ~lower) choices = VCS'(1) << VCS / 2 + vc % VCS % (VCS - VCS / 2);
    end
    choices_in = AllVcs'(choices) << vc - vc % VCS;
  endfunction

  // What the ports will have shown once the flits that were granted have left the pipelines.

  logic [Lanes-1:0] will_be_receiving, watched_will_have_left, next_will_have_left, conserved;
  logic [SumBits-1:0] earlier_leaving, leaving;
  logic [STAGES*WordBits-1:0] words;
  logic [VcBits:0] control;
  logic [1:0] tag;

  always_comb begin
    {will_be_receiving, watched_will_have_left} = {receiving, watched_shown};
    next_will_have_left = next_shown;
    earlier_leaving = '0;
    for (int o = 0; o < Lanes; o++) begin
      words = (STAGES * WordBits)'({
        word_stages[o/AllVcs*WordStages*WordBits+:WordStages*WordBits],
        crossing[o/AllVcs*WordBits+:WordBits]
      } >> (STAGES > 1 ? 0 : WordBits));
      leaving = '0;
      for (int stage = STAGES - 1; stage >= 0; stage--) begin
        tag = words[stage*WordBits+WordBits-2+:2];
        control = control_stages[(o/AllVcs*STAGES+stage)*(1+VcBits)+:1+VcBits];
        if (control == {1'b1, VcBits'(o % AllVcs)}) begin
          leaving = leaving + 1'b1;
          will_be_receiving[o] = !words[stage*WordBits+FlitBits];
          if (tag == `WATCHED) watched_will_have_left[o] = 1'b1;
          if (tag == `NEXT) next_will_have_left[o] = 1'b1;
          if (tag == `EARLIER) earlier_leaving = earlier_leaving + 1'b1;
        end
      end
      conserved[o] = SumBits'(room[o*CountBits+:CountBits]) <= Full &&
          SumBits'(room[o*CountBits+:CountBits]) ==
          SumBits'(credits[o*CountBits+:CountBits]) + leaving;
    end
  end

  // The buffers.

  logic [Lanes-1:0] counted, repaid, in_range, has_vc, claim_fits, ready, can_go, can_go_aside;
  logic [Lanes-1:0] lengths_in_range, framed, tags_in_order, watched_intact, watched_on_its_way;
  logic [Lanes-1:0] reservation_fits, hides, built_alike, copies_its_front, copy_fits, holds_copy;
  // A row for each buffer.
  logic [Lanes*Lanes-1:0] holds, copy_holds;
  /* verilator lint_off UNUSEDSIGNAL */  // without a starvation limit
  logic [Lanes*Lanes-1:0] reserves, loses;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [Lanes*Channels-1:0] wanted, asked, asked_aside;
  logic [Lanes*OwedBits-1:0] earlier_counts;
  logic [Lanes*6-1:0] has_watched, has_next;

  for (genvar b = 0; b < Lanes; b++) begin : g_buffer
    localparam int C = b / AllVcs;
    localparam bit HasCopier = Copies && b < Copiers;

    logic [SumBits-1:0] count, read, write, spent;
    logic [Channels-1:0] held_output;
    logic [VCS-1:0] held_in_network;
    logic [AllVcs-1:0] held_vc;
    logic [CountBits-1:0] front_length;
    logic [Lanes-1:0] held_lane, copy_lane, front_lanes, choices, open, has_credit;
    logic forks, in_header, copied, is_sent, copy_is_due, copy_is_first, copy_framed, copy_unseen;
    logic front_tail, front_adapts, front_forks, unseen, has_hidden;
    logic has_lost, same_front, same_way;

    assign count = SumBits'(counts[b*CountBits+:CountBits]);
    assign read = SumBits'(reads[b*SlotBits+:SlotBits]);
    assign write = SumBits'(writes[b*SlotBits+:SlotBits]);
    assign spent = SumBits'(credits_spent[b*CountBits+:CountBits]);
    assign counted[b] = read < Full && write < Full &&
        (read + count == write || read + count == write + Full);
    assign repaid[b] = spent <= Full && spent == count + SumBits'(returning[b]);

    assign held_output = output_of(held_ways[b*WayBits+:WayBits], C);
    assign held_in_network = VCS'(1) << held_vcs[b*HeldVcBits+:HeldVcBits];
    assign held_vc = AllVcs'(held_in_network) << b % AllVcs / VCS * VCS;
    assign held_lane = lanes_of(held_output, held_vc);
    assign has_vc[b] = holding[b] || Claims && claimed[b];
    assign in_range[b] = !has_vc[b] || |held_output && |held_vc;
    // A tail frees each branch as it takes it.
    assign holds[b*Lanes+:Lanes] = has_vc[b] && !(is_sent && front_tail) ? held_lane : '0;
    assign unseen = holding[b] && |(holds[b*Lanes+:Lanes] & ~will_be_receiving);

    assign {forks, in_header, copied, is_sent} = !HasCopier ? '0 :
        {copier_forks[b%Copiers], copier_in_header[b%Copiers], copier_copied[b%Copiers], sent[b]};
    assign copy_lane = HasCopier ? copy_lanes_of(Lanes'(1) << b) : '0;
    assign copy_is_due = count != '0 && front_forks && !copied;
    assign copy_is_first = copy_is_due && (!holding[b] || SharedInputs);
    assign holds_copy[b] = copied ? !front_tail : holding[b] && forks;
    assign copy_holds[b*Lanes+:Lanes] = holds_copy[b] ? copy_lane : '0;
    assign copy_unseen = |(copy_holds[b*Lanes+:Lanes] & ~will_be_receiving);
    assign copies_its_front[b] = (!copied && !is_sent || count != '0) &&
        (!is_sent || holding[b] && forks && !copied && !has_lost);
    assign copy_fits[b] = copy_framed && copy_unseen == (holds_copy[b] && in_header) &&
        !(holding[b] && forks && |(held_lane & EjectionLanes)) && !(is_sent && unseen) &&
        (!copied || ready[b]);
    assign hides[b] = has_hidden || unseen || copy_unseen;

    // The lanes that the front flit's own request may be for, and those that have room for it.
    assign choices = copy_is_first ? copy_lane : holding[b] || front_adapts ? front_lanes :
        front_lanes & lanes_of({Channels{1'b1}}, choices_in(vcs_of(front_lanes), b % AllVcs));
    for (genvar o = 0; o < Lanes; o++) begin : g_output
      logic [CountBits-1:0] needs;

      assign needs = NeedsRoom && !NeedsEmpty ? front_length :
          NeedsEmpty || front_adapts && !EscapeLanes[o] ? CountBits'(BUFFER_FLITS) : 1;
      assign open[o] = credits[o*CountBits+:CountBits] >= needs;
      assign has_credit[o] = credits[o*CountBits+:CountBits] != '0;
    end

    assign claim_fits[b] = !Claims || !claimed[b] ||
        !holding[b] && ready[b] && (held_lane & (~choices | will_be_receiving)) == '0 &&
        (!front_adapts || (held_lane & ~EscapeLanes & ~open) == '0);
    assign reserves[b*Lanes+:Lanes] =
        Reserves ? lanes_of(held_output, reserved[b*AllVcs+:AllVcs]) : '0;
    assign loses[b*Lanes+:Lanes] = Reserves && lost[b] ? held_lane : '0;
    assign has_lost = Reserves && (lost[b] || reserved[b*AllVcs+:AllVcs] != '0);
    assign reservation_fits[b] = !has_lost ||
        !holding[b] && ready[b] && !front_adapts && held_output == channels_of(choices) &&
        (reserves[b*Lanes+:Lanes] & ~choices) == '0 && (!lost[b] || |(held_lane & choices));
    // An empty buffer's registers may differ: they go stale without a clock, or start undefined.
    assign same_front = fronts[b*FlitBits+:FlitBits] == built_fronts[b*FlitBits+:FlitBits];
    assign same_way = {held_ways[b*WayBits+:WayBits], held_vcs[b*HeldVcBits+:HeldVcBits]} ==
        {built_ways[b*WayBits+:WayBits], built_vcs[b*HeldVcBits+:HeldVcBits]};
    assign built_alike[b] =
        (count == '0 ? !has_lost : same_front) && (same_way || !has_vc[b] && !has_lost);

    assign ready[b] = count != '0 && (holding[b] || !NeedsTail || count >= SumBits'(front_length));
    // Of a head that must first stand or be allocated, `no_port_stops` bounds the wait.
    assign can_go[b] = ready[b] && !is_sent && (
        holding[b] ? |(choices & has_credit) :
        has_vc[b] ? |(held_lane & has_credit) : HEAD_CYCLES == 0 && !Claims && |(choices & open));
    assign can_go_aside[b] = copy_is_due && !copy_is_first && |(copy_lane & has_credit);
    assign wanted[b*Channels+:Channels] =
        ready[b] || holding[b] ? channels_of(front_lanes | (front_forks ? copy_lane : '0)) : '0;
    assign asked[b*Channels+:Channels] = requests[b] ? output_of(ways[b*WayBits+:WayBits], C) : '0;
    assign asked_aside[b*Channels+:Channels] = aside_requests[b] ? channels_of(copy_lane) : '0;

    flitcube_buffer_lemmas #(.LANE(b)) u_flits (
        .slots_i(slots[b*BUFFER_FLITS*WordBits+:BUFFER_FLITS*WordBits]),
        .read_i(reads[b*SlotBits+:SlotBits]),
        .write_i(writes[b*SlotBits+:SlotBits]),
        .count_i(counts[b*CountBits+:CountBits]),
        .holding_i(holding[b]),
        .unseen_i(unseen),
        .held_lane_i(held_lane),
        .forks_i(forks),
        .in_header_i(in_header),
        .copied_i(copied),
        .sent_i(is_sent),
        .in_a_packet_i(sending[b]),
        .after_spent_i(after_spent[b]),
        .forking_i(forking[b]),
        .after_skipped_i(after_skipped[b]),
        .flits_left_i(flits_left[b*CountBits+:CountBits]),
        .is_watched_i(watched_lane[b]),
        .lengths_in_range_o(lengths_in_range[b]),
        .framed_o(framed[b]),
        .copy_framed_o(copy_framed),
        .tags_in_order_o(tags_in_order[b]),
        .watched_intact_o(watched_intact[b]),
        .watched_on_its_way_o(watched_on_its_way[b]),
        .hides_o(has_hidden),
        .earlier_o(earlier_counts[b*OwedBits+:OwedBits]),
        .has_watched_o(has_watched[b*6+:6]),
        .has_next_o(has_next[b*6+:6]),
        .front_lanes_o(front_lanes),
        .front_length_o(front_length),
        .front_tail_o(front_tail),
        .front_adapts_o(front_adapts),
        .front_forks_o(front_forks),
        .*
    );
  end

  // All buffers together. The `_twice` vectors mark what more than one of them has.

  logic [Lanes-1:0] taken, taken_twice, taking;
  logic [Channels-1:0] wanted_once, wanted_twice, asked_once, granted_once, granted_twice;
  logic [Channels-1:0] granted, granted_aside;
  logic [OwedBits-1:0] earlier_buffered;
  // A row for each branch.
  logic [2*Lanes-1:0] watched_holds;
  logic [2*3-1:0] watched_buffered, next_buffered;
  logic granted_unasked, delayed;

  always_comb begin
    {taken, taken_twice, watched_holds, earlier_buffered, watched_buffered, next_buffered} = '0;
    {wanted_once, wanted_twice, asked_once, granted_once, granted_twice} = '0;
    {granted_unasked, delayed} = '0;
    for (int b = 0; b < Lanes; b++) begin
      granted = grants[b] ? asked[b*Channels+:Channels] : '0;
      granted_aside = aside_grants[b] ? asked_aside[b*Channels+:Channels] : '0;
      granted_unasked |= grants[b] && granted == '0 || aside_grants[b] && granted_aside == '0;
      granted_twice |= granted_once & (granted | granted_aside);
      granted_once |= granted | granted_aside;
      asked_once |= asked[b*Channels+:Channels] | asked_aside[b*Channels+:Channels];
      wanted_twice |= wanted_once & wanted[b*Channels+:Channels];
      wanted_once |= wanted[b*Channels+:Channels];
      taking = holds[b*Lanes+:Lanes] | copy_holds[b*Lanes+:Lanes];
      taken_twice |= taken & taking;
      taken |= taking;
      if (watched_lane[b]) begin
        watched_holds = {copy_holds[b*Lanes+:Lanes], holds[b*Lanes+:Lanes] & {Lanes{holding[b]}}};
        earlier_buffered = earlier_counts[b*OwedBits+:OwedBits];
        {watched_buffered, next_buffered} = {has_watched[b*6+:6], has_next[b*6+:6]};
      end
    end
    for (int b = 0; b < Lanes; b++) begin
      delayed |= (can_go[b] && !grants[b] || can_go_aside[b] && !aside_grants[b]) &&
          (wanted[b*Channels+:Channels] & wanted_twice) == '0 &&
          !(SharedInputs && (ready[b/AllVcs*AllVcs+:AllVcs] & ~(AllVcs'(1) << b % AllVcs)) != '0);
    end
  end

  // Whether a flit's state on one branch agrees with where it is: in its buffer, in a pipeline, or
  // out. `buffered` is as flitcube_buffer_lemmas gives it.
  function automatic logic is_located(input logic [1:0] state, input logic [2:0] buffered,
                                      input logic [Lanes-1:0] will_have_left,
                                      input logic [Lanes-1:0] has_left);
    case (state)
      `AWAITED: is_located = buffered == '0 && will_have_left == '0;
      `INSIDE: is_located = has_left == '0 && !buffered[2] && buffered[0] == (will_have_left == '0);
      `GONE:
      is_located = will_have_left == has_left && !buffered[0] &&
          !(|has_left ? buffered[2] : buffered[1]);
      default: is_located = 1'b0;
    endcase
  endfunction

  logic [1:0] located, follows;

  for (genvar k = 0; k < 2; k++) begin : g_branch
    logic [Lanes-1:0] of_watched, of_next, watched_out, next_out;

    assign of_watched = (watched_forks ? EjectionLanes : '0) ^ {Lanes{k == 0}};
    assign of_next = (next_forks ? EjectionLanes : '0) ^ {Lanes{k == 0}};
    assign watched_out = watched_will_have_left & of_watched;
    assign next_out = next_will_have_left & of_next;

    assign located[k] = is_located(
        watched_states[k*2+:2], watched_buffered[k*3+:3], watched_out, watched_shown & of_watched
    ) && is_located(next_states[k*2+:2], next_buffered[k*3+:3], next_out, next_shown & of_next);
    assign follows[k] = watched_out == '0 || watched_word[FlitBits] ||
        next_states[k*2+:2] == `GONE || |next_out || watched_holds[k*Lanes+:Lanes] == watched_out;
  end

  logic ages_counted;

  if (Ages) begin : g_ages
    logic [Lanes-1:0] drained, head_lanes, reserved_lanes, awaited;
    logic times_a_head, awaits_a_copy, nothing_under_way;

    always_comb begin
      reserved_lanes = '0;
      for (int b = 0; b < Lanes; b++) reserved_lanes |= reserves[b*Lanes+:Lanes];
    end

    // A head also waits for those that have reserved its lanes, or are about to. The router does
    // not count the cycles in which it stands or is allocated.
    assign times_a_head = watched_state == `INSIDE || watched_states[3:2] == `INSIDE;
    assign awaits_a_copy = watched_forks && (watched_shown & EjectionLanes) == '0;
    assign head_lanes =
        times_a_head ? watched_way | (awaits_a_copy ? copy_lanes_of(watched_lane) : '0) : '0;
    assign nothing_under_way = (head_lanes & (held | ~drained)) == '0 &&
        watched_will_have_left == watched_shown && next_will_have_left == next_shown;
    for (genvar b = 0; b < Lanes; b++) begin : g_lane
      assign drained[b] = SumBits'(credits[b*CountBits+:CountBits]) == Full;
      assign awaited[b] = nothing_under_way && (!times_a_head || HEAD_CYCLES == 0 && !Claims) &&
          (watched_lane[b] ||
           |((reserves[b*Lanes+:Lanes] | loses[b*Lanes+:Lanes] & reserved_lanes) & head_lanes));
    end

    flitcube_age_lemmas #(
        .LIMIT(STARVATION_LIMIT),
        .WAIT_BITS(WaitBits)
    ) u_ages (
        .ages_i(ages),
        .blocked_i(blocked),
        .left_i(returning),
        .awaited_i(awaited),
        .waited_i(waited),
        .counted_o(ages_counted)
    );
  end else begin : g_no_ages
    assign ages_counted = 1'b1;
  end

  // Speculation may waste an output's turn. A shared input may leave one idle, but never all.
  logic is_served, inputs_send_once;
  assign is_served = Speculates ||
      (SharedInputs ? |granted_once == |asked_once : granted_once == asked_once);
  always_comb begin
    inputs_send_once = 1'b1;
    for (int b = 0; b < Lanes && SharedInputs; b++) begin
      for (int step = INPUT_SPEEDUP; b % AllVcs + step < AllVcs; step += INPUT_SPEEDUP) begin
        inputs_send_once &= !(grants[b] && grants[b+step]);
      end
    end
  end

  always_comb begin
    if (rst_ni) begin
      grants_each_output_once :
      assert (is_served && inputs_send_once && granted_twice == '0 && !granted_unasked);

      counts_its_flits : assert (&counted && &lengths_in_range);
      input_credits_conserved : assert (&repaid);
      output_credits_conserved : assert (&conserved);
      keeps_its_way : assert (&in_range);

      one_packet_at_a_time :
      assert (held == taken && taken_twice == '0 && (will_be_receiving & ~held) == '0);
      knows_a_head : assert (&framed && &claim_fits);
      leaves_in_order :
      assert (&tags_in_order && &located &&
              (watched_state != `AWAITED || next_state == `AWAITED) &&
              earlier == SumBits'(earlier_buffered) + earlier_leaving);
      stores_flits_unchanged : assert (&watched_intact);
      remembers_the_route : assert (&watched_on_its_way);
      body_follows_its_head : assert (&follows);

      builds_the_same_fronts : assert (&built_alike);
      if (Reserves) reserves_for_a_head : assert (&reservation_fits);
      if (MAX_WAIT > 0 || Copies) hides_no_header : assert ((hides & ~may_hide) == '0);
      if (Copies) begin
        copies_its_front_flit : assert (&copies_its_front);
        knows_a_copy : assert (&copy_fits);
      end
      if (Ages) counts_each_wait : assert (ages_counted);

      // What migration relies on: paths that share no channel never wait. A front flit with a
      // credit is granted in this cycle, unless another packet holds or wants one of its outputs,
      // or is ready at its shared input. A head needs what `open` says, and under store-and-forward
      // its whole packet. An adaptive head wants every link on which it has hops left, and a flit
      // that is copied wants both its outputs.
      advances_without_delay : assert (!delayed);
    end
  end
endmodule
