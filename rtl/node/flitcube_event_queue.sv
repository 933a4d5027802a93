// Keeps the order of events: by their cycle, and within one by their source. A source keeps what
// its own events say, so one entry here is a bit for each source that had one in that cycle.
//
// An event that is posted in cycle t raises the interrupt in t + 2.
module flitcube_event_queue #(
    parameter int SOURCES = 4,
    // The most events that one source has at a time.
    parameter int DEPTH   = 64,

    localparam int CountBits = $clog2(DEPTH + 1)
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [SOURCES-1:0] post_i,
    // The source of the oldest event; none, if that is the timer's or there is no event.
    output logic [SOURCES-1:0] oldest_o,
    input  logic               take_i,
    output logic               irq_o,

    // The timer's event comes after all others of its cycle, and can be withdrawn.
    input  logic        set_timer_i,
    input  logic        starts_timer_i,
    input  logic [63:0] delay_i,
    output logic        is_timer_o
);
  logic [SOURCES-1:0] waiting, entry, left, taken_q, unused_above;
  logic [CountBits-1:0] count, ahead_of_timer_q;
  logic [63:0] timer_left_q;
  logic pushes, pops, rings, timer_runs_q, has_rung_q;

  assign pushes = waiting != '0 && count != CountBits'(DEPTH);

  for (genvar source = 0; source < SOURCES; source++) begin : g_source
    logic [CountBits-1:0] posted_q;

    assign waiting[source] = posted_q != '0;

    always_ff @(posedge clk_i) begin
      posted_q <= !rst_ni ? '0 :
          posted_q + CountBits'(post_i[source]) - CountBits'(pushes && waiting[source]);
    end
  end

  flitcube_input_buffer #(
      .WIDTH(SOURCES),
      .DEPTH(DEPTH)
  ) u_entries (
      .clk_i,
      .rst_ni,
      .push_i (pushes),
      .word_i (waiting),
      .pop_i  (pops),
      .front_o(entry),
      .count_o(count)
  );

  assign left = count != '0 && !is_timer_o ? entry & ~taken_q : '0;

  flitcube_lowest #(SOURCES) u_lowest (
      .bits_i  (left),
      .lowest_o(oldest_o),
      .above_o (unused_above)
  );

  assign pops = take_i && left != '0 && left == oldest_o;
  assign rings = timer_runs_q && timer_left_q == '0;
  assign is_timer_o = has_rung_q && ahead_of_timer_q == '0;
  assign irq_o = has_rung_q || count != '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || pops) taken_q <= '0;
    else if (take_i) taken_q <= taken_q | oldest_o;

    if (set_timer_i) timer_left_q <= delay_i;
    else if (timer_runs_q) timer_left_q <= timer_left_q - 1'b1;
    timer_runs_q <= rst_ni && (set_timer_i ? starts_timer_i : timer_runs_q && !rings);
    has_rung_q <= rst_ni && !set_timer_i && (rings || has_rung_q && !(take_i && is_timer_o));

    if (rings) ahead_of_timer_q <= count + CountBits'(pushes) - CountBits'(pops);
    else if (has_rung_q && pops) ahead_of_timer_q <= ahead_of_timer_q - 1'b1;
  end
endmodule
