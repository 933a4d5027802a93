// Runs flitcube_self_test until its ports fall silent. Prints PASS, or ends with $fatal and says
// where it failed.
module flitcube_fabric_tb #(
    parameter int SEED = 1,
    // From each node in each virtual network; up to 255.
    parameter int PACKETS = 28
);
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int Locals = flitcube_network_pkg::Locals;
  localparam int Senders = flitcube_network_pkg::Vnets * Endpoints;
  localparam int DestBits = flitcube_network_pkg::DestBits;
  // Of the nodes that a packet is for, only a multicast needs more than the first.
  localparam int Stops = flitcube_network_pkg::StreamsMulticast != 0 ? Endpoints : 1;
  localparam int Patience = flitcube_network_pkg::TestPatienceCycles;

  logic clk = 1'b0;
  logic running, busy, done, ok;
  int cycles, silent;
  // For each packet of each sender, and for each of its stops.
  int targets[Senders*PACKETS];
  logic [Stops-1:0] due_at[Senders*PACKETS];
  bit has_arrived[Senders*PACKETS*Stops];

  flitcube_self_test #(SEED, PACKETS) u_test (
      .clk_i (clk),
      .rst_ni(running),
      .busy_o(busy),
      .done_o(done),
      .ok_o  (ok)
  );

  assign running = cycles > 1;
  initial forever #1 clk = !clk;

  for (genvar n = 0; n < Senders; n++) begin : g_source
    wire [31:0] target = 32'(u_test.g_source[n].u_source.tdest_o[DestBits-1:0]);
    wire [31:0] number = 32'(u_test.g_source[n].u_source.number_q);

    always @(posedge clk) begin
      if (running && u_test.source_failed[n] !== 1'b0) begin
        $fatal(1, "FAIL: vnet %0d, node %0d, s_routed, cycle %0d: an error pin is wrong",
               n / Endpoints, n % Endpoints, cycles);
      end
      if (u_test.due[n*DestBits+:DestBits] != '0) begin
        targets[n*PACKETS+number] <= target;
        due_at[n*PACKETS+number] <= u_test.g_source[n].u_source.is_multicast ?
            u_test.g_source[n].u_source.stops[Stops-1:0] : Stops'(1) << target % Stops;
      end
      if (silent == Patience + 1 && u_test.done[n] !== 1'b1) begin
        $fatal(1, "FAIL: vnet %0d, node %0d, s_routed: it never takes packet %0d", n / Endpoints,
               n % Endpoints, number);
      end
    end
  end

  for (genvar p = 0; p < Senders * Locals; p++) begin : g_sink
    localparam int Vnet = p / Locals / Endpoints;
    localparam int Node = p / Locals % Endpoints;

    wire [ 3:0] failures = u_test.failures[p*4+:4];
    wire [31:0] number = 32'(u_test.g_sink[p].u_sink.number);
    wire [31:0] sender = 32'(u_test.g_sink[p].u_sink.sender);

    always @(posedge clk) begin
      if (running && failures !== '0) begin
        $fatal(1,
               "FAIL: vnet %0d, node %0d, m_axis port %0d, cycle %0d: packet %0d of node %0d %0s",
               Vnet, Node, p % Locals, cycles, number, sender,
               failures[0] !== 1'b0 ? 320'("has the wrong sender or target") :
               failures[1] !== 1'b0 ? 320'("has the wrong TID") :
               failures[2] !== 1'b0 ? 320'("comes twice, or after a later one") :
                                      320'("has the wrong bytes"));
      end
      if (u_test.received[p]) begin
        has_arrived[((Vnet*Endpoints+sender)*PACKETS+number)*Stops+Node%Stops] <= 1'b1;
      end
    end
  end

  always @(posedge clk) begin
    cycles <= cycles + 1;
    silent <= busy === 1'b1 ? 0 : silent + 1;
    if (silent == Patience) begin
      for (int i = 0; i < Senders * PACKETS; i++) begin
        for (int stop = 0; stop < Stops; stop++) begin
          if (1'(due_at[i] >> stop) === 1'b1 && !has_arrived[i*Stops+stop]) begin
            $fatal(1, "FAIL: vnet %0d, node %0d, m_axis: packet %0d of node %0d never comes",
                   i / PACKETS / Endpoints, Stops > 1 ? stop : targets[i], i % PACKETS,
                   i / PACKETS % Endpoints);
          end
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
