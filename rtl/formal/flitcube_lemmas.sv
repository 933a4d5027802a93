`include "flitcube_watch.svh"

// How the registers of our own router relate to what its neighbours and the port properties
// remember. With these, induction proves the port properties for all time. They are proved along
// with them and never taken on trust, so a redesign that breaks one loses only that help.
//
// lemma_inputs.txt names the signal behind each input.
module flitcube_lemmas #(
    parameter bit BOUNDS_WAITS = 1'b0,

    `include "flitcube_settings.svh"
    localparam int SlotBits = BUFFER_FLITS > 1 ? $clog2(BUFFER_FLITS) : 1,
    localparam int WayBits = $clog2(LINKS + 1),
    localparam int HeldVcBits = VCS > 1 ? $clog2(VCS) : 1,
    localparam int WordBits = 2 + CountBits + 1 + FlitBits,
    localparam int WordStages = STAGES > 1 ? STAGES - 1 : 1,
    localparam int SumBits = CountBits + 3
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
    input logic [Lanes-1:0] watched_lane, after_spent, may_hide, watched_left, next_left,
    input logic [1:0] watched_state, next_state,
    input logic [WordBits-3:0] watched_word,
    input logic [Channels-1:0] watched_output,
    input logic [AllVcs-1:0] watched_class,
    input logic watched_head, watched_first, watched_whole,
    input logic [SumBits-1:0] earlier
);
  localparam logic [SumBits-1:0] Full = SumBits'(BUFFER_FLITS);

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
    {will_be_receiving, watched_will_have_left} = {receiving, watched_left};
    next_will_have_left = next_left;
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

  logic [Lanes-1:0] counted, repaid, in_range, has_vc, claim_fits, ready, can_go;
  logic [Lanes-1:0] lengths_in_range, framed, tags_in_order, watched_intact, watched_on_its_way;
  logic [Lanes-1:0] reservation_fits, has_spent, built_alike;
  // A row for each buffer.
  logic [Lanes*Lanes-1:0] holds;
  logic [Lanes*Channels-1:0] wanted, asked;
  logic [Lanes*CountBits-1:0] earlier_counts;
  logic [Lanes*2-1:0] has_watched, has_next;

  for (genvar b = 0; b < Lanes; b++) begin : g_buffer
    localparam int C = b / AllVcs;

    logic [SumBits-1:0] count, read, write, spent;
    logic [Channels-1:0] held_output, front_output;
    logic [VCS-1:0] held_in_network;
    logic [AllVcs-1:0] held_vc, front_class, choices;
    logic [CountBits-1:0] front_length, needs;
    logic [Lanes-1:0] usable;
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
    assign has_vc[b] = holding[b] || Claims && claimed[b];
    assign in_range[b] = !has_vc[b] || |held_output && |held_vc;
    assign claim_fits[b] = !Claims || !claimed[b] ||
        !holding[b] && ready[b] && held_output == front_output && (held_vc & ~front_class) == '0 &&
        (holds[b*Lanes+:Lanes] & will_be_receiving) == '0;
    assign choices = choices_in(front_class, b % AllVcs);
    assign has_lost = Reserves && (lost[b] || reserved[b*AllVcs+:AllVcs] != '0);
    assign reservation_fits[b] = !has_lost ||
        !holding[b] && ready[b] && held_output == front_output &&
        (reserved[b*AllVcs+:AllVcs] & ~choices) == '0 && (!lost[b] || |(held_vc & choices));
    // An empty buffer's registers may differ: they go stale without a clock, or start undefined.
    assign same_front = fronts[b*FlitBits+:FlitBits] == built_fronts[b*FlitBits+:FlitBits];
    assign same_way = {held_ways[b*WayBits+:WayBits], held_vcs[b*HeldVcBits+:HeldVcBits]} ==
        {built_ways[b*WayBits+:WayBits], built_vcs[b*HeldVcBits+:HeldVcBits]};
    assign built_alike[b] =
        (count == '0 ? !has_lost : same_front) && (same_way || !has_vc[b] && !has_lost);
    assign needs = has_vc[b] ? 1 :
        NeedsEmpty ? CountBits'(BUFFER_FLITS) : NeedsRoom ? front_length : 1;
    for (genvar o = 0; o < Lanes; o++) begin : g_output
      assign holds[b*Lanes+o] = has_vc[b] && held_output[o/AllVcs] && held_vc[o%AllVcs];
      assign usable[o] = front_output[o/AllVcs] && (has_vc[b] ? held_vc[o%AllVcs] : choices[o%AllVcs]) &&
          credits[o*CountBits+:CountBits] >= needs;
    end

    assign ready[b] = count != '0 && (holding[b] || !NeedsTail || count >= SumBits'(front_length));
    // Of a head that must first stand or be allocated, `no_port_stops` bounds the wait.
    assign can_go[b] = ready[b] && |usable && (has_vc[b] || HEAD_CYCLES == 0 && !Claims);
    assign wanted[b*Channels+:Channels] = ready[b] || holding[b] ? front_output : '0;
    assign asked[b*Channels+:Channels] = requests[b] ? output_of(ways[b*WayBits+:WayBits], C) : '0;

    flitcube_buffer_lemmas #(.INPUT(C), .VC(b % AllVcs)) u_flits (
        .slots_i(slots[b*BUFFER_FLITS*WordBits+:BUFFER_FLITS*WordBits]),
        .read_i(reads[b*SlotBits+:SlotBits]),
        .write_i(writes[b*SlotBits+:SlotBits]),
        .count_i(counts[b*CountBits+:CountBits]),
        .holding_i(holding[b]),
        .unseen_i(holding[b] && |(holds[b*Lanes+:Lanes] & ~will_be_receiving)),
        .held_output_i(held_output),
        .held_vc_i(held_vc),
        .in_a_packet_i(sending[b]),
        .after_spent_i(after_spent[b]),
        .flits_left_i(flits_left[b*CountBits+:CountBits]),
        .is_watched_i(watched_lane[b]),
        .lengths_in_range_o(lengths_in_range[b]),
        .framed_o(framed[b]),
        .tags_in_order_o(tags_in_order[b]),
        .watched_intact_o(watched_intact[b]),
        .watched_on_its_way_o(watched_on_its_way[b]),
        .has_spent_o(has_spent[b]),
        .earlier_o(earlier_counts[b*CountBits+:CountBits]),
        .has_watched_o(has_watched[b*2+:2]),
        .has_next_o(has_next[b*2+:2]),
        .front_output_o(front_output),
        .front_class_o(front_class),
        .front_length_o(front_length),
        .*
    );
  end

  // All buffers together. The `_twice` vectors mark what more than one of them has.

  logic [Lanes-1:0] taken, taken_twice, watched_holds;
  logic [Channels-1:0] wanted_once, wanted_twice, asked_once, granted_once, granted_twice, granted;
  logic [CountBits-1:0] earlier_buffered;
  logic [1:0] watched_buffered, next_buffered;
  logic granted_unasked, delayed;

  always_comb begin
    {taken, taken_twice, watched_holds, earlier_buffered, watched_buffered, next_buffered} = '0;
    {wanted_once, wanted_twice, asked_once, granted_once, granted_twice} = '0;
    {granted_unasked, delayed} = '0;
    for (int b = 0; b < Lanes; b++) begin
      granted = grants[b] ? asked[b*Channels+:Channels] : '0;
      granted_unasked |= grants[b] && granted == '0;
      granted_twice |= granted_once & granted;
      granted_once |= granted;
      asked_once |= asked[b*Channels+:Channels];
      wanted_twice |= wanted_once & wanted[b*Channels+:Channels];
      wanted_once |= wanted[b*Channels+:Channels];
      taken_twice |= taken & holds[b*Lanes+:Lanes];
      taken |= holds[b*Lanes+:Lanes];
      if (watched_lane[b]) begin
        watched_holds = holds[b*Lanes+:Lanes];
        earlier_buffered = earlier_counts[b*CountBits+:CountBits];
        {watched_buffered, next_buffered} = {has_watched[b*2+:2], has_next[b*2+:2]};
      end
    end
    for (int b = 0; b < Lanes; b++) begin
      delayed |= can_go[b] && !grants[b] && (wanted[b*Channels+:Channels] & wanted_twice) == '0 &&
          !(SharedInputs && (ready[b/AllVcs*AllVcs+:AllVcs] & ~(AllVcs'(1) << b % AllVcs)) != '0);
    end
  end

  // Whether a flit's state agrees with where it is: in its buffer, in a pipeline, or out.
  function automatic logic is_located(input logic [1:0] state, input logic [1:0] buffered,
                                      input logic [Lanes-1:0] will_have_left,
                                      input logic [Lanes-1:0] has_left);
    case (state)
      `AWAITED: is_located = buffered == '0 && will_have_left == '0;
      `INSIDE: is_located = has_left == '0 && buffered == {1'b0, will_have_left == '0};
      `GONE: is_located = will_have_left == has_left && !buffered[0] && !(buffered[1] && |has_left);
      default: is_located = 1'b0;
    endcase
  endfunction

  logic located, continues;
  assign located = is_located(watched_state, watched_buffered, watched_will_have_left, watched_left)
      && is_located(next_state, next_buffered, next_will_have_left, next_left)
      && (watched_state != `AWAITED || next_state == `AWAITED);
  assign continues = |watched_will_have_left && !watched_word[FlitBits] &&
      next_state != `GONE && next_will_have_left == '0;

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
      assert (&tags_in_order && located && earlier == SumBits'(earlier_buffered) + earlier_leaving);
      stores_flits_unchanged : assert (&watched_intact);
      remembers_the_route : assert (&watched_on_its_way);
      body_follows_its_head : assert (!continues || watched_holds == watched_will_have_left);

      builds_the_same_fronts : assert (&built_alike);
      if (Reserves) reserves_for_a_head : assert (&reservation_fits);
      if (BOUNDS_WAITS) hides_no_header : assert ((has_spent & ~may_hide) == '0);

      advances_without_delay : assert (!delayed);
    end
  end
endmodule
