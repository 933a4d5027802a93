// The flits of one virtual channel of one input, oldest first. Credits keep it from overflowing.
module flitcube_input_buffer #(
    parameter int WIDTH = 33,
    parameter int DEPTH = 8,
    parameter int CLOCK_GATING = 0,
    parameter int EARLY_BITS = 1,  // the lowest bits of the front, which the longest path reads

    localparam int CountBits = $clog2(DEPTH + 1)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 push_i,
    input  logic [    WIDTH-1:0] word_i,
    input  logic                 pop_i,
    output logic [    WIDTH-1:0] front_o,
    output logic [CountBits-1:0] count_o
);
  localparam int SlotBits = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam logic [SlotBits-1:0] LastSlot = SlotBits'(DEPTH - 1);

  /* verilator lint_off MULTIDRIVEN */  // gated slots have a clock each
  logic [WIDTH-1:0] slots_q[DEPTH];
  /* verilator lint_on MULTIDRIVEN */
  logic [SlotBits-1:0] write_q, read_q;
  logic [CountBits-1:0] count_q;

  assign count_o = count_q;

  // A slot with a clock of its own also needs no multiplexer to keep its word.
  if (CLOCK_GATING != 0) begin : g_gated
    logic [SlotBits-1:0] behind;
    logic [EARLY_BITS-1:0] early_q, second;

    // Choosing among the slots is slow, so the early bits have a register that follows the front.
    assign behind  = read_q == LastSlot ? '0 : read_q + 1'b1;
    assign second  = EARLY_BITS'(count_q == 1 ? word_i : slots_q[behind]);
    assign front_o = {slots_q[read_q][WIDTH-1:EARLY_BITS], early_q};

    always_ff @(posedge clk_i) begin
      if (pop_i) early_q <= second;
      else if (count_q == '0) early_q <= EARLY_BITS'(word_i);
    end

    for (genvar slot = 0; slot < DEPTH; slot++) begin : g_slot
      logic slot_clk;

      flitcube_clock_gate u_gate (
          .clk_i,
          .enable_i(push_i && write_q == SlotBits'(slot)),
          .clk_o(slot_clk)
      );

      always_ff @(posedge slot_clk) slots_q[slot] <= word_i;
    end
  end else begin : g_memory
    assign front_o = slots_q[read_q];

    always_ff @(posedge clk_i) begin
      if (push_i) slots_q[write_q] <= word_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_q <= '0;
      read_q  <= '0;
      count_q <= '0;
    end else begin
      if (push_i) write_q <= write_q == LastSlot ? '0 : write_q + 1'b1;
      if (pop_i) read_q <= read_q == LastSlot ? '0 : read_q + 1'b1;
      // The pop comes late in the cycle, so it enables the register and stays out of the adder.
      if (push_i != pop_i) count_q <= push_i ? count_q + 1'b1 : count_q - 1'b1;
    end
  end
endmodule
