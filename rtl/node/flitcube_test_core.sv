// Stands for the core, the host, the job and the memory of one node. It uses every register, at
// random speeds, and checks each event and each byte. Ports have the names that flitcube_node gives
// them.
//
// In round r each node sends to the one that is a random distance on, into slot r of its buffer.
module flitcube_test_core #(
    parameter int NODE_NUMBER = 0,
    parameter int SEED = 1,

    localparam int LineBytes = flitcube_node_pkg::LineBytes,
    localparam int LineBits = 8 * LineBytes
) (
    input logic clk_i,
    input logic rst_ni,

    output logic        s_axil_awvalid,
    input  logic        s_axil_awready,
    output logic [ 7:0] s_axil_awaddr,
    output logic        s_axil_wvalid,
    input  logic        s_axil_wready,
    output logic [31:0] s_axil_wdata,
    output logic [ 3:0] s_axil_wstrb,
    input  logic        s_axil_bvalid,
    output logic        s_axil_bready,
    input  logic [ 1:0] s_axil_bresp,
    output logic        s_axil_arvalid,
    input  logic        s_axil_arready,
    output logic [ 7:0] s_axil_araddr,
    input  logic        s_axil_rvalid,
    output logic        s_axil_rready,
    input  logic [31:0] s_axil_rdata,
    input  logic [ 1:0] s_axil_rresp,
    input  logic        irq_o,
    output logic        asleep_i,
    output logic [31:0] role_i,
    output logic [31:0] memory_bytes_i,
    output logic        command_valid_i,
    input  logic        command_ready_o,
    output logic [31:0] command_at_i,
    output logic [31:0] command_bytes_i,
    input  logic        command_taken_o,
    input  logic        busy_o,
    input  logic        done_o,
    output logic        job_write_i,
    output logic [31:0] job_address_i,
    input  logic        stray_o,

    input  logic [                     31:0] address_i,
    output logic [             LineBits-1:0] line_o,
    input  logic                             write_i,
    input  logic [32+LineBytes+LineBits-1:0] written_i,
    output logic                             finished_o
);
  `include "flitcube_registers.svh"
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int FlitBits = flitcube_network_pkg::FlitBits;
  localparam int FieldBits = flitcube_network_pkg::FieldBits;
  localparam int FieldsAFlit = flitcube_node_pkg::FieldsAFlit;
  localparam int CodeBits = $clog2(flitcube_network_pkg::Links + 2);
  // Memory is in slots: what is sent, then the buffer, and then two for copies.
  localparam int Rounds = 6, Slot = 384, Longest = 300;
  localparam int Buffer = Slot, Copied = (Rounds + 1) * Slot, Bytes = Copied + 2 * Slot;

  logic [LineBits-1:0] lines[Bytes/LineBytes];
  int draws = 0;
  int sent, copies, missing, strays, signals, commands, timers;

  function automatic int noise(input int a, input int b, input int below);
    logic [31:0] mixed;
    mixed = (SEED * 7919 + a) * 32'h9E37_79B1 + b * 32'h85EB_CA6B;
    mixed = (mixed ^ mixed >> 15) * 32'h2C1B_3C6D;
    noise = 32'(mixed[30:8]) % below;
  endfunction

  // Of transfer r of a node. Those after the rounds are its copies.
  function automatic int from_of(input int node, input int r);
    from_of = noise(node, 3 * r, Slot - Longest);
  endfunction
  function automatic int to_of(input int node, input int r);
    to_of = r * Slot + noise(node, 3 * r + 1, Slot - Longest);
  endfunction
  function automatic int bytes_of(input int node, input int r);
    bytes_of = noise(node, 3 * r + 2, noise(r, node, 3) == 0 ? 6 : Longest);
  endfunction
  function automatic int distance_of(input int r);
    distance_of = r == 0 || r >= Rounds ? 0 : noise(-1, r, Endpoints);
  endfunction
  function automatic int sender_of(input int r);
    sender_of = (NODE_NUMBER + Endpoints - distance_of(r)) % Endpoints;
  endfunction

  function automatic logic [7:0] first_byte(input int node, input int at);
    first_byte = 8'(noise(node, 100 + at, 256));
  endfunction
  function automatic logic [7:0] last_byte(input int at);
    int r, node, place;
    r = at / Slot - 1;
    node = sender_of(r);
    place = at - Buffer - to_of(node, r);
    last_byte = r >= 0 && place >= 0 && place < bytes_of(node, r) ?
        first_byte(node, from_of(node, r) + place) : first_byte(NODE_NUMBER, at);
  endfunction

  task automatic require(input logic holds, input logic [8*56-1:0] fault);
    if (holds !== 1'b1) $fatal(1, "FAIL: node %0d: %0s", NODE_NUMBER, fault);
  endtask

  task automatic check_bytes(input int first, input int count);
    for (int at = first; at < first + count; at++) begin
      require(8'(lines[at/LineBytes] >> at % LineBytes * 8) === last_byte(at), "a byte is wrong");
    end
  endtask

  // Inputs change between the clock's rising edges, and outputs are read then.
  task automatic dawdle;
    draws++;
    repeat (noise(NODE_NUMBER, -draws, 5) - 2) @(negedge clk_i);
  endtask

  task automatic try_write(input logic [5:0] number, input int word, input logic is_refused);
    logic address_waits, data_waits;
    int lead;
    draws++;
    lead = noise(NODE_NUMBER, -draws, 5) - 2;
    {s_axil_awaddr, s_axil_wdata, address_waits, data_waits} = {number, 2'b00, word, 2'b11};
    for (int cycle = 0; address_waits || data_waits; cycle++) begin
      s_axil_awvalid = address_waits && cycle >= lead;
      s_axil_wvalid = data_waits && cycle >= -lead;
      require(!s_axil_bvalid, "a write is answered too soon");
      if (s_axil_awvalid && s_axil_awready) address_waits = 1'b0;
      if (s_axil_wvalid && s_axil_wready) data_waits = 1'b0;
      @(negedge clk_i);
    end
    {s_axil_awvalid, s_axil_wvalid} = '0;
    dawdle();
    require(s_axil_bvalid && s_axil_bresp == {is_refused, 1'b0}, "a write has the wrong answer");
    s_axil_bready = 1'b1;
    @(negedge clk_i) s_axil_bready = 1'b0;
  endtask

  task automatic write(input logic [5:0] number, input int word);
    try_write(number, word, 1'b0);
  endtask

  task automatic read(input logic [5:0] number, output int word);
    {s_axil_araddr, s_axil_arvalid} = {number, 2'b00, 1'b1};
    while (!s_axil_arready) @(negedge clk_i);
    @(negedge clk_i) s_axil_arvalid = 1'b0;
    dawdle();
    require(s_axil_rvalid && s_axil_rresp == {!Readable[number], 1'b0},
            "a read has the wrong answer");
    word = s_axil_rdata;
    s_axil_rready = 1'b1;
    @(negedge clk_i) s_axil_rready = 1'b0;
  endtask

  task automatic expect_word(input logic [5:0] number, input int expected);
    int word;
    read(number, word);
    require(word == expected, "a register reads wrong");
  endtask

  task automatic set_range(input int from, input int to, input int bytes);
    write(FROM, from);
    write(TO, to);
    write(BYTES, bytes);
  endtask

  task automatic send(input int target, input int delay);
    logic [(flitcube_network_pkg::HeaderFlits+1)*FlitBits+31:0] header;
    int hop, fields, bytes;
    {header, hop} = '0;
    write(ROUTE_TO, target);
    for (fields = 0; hop != -1; fields++) begin
      read(ROUTE_HOP, hop);
      header[fields/FieldsAFlit*FlitBits+fields%FieldsAFlit*FieldBits+:FieldBits] =
          FieldBits'(hop == -1 ? 2 ** CodeBits - 1 : hop % 256 + 1 + (hop / 256 << CodeBits));
    end
    bytes = ((fields - 1) / FieldsAFlit + 1) * FlitBits / 8;
    for (int at = 0; at < bytes; at += 4) write(HEADER, header[8*at+:32]);
    write(DELAY_LOW, delay);
    write(SEND, bytes);
  endtask

  task automatic try_refusals;
    int unused_word;
    read(SEND, unused_word);
    try_write(NODE, 0, 1'b1);
    try_write(ROUTE_TO, Endpoints, 1'b1);
    try_write(TRACK, 48, 1'b1);
    set_range(0, 1, 2);
    try_write(COPY, 1, 1'b1);
    write(HEADER, 0);
    try_write(SEND, 4, 1'b1);
    write(BYTES, Bytes);
    try_write(RECEIVE, 1, 1'b1);
  endtask

  task automatic try_tracker;
    write(BYTES, 35 * 16 - 1);
    write(TRACK, 16);
    write(DIRTY_WORD, 1);
    expect_word(DIRTY, 'b111);
    for (int page = 33; page < 36; page += 2) begin
      {job_write_i, job_address_i} = {1'b1, 32'(16 * page + 15)};
      @(negedge clk_i) job_write_i = 1'b0;
    end
    expect_word(DIRTY, 'b010);
    expect_word(DIRTY, 0);
  endtask

  task automatic take_event;
    int kind, at, bytes, source;
    asleep_i = !irq_o;
    while (!irq_o) @(negedge clk_i);
    asleep_i = 1'b0;
    read(EVENT, kind);
    // Before the next reads give memory more time.
    if (kind == 32'(ON_COPIED)) check_bytes(Copied + copies * Slot, Slot);
    read(EVENT_AT, at);
    read(EVENT_BYTES, bytes);
    read(EVENT_SOURCE, source);
    case (3'(kind))
      ON_COMMAND: require(at == 5 && bytes == 7 && commands == 1, "a command is wrong");
      ON_SENT: sent += 1 + bytes;
      ON_COPIED: copies++;
      ON_TIMER: timers++;
      ON_RECEIVED: begin
        if (at < Rounds * Slot) begin
          require(source == sender_of(at / Slot), "a packet has the wrong source");
          check_bytes(Buffer + at, bytes);
        end
        missing -= bytes == 0 ? 1 : bytes;
      end
      default: require(1'b0, "an interrupt has no event");
    endcase
  endtask

  assign {role_i, memory_bytes_i} = {32'(SEED), 32'(Bytes)};
  assign {s_axil_wstrb, command_at_i, command_bytes_i} = {4'hF, 32'd5, 32'd7};
  assign line_o = lines[address_i/LineBytes];

  always @(posedge clk_i) begin : store
    logic [LineBits-1:0] line;
    int at;
    if (rst_ni && write_i) begin
      at = written_i[LineBytes+LineBits+:32] / LineBytes;
      line = lines[at];
      for (int i = 0; i < LineBytes; i++) begin
        if (written_i[LineBits+i]) line[8*i+:8] = written_i[8*i+:8];
      end
      if (at < Bytes / LineBytes) lines[at] <= line;
    end
    if (rst_ni) {strays, signals} <= {strays + 32'(stray_o), signals + 32'(done_o)};
    if (rst_ni) commands <= commands + 32'(command_taken_o);
  end

  initial begin : run
    int to_send;
    {s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready} = '0;
    {s_axil_awaddr, s_axil_wdata, s_axil_araddr, job_address_i} = '0;
    {asleep_i, command_valid_i, job_write_i, finished_o} = '0;
    for (int at = 0; at < Bytes; at++) begin
      lines[at/LineBytes][at%LineBytes*8+:8] = first_byte(NODE_NUMBER, at);
    end
    repeat (3) @(negedge clk_i);

    require(command_ready_o && busy_o, "a reset does not count as a command");
    command_valid_i = 1'b1;
    @(negedge clk_i) command_valid_i = 1'b0;
    expect_word(NODE, NODE_NUMBER);
    expect_word(NODES, Endpoints);
    expect_word(ROLE, SEED);
    try_refusals();
    try_tracker();
    write(DELAY_LOW, 0);
    write(TIMER, 1);
    write(DELAY_LOW, 300);
    write(TIMER, 1);

    // One byte that lies outside the buffer.
    set_range(0, Rounds * Slot, 1);
    send(NODE_NUMBER, 0);
    {to_send, missing} = {32'd2, 32'd1};
    for (int r = 0; r < Rounds + 2; r++) begin
      set_range(from_of(NODE_NUMBER, r), to_of(NODE_NUMBER, r) + (r < Rounds ? 0 : Buffer),
                bytes_of(NODE_NUMBER, r));
      if (r < Rounds) begin
        send((NODE_NUMBER + distance_of(r)) % Endpoints, r % 2 * noise(r, NODE_NUMBER, 50));
        to_send += 1 + bytes_of(NODE_NUMBER, r);
        missing += bytes_of(sender_of(r), r) == 0 ? 1 : bytes_of(sender_of(r), r);
      end else begin
        write(COPY, 1);
      end
    end
    // Last, since no send may leave before every node has come so far.
    set_range(0, Buffer, Rounds * Slot);
    write(RECEIVE, 1);

    while (sent < to_send || missing > 0 || copies < 2 || timers < 1) take_event();
    write(DONE, 1);
    check_bytes(0, Bytes);
    require(sent == to_send && missing == 0 && timers == 1 && !irq_o, "there is an event too many");
    require(strays == 1 && signals == 1 && commands == 1, "a pin to the host is wrong");
    finished_o = 1'b1;
  end
endmodule
