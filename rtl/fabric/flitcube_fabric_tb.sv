// Runs flitcube_self_test until its ports fall silent. Prints PASS, or ends with $fatal and says
// where it failed.
module flitcube_fabric_tb #(
    parameter int SEED = 1,
    // From each node; up to 255.
    parameter int PACKETS = 28
);
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int Locals = flitcube_network_pkg::Locals;
  localparam int Patience = flitcube_network_pkg::TestPatienceCycles;

  logic clk = 1'b0;
  logic running, busy, done, ok;
  int cycles = 0;
  int silent = 0;
  // For each packet of each node.
  int targets[Endpoints*PACKETS];
  bit is_due[Endpoints*PACKETS];
  bit has_arrived[Endpoints*PACKETS];

  flitcube_self_test #(SEED, PACKETS) u_test (
      .clk_i (clk),
      .rst_ni(running),
      .busy_o(busy),
      .done_o(done),
      .ok_o  (ok)
  );

  assign running = cycles > 1;
  initial forever #1 clk = !clk;

  for (genvar n = 0; n < Endpoints; n++) begin : g_source
    wire [31:0] number = 32'(u_test.g_source[n].u_source.number_q);

    always @(posedge clk) begin
      if (running && u_test.source_failed[n] !== 1'b0) begin
        $fatal(1, "FAIL: node %0d, s_routed, cycle %0d: an error pin is wrong", n, cycles);
      end
      if (u_test.sent[n]) begin
        targets[n*PACKETS+number] <= 32'(u_test.g_source[n].u_source.tdest_o);
        is_due[n*PACKETS+number]  <= 1'b1;
      end
      if (silent == Patience + 1 && u_test.done[n] !== 1'b1) begin
        $fatal(1, "FAIL: node %0d, s_routed: it never takes packet %0d", n, number);
      end
    end
  end

  for (genvar p = 0; p < Endpoints * Locals; p++) begin : g_sink
    wire [ 3:0] failures = u_test.failures[p*4+:4];
    wire [31:0] number = 32'(u_test.g_sink[p].u_sink.number);
    wire [31:0] sender = 32'(u_test.g_sink[p].u_sink.sender);

    always @(posedge clk) begin
      if (running && failures !== '0) begin
        $fatal(1, "FAIL: node %0d, m_axis port %0d, cycle %0d: packet %0d of node %0d %0s",
               p / Locals, p % Locals, cycles, number, sender,
               failures[0] !== 1'b0 ? 320'("has the wrong sender or target") :
               failures[1] !== 1'b0 ? 320'("has the wrong TID") :
               failures[2] !== 1'b0 ? 320'("comes twice, or after a later one") :
                                      320'("has the wrong bytes"));
      end
      if (u_test.received[p]) has_arrived[sender*PACKETS+number] <= 1'b1;
    end
  end

  always @(posedge clk) begin
    cycles <= cycles + 1;
    silent <= busy === 1'b1 ? 0 : silent + 1;
    if (silent == Patience) begin
      for (int i = 0; i < Endpoints * PACKETS; i++) begin
        if (is_due[i] && !has_arrived[i]) begin
          $fatal(1, "FAIL: node %0d, m_axis: packet %0d of node %0d never comes", targets[i],
                 i % PACKETS, i / PACKETS);
        end
      end
    end
    if (silent == Patience + 2) begin
      if (done !== 1'b1 || ok !== 1'b1) $fatal(1, "FAIL: more packets came than were sent");
      $display("PASS: every stream arrived whole and in order, in %0d cycles", cycles - silent);
      $finish;
    end
  end
endmodule
