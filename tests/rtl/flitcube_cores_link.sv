// Lets a program be the cores, the memories and the host of an exported machine, cycle by cycle,
// through stdin and stdout. Each list ends with the node -1.
module flitcube_cores_link #(
    parameter int SEED = 1,
    parameter bit STALLS = 1'b0
);
  localparam int Stdin = 32'h8000_0000;

  logic clk_i = 1'b0, rst_ni = 1'b0;

  `include "flitcube_test_rig.svh"

  logic [Endpoints-1:0] writing = '0, reading = '0, asleep = '1, commanded = '0;
  logic [Endpoints*8-1:0] registers = '0;
  logic [Endpoints*32-1:0] words = '0, roles = '0, sizes = '0, places = '0, lengths = '0;
  logic [LineBits-1:0] given[Endpoints];
  wire unused_pins = ^{busy_o, s_axil_awready, s_axil_wready, s_axil_arready};

  assign {s_axil_awvalid, s_axil_wvalid, s_axil_arvalid} = {writing, writing, reading};
  assign {s_axil_awaddr, s_axil_araddr, s_axil_wdata} = {registers, registers, words};
  assign {s_axil_wstrb, s_axil_bready, s_axil_rready} = '1;
  assign {asleep_i, role_i, memory_bytes_i} = {asleep, roles, sizes};
  assign {command_valid_i, command_at_i, command_bytes_i} = {commanded, places, lengths};
  assign {job_write_i, job_address_i} = '0;

  for (genvar each = 0; each < Endpoints; each++) begin : g_line
    assign lines[each] = given[each];
  end

  int n, first, second;
  logic [LineBits-1:0] line;

  task automatic read_item;
    if ($fscanf(Stdin, "%d", n) != 1) $finish;
    else if (n >= 0) if ($fscanf(Stdin, "%d %d", first, second) != 2) $fatal(1);
  endtask

  task automatic report;
    $display("%0d", $countones(blocked_o));
    for (n = 0; n < Endpoints; n++) begin
      if (s_axil_rvalid[n]) $display("%0d r %0d", n, s_axil_rdata[n*32+:32]);
      if (s_axil_rvalid[n] && s_axil_rresp[2*n+1] || s_axil_bvalid[n] && s_axil_bresp[2*n+1]) begin
        $display("%0d ! a register refuses an access", n);
      end
      if (stray_o[n]) $display("%0d ! bytes lie outside its buffer", n);
      if (!command_ready_o[n]) $display("%0d ! it has too many commands", n);
      if (irq_o[n]) $display("%0d i", n);
      if (writes[n]) $display("%0d w %h", n, written[n]);
      if (reads[n]) $display("%0d l %0d", n, addresses[n]);
    end
    $display("-1");
    $fflush;
  endtask

  // A core sleeps (-1), runs (-2), or reads or writes the register with that address.
  task automatic take_accesses;
    {reading, writing} = '0;
    read_item();
    while (n >= 0) begin
      asleep[n] = first == -1;
      if (first >= 0) begin
        {writing[n], reading[n]} = {first[8], !first[8]};
        {registers[n*8+:8], words[n*32+:32]} = {first[7:0], second};
      end
      read_item();
    end
  endtask

  initial begin
    read_item();
    while (n >= 0) begin
      {roles[n*32+:32], sizes[n*32+:32]} = {first, second};
      read_item();
    end
    forever begin
      #1 clk_i = 1'b1;
      #1{clk_i, rst_ni} = 2'b01;
      report();
      for (int node = 0; node < Endpoints; node++) begin
        if (reads[node]) begin
          if ($fscanf(Stdin, "%h", line) != 1) $fatal(1);
          given[node] = line;
        end
      end
      take_accesses();
      #1;
      for (n = 0; n < Endpoints; n++) begin
        if (command_taken_o[n]) $display("%0d t", n);
        if (done_o[n]) $display("%0d d", n);
      end
      $display("-1");
      $fflush;
      commanded = '0;
      read_item();
      while (n >= 0) begin
        {commanded[n], places[n*32+:32], lengths[n*32+:32]} = {1'b1, first, second};
        read_item();
      end
    end
  end
endmodule
