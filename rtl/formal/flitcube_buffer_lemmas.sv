`include "flitcube_watch.svh"

// Says whether the flits in one of our input buffers agree with what their sender and the port
// properties remember of them. Each slot is judged by its neighbour, which provers find far easier
// than a queue that starts at the read pointer.
module flitcube_buffer_lemmas #(
    parameter int INPUT = 0,
    parameter int VC = 0,

    `include "flitcube_settings.svh"
    localparam int SlotBits = BUFFER_FLITS > 1 ? $clog2(BUFFER_FLITS) : 1,
    localparam int WordBits = 2 + CountBits + 1 + FlitBits
) (
    input logic [BUFFER_FLITS*WordBits-1:0] slots_i,
    input logic [             SlotBits-1:0] read_i,
    input logic [             SlotBits-1:0] write_i,
    input logic [            CountBits-1:0] count_i,

    // The packet that has begun to leave. It is unseen if only a spent header has.
    input logic                holding_i,
    input logic                unseen_i,
    input logic [Channels-1:0] held_output_i,
    input logic [     AllVcs-1:0] held_vc_i,

    // The sender.
    input logic                 in_a_packet_i,
    input logic                 after_spent_i,
    input logic [CountBits-1:0] flits_left_i,

    // The port properties.
    input logic                is_watched_i,
    input logic [         1:0] watched_state,
    input logic [         1:0] next_state,
    input logic [WordBits-3:0] watched_word,
    input logic [Channels-1:0] watched_output,
    input logic [     AllVcs-1:0] watched_class,
    input logic                watched_head,
    input logic                watched_first,
    input logic                watched_whole,

    output logic                 lengths_in_range_o,
    output logic                 framed_o,
    output logic                 tags_in_order_o,
    output logic                 watched_intact_o,
    output logic                 watched_on_its_way_o,
    output logic                 has_spent_o,
    output logic [CountBits-1:0] earlier_o,
    // {as a spent header, as a flit to send}
    output logic [          1:0] has_watched_o,
    output logic [          1:0] has_next_o,

    // The front flit.
    output logic [ Channels-1:0] front_output_o,
    output logic [      AllVcs-1:0] front_class_o,
    output logic [CountBits-1:0] front_length_o
);
  localparam int N = BUFFER_FLITS;

  // For each slot.
  logic [N-1:0] live, oldest, newest, tails, heads, spent, firsts, watched, next, earlier;
  logic [N-1:0] from_read, from_write, in_range, framed, in_order, intact, names_the_way;
  logic [N*Channels-1:0] outputs;
  logic [N*AllVcs-1:0] classes;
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

    flitcube_header_rules #(.INPUT(INPUT)) u_rules (
        .vc_i    (VcBits'(VC)),
        .head_i  (heads[i]),
        .tail_i  (tails[i]),
        .data_i  (data),
        .output_o(outputs[i*Channels+:Channels]),
        .class_o (classes[i*AllVcs+:AllVcs]),
        .spent_o (spent[i])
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
    assign names_the_way[i] = outputs[i*Channels+:Channels] == watched_output &&
        classes[i*AllVcs+:AllVcs] == watched_class;
  end

  // Whether a slot's packet goes the watched way, and has its tail here. Twice round reaches all.
  logic [N-1:0] on_the_way, whole;
  logic holds_the_way;

  assign holds_the_way = held_output_i == watched_output && (held_vc_i & ~watched_class) == '0;
  always_comb begin
    {on_the_way, whole} = '0;
    for (int i = 0; i < 2 * N; i++) begin
      on_the_way[i%N] = heads[i%N] ? names_the_way[i%N] :
          oldest[i%N] ? holds_the_way : on_the_way[(i+N-1)%N];
    end
    for (int i = 2 * N - 1; i >= 0; i--) begin
      whole[i%N] = tails[i%N] || !newest[i%N] && whole[(i+1)%N];
    end
  end

  always_comb begin
    {earlier_o, front_length_o, front_output_o, front_class_o} = '0;
    for (int i = 0; i < N; i++) begin
      earlier_o = earlier_o + CountBits'(earlier[i] && !spent[i]);
      if (oldest[i]) begin
        front_length_o = lengths[i*CountBits+:CountBits];
        front_output_o = holding_i ? held_output_i : outputs[i*Channels+:Channels];
        front_class_o  = holding_i ? held_vc_i : classes[i*AllVcs+:AllVcs];
      end
    end
  end

  logic empty, awaits_watched;
  assign empty = count_i == '0;
  assign awaits_watched = is_watched_i && watched_state == `AWAITED;

  assign has_spent_o = unseen_i || |(live & spent);
  assign has_watched_o = {|(watched & spent), |(watched & ~spent)};
  assign has_next_o = {|(next & spent), |(next & ~spent)};
  assign lengths_in_range_o = &(in_range | ~live) &&
      (!NeedsRoom || !in_a_packet_i || flits_left_i - 1'b1 < CountBits'(N));
  assign framed_o = &(framed | ~live) &&
      in_a_packet_i == (empty ? holding_i : |(newest & ~tails)) &&
      after_spent_i == (empty ? unseen_i : |(newest & spent));
  assign tags_in_order_o = &(in_order | ~live);
  assign watched_intact_o = &(intact | ~watched);
  assign watched_on_its_way_o = awaits_watched ?
      !watched_whole && (!in_a_packet_i || (empty ? holds_the_way : |(newest & on_the_way))) :
      (watched & (~on_the_way | heads ^ {N{watched_head}} | firsts ^ {N{watched_first}} |
                  whole ^ {N{watched_whole}})) == '0;
endmodule
