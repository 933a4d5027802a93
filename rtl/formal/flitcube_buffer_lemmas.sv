`include "flitcube_watch.svh"

// Says whether the flits in one of our input buffers agree with what their sender and the port
// properties remember of them. Each slot is judged by its neighbour, which provers find far easier
// than a queue that starts at the read pointer.
module flitcube_buffer_lemmas #(
    parameter int LANE = 0,

    `include "flitcube_settings.svh"
    `include "flitcube_header.svh"
    localparam int SlotBits = BUFFER_FLITS > 1 ? $clog2(BUFFER_FLITS) : 1,
    localparam int WordBits = 2 + CountBits + 1 + FlitBits,
    localparam int OwedBits = CountBits + Branches - 1
) (
    input logic [BUFFER_FLITS*WordBits-1:0] slots_i,
    input logic [             SlotBits-1:0] read_i,
    input logic [             SlotBits-1:0] write_i,
    input logic [            CountBits-1:0] count_i,

    // The packet that has begun to leave. It is unseen if only a spent header has.
    input logic             holding_i,
    input logic             unseen_i,
    input logic [Lanes-1:0] held_lane_i,
    // The registers of flitcube_copier.
    input logic             forks_i,
    input logic             in_header_i,
    input logic             copied_i,
    input logic             sent_i,

    // The sender.
    input logic                 in_a_packet_i,
    input logic                 after_spent_i,
    input logic                 forking_i,
    input logic                 after_skipped_i,
    input logic [CountBits-1:0] flits_left_i,

    // The port properties.
    input logic                is_watched_i,
    input logic [         1:0] watched_state,
    input logic [         1:0] next_state,
    input logic [WordBits-3:0] watched_word,
    input logic [   Lanes-1:0] watched_way,
    input logic                watched_head,
    input logic                watched_adapts,
    input logic                watched_first,
    input logic                watched_first_copied,
    input logic                watched_whole,
    input logic                watched_forks,
    input logic                next_forks,

    output logic                lengths_in_range_o,
    output logic                framed_o,
    output logic                copy_framed_o,
    output logic                tags_in_order_o,
    output logic                watched_intact_o,
    output logic                watched_on_its_way_o,
    // A flit in it will take an output unseen.
    output logic                hides_o,
    // The departures that the earlier flits in it owe.
    output logic [OwedBits-1:0] earlier_o,
    // For each branch, whether the flit is here and {is not to take it, has taken it, has yet to}.
    output logic [     2*3-1:0] has_watched_o,
    output logic [     2*3-1:0] has_next_o,

    // The front flit.
    output logic [    Lanes-1:0] front_lanes_o,
    output logic [CountBits-1:0] front_length_o,
    output logic                 front_tail_o,
    output logic                 front_adapts_o,
    output logic                 front_forks_o
);
  localparam int N = BUFFER_FLITS;

  // For each slot.
  logic [N-1:0] live, oldest, newest, tails, heads, spent, firsts, watched, next, earlier;
  logic [N-1:0] from_read, from_write, in_range, framed, in_order, intact, names_the_way;
  logic [N-1:0] adaptive, asks_for_copy, ends_header;
  logic [N*Lanes-1:0] lanes;
  logic [N*CountBits-1:0] lengths;

  assign from_read  = {N{1'b1}} << read_i;
  assign from_write = {N{1'b1}} << write_i;

  for (genvar i = 0; i < N; i++) begin : g_slot
    localparam int Before = (i + N - 1) % N;

    logic [1:0] tag;
    logic [CountBits-1:0] length;
    logic [FlitBits-1:0] data;
    logic follows, counts_down, fits_the_state;

    assign {tag, length, tails[i], data} = slots_i[i*WordBits+:WordBits];
    assign lengths[i*CountBits+:CountBits] = length;
    assign live[i] = count_i != '0 &&
        (read_i < write_i ? from_read[i] && !from_write[i] : from_read[i] || !from_write[i]);
    assign oldest[i] = read_i == SlotBits'(i);
    assign newest[i] = live[i] && write_i == SlotBits'((i + 1) % N);
    assign heads[i] = oldest[i] ? !holding_i : tails[Before];
    assign firsts[i] = heads[i] || (oldest[i] ? unseen_i : spent[Before]);
    assign watched[i] = live[i] && tag == `WATCHED;
    assign next[i] = live[i] && tag == `NEXT;
    assign earlier[i] = live[i] && tag == `EARLIER;

    flitcube_header_rules #(.INPUT(LANE / AllVcs)) u_rules (
        .vc_i         (VcBits'(LANE % AllVcs)),
        .head_i       (heads[i]),
        .tail_i       (tails[i]),
        .data_i       (data),
        .lanes_o      (lanes[i*Lanes+:Lanes]),
        .adaptive_o   (adaptive[i]),
        .spent_o      (spent[i]),
        .forks_o      (asks_for_copy[i]),
        .ends_header_o(ends_header[i])
    );

    assign counts_down = (oldest[i] || heads[i] ||
        length == lengths[Before*CountBits+:CountBits] - 1'b1) &&
        (!newest[i] || tails[i] || flits_left_i == length - 1'b1);
    assign in_range[i] = NeedsRoom ? length - 1'b1 < CountBits'(N) : length == '0;
    assign framed[i] = !NeedsRoom || tails[i] == (length == 1) && counts_down;

    assign follows = earlier[Before] ? earlier[i] || watched[i] :
        tag == (watched[Before] ? `NEXT : `OTHER);
    assign fits_the_state = watched_state == `AWAITED ? earlier[i] :
        next_state == `AWAITED ? watched[i] : next[i] || tag == `OTHER;
    assign in_order[i] = is_watched_i ?
        (oldest[i] || follows) && (!newest[i] || fits_the_state) : tag == `OTHER;

    assign intact[i] = watched_word == {length, tails[i], data};
    assign names_the_way[i] = lanes[i*Lanes+:Lanes] == watched_way;
  end

  // The slots whose flit one branch has taken, while the other has yet to.
  logic [N-1:0] copied, sent;
  assign {copied, sent} = {oldest & {N{copied_i}}, oldest & {N{sent_i}}};

  // Whether a slot's packet goes the watched way, forks, and has its tail here, and whether its
  // copy has yet to begin. Twice round reaches all.
  logic [N-1:0] on_the_way, forks, firsts_copied, skipped, whole;
  logic holds_the_way;

  assign holds_the_way = (held_lane_i & ~watched_way) == '0;
  always_comb begin
    {on_the_way, forks, firsts_copied, skipped, whole} = '0;
    for (int i = 0; i < 2 * N; i++) begin
      on_the_way[i%N] = heads[i%N] ? names_the_way[i%N] :
          oldest[i%N] ? holds_the_way : on_the_way[(i+N-1)%N];
    end
    for (int i = 0; i < (Copies ? 2 * N : 0); i++) begin
      forks[i%N] = heads[i%N] ? asks_for_copy[i%N] : oldest[i%N] ? forks_i : forks[(i+N-1)%N];
      firsts_copied[i%N] = heads[i%N] || (oldest[i%N] ? in_header_i : skipped[(i+N-1)%N]);
      skipped[i%N] =
          forks[i%N] && (copied[i%N] ? in_header_i : firsts_copied[i%N] && !ends_header[i%N]);
    end
    for (int i = 2 * N - 1; i >= 0; i--) begin
      whole[i%N] = tails[i%N] || !newest[i%N] && whole[(i+1)%N];
    end
  end

  logic [N-1:0] of_copy, due, copy_due;
  assign of_copy = forks & ~skipped;
  assign {due, copy_due} = {~spent & ~sent, of_copy & ~copied};

  always_comb begin
    {earlier_o, front_length_o, front_lanes_o} = '0;
    for (int i = 0; i < N; i++) begin
      earlier_o += OwedBits'(earlier[i] && due[i]) + OwedBits'(earlier[i] && copy_due[i]);
      if (oldest[i]) begin
        front_length_o = lengths[i*CountBits+:CountBits];
        front_lanes_o  = holding_i ? held_lane_i : lanes[i*Lanes+:Lanes];
      end
    end
  end

  logic empty, awaits_watched;
  assign empty = count_i == '0;
  assign awaits_watched = is_watched_i && watched_state == `AWAITED;

  assign front_tail_o = |(oldest & tails);
  assign front_adapts_o = |(oldest & adaptive);
  assign front_forks_o = empty ? holding_i && forks_i : |(oldest & forks);

  assign hides_o = |(live & (spent | skipped));
  assign has_watched_o = {
    |(watched & ~of_copy), |(watched & of_copy & copied), |(watched & copy_due),
    |(watched & spent), |(watched & sent), |(watched & due)
  };
  assign has_next_o = {
    |(next & ~of_copy), |(next & of_copy & copied), |(next & copy_due),
    |(next & spent), |(next & sent), |(next & due)
  };
  assign lengths_in_range_o = &(in_range | ~live) &&
      (!NeedsRoom || !in_a_packet_i || flits_left_i - 1'b1 < CountBits'(N));
  assign framed_o = &(framed | ~live) &&
      in_a_packet_i == (empty ? holding_i : |(newest & ~tails)) &&
      after_spent_i == (empty ? unseen_i : |(newest & spent));
  assign copy_framed_o = (copied & ~forks) == '0 &&
      (copied & (in_header_i ? ends_header : heads & ~ends_header)) == '0 &&
      forking_i == (empty ? front_forks_o : |(newest & forks & ~tails)) &&
      after_skipped_i == (empty ? front_forks_o && in_header_i : |(newest & skipped));
  assign tags_in_order_o = &(in_order | ~live) &&
      (watched & (forks ^ {N{watched_forks}}) | next & (forks ^ {N{next_forks}})) == '0;
  assign watched_intact_o = &(intact | ~watched);
  assign watched_on_its_way_o = awaits_watched ?
      !watched_whole && (!in_a_packet_i || (empty ? holds_the_way : |(newest & on_the_way))) :
      (watched & (~on_the_way | heads ^ {N{watched_head}} | adaptive ^ {N{watched_adapts}} |
                  (firsts ^ {N{watched_first}}) & ~sent | whole ^ {N{watched_whole}} |
                  (firsts_copied ^ {N{watched_first_copied}}) & forks & ~copied)) == '0;
endmodule
