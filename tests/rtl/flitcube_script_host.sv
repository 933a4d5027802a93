// Offers the beats of the file `script` to an exported fabric, or with RAW to its raw fabric, and
// prints what comes of them. Senders pause, and receivers stall, in +pauses and +stalls of 100
// cycles, and the first +closed receivers in all. A line of the script is a beat, and those of one
// port are together.
module flitcube_script_host;
  import flitcube_network_pkg::*;

  localparam int Senders = Vnets * Endpoints;
  localparam int Outputs = Senders * Locals;
  localparam int MostBeats = 10000;
`ifdef RAW
  localparam int Inputs = Outputs, InBits = CountBits, OutBits = CountBits;
`else
  localparam int Inputs = Senders, InBits = TdestBits, OutBits = UserBits;
`endif

  logic clk_i = 1'b0, rst_ni = 1'b0;
  logic [Inputs-1:0] tvalid = '0, tlast = '0;
  logic [Inputs*FlitBits-1:0] tdata = '0;
  logic [Inputs*KeepBits-1:0] tkeep = '0;
  logic [Inputs*VcBits-1:0] tid = '0;
  // TDEST, or the raw fabric's TUSER.
  logic [Inputs*InBits-1:0] aside = '0;
  logic [Outputs-1:0] m_axis_tready = '0;
  wire [Inputs-1:0] tready;
  wire [Outputs-1:0] m_axis_tvalid, m_axis_tlast;
  wire [Outputs*FlitBits-1:0] m_axis_tdata;
  wire [Outputs*KeepBits-1:0] m_axis_tkeep;
  wire [Outputs*VcBits-1:0] m_axis_tid;
  wire [Outputs*OutBits-1:0] m_axis_tuser;
  wire [Senders-1:0] no_target_o, too_long_o, malformed_o;
  wire [Outputs-1:0] wrong_length_o;
  wire [Nodes-1:0] no_link_o, unused_blocked;

`ifdef RAW
  wire unused_tkeep = ^tkeep;
  assign m_axis_tkeep = '1;
  assign {no_target_o, too_long_o, malformed_o} = '0;
  flitcube_raw_fabric u_fabric (
      .s_axis_tvalid(tvalid),
      .s_axis_tready(tready),
      .s_axis_tdata (tdata),
      .s_axis_tlast (tlast),
      .s_axis_tid   (tid),
      .s_axis_tuser (aside),
      .blocked_o(unused_blocked),
      .*
  );
`else
  assign {wrong_length_o, no_link_o} = '0;
  flitcube_fabric u_fabric (
      .s_routed_tvalid(tvalid),
      .s_routed_tready(tready),
      .s_routed_tdata (tdata),
      .s_routed_tkeep (tkeep),
      .s_routed_tlast (tlast),
      .s_routed_tid   (tid),
      .s_routed_tdest (aside),
      .blocked_o(unused_blocked),
      .*
  );
`endif

  logic [InBits+VcBits+1+KeepBits+FlitBits-1:0] beats[MostBeats];
  int next[Inputs], past[Inputs];
  int pauses, stalls, closed, file, count = 0, cycle = 0, silent = 0;
  // Packets of the script that have neither arrived nor been dropped.
  int open = 0;
  logic [(Inputs > 1 ? $clog2(Inputs) : 1)-1:0] port;
  logic last;
  logic [VcBits-1:0] id;
  logic [InBits-1:0] side;
  logic [FlitBits-1:0] data;
  logic [KeepBits-1:0] keep;
  logic [Inputs-1:0] taken = '0;

  initial begin
    if (!$value$plusargs("pauses=%d", pauses) || !$value$plusargs("stalls=%d", stalls)) $fatal(1);
    if (!$value$plusargs("closed=%d", closed)) $fatal(1);
    file = $fopen("script", "r");
    while ($fscanf(file, "%d %h %b %d %d %d", port, data, keep, last, id, side) == 6) begin
      if (past[port] == 0) next[port] = count;
      beats[count] = {side, id, last, keep, data};
      count++;
      if (last) open++;
      past[port] = count;
    end

    #1 clk_i = 1'b1;
    for (cycle = 0; silent < (open == 0 ? 30 : TestPatienceCycles); cycle++) begin
      #1{clk_i, rst_ni} = 2'b01;
      for (int i = 0; i < Inputs; i++) begin
        if (taken[i]) next[i] = next[i] + 1;
        if (taken[i] || !tvalid[i]) begin
          tvalid[i] = next[i] < past[i] && $urandom % 100 >= pauses;
        end
        // A port that offers nothing may carry anything.
        {
          aside[i*InBits+:InBits],
          tid[i*VcBits+:VcBits],
          tlast[i],
          tkeep[i*KeepBits+:KeepBits],
          tdata[i*FlitBits+:FlitBits]
        } = tvalid[i] ? beats[next[i]] : 'x;
      end
      for (int i = 0; i < Outputs; i++) begin
        m_axis_tready[i] = $urandom % 100 >= stalls && i >= closed;
      end

      #1 taken = tvalid & tready;
      silent = taken != '0 || m_axis_tvalid >> closed != '0 ? 0 : silent + 1;
      for (int i = 0; i < Outputs; i++) begin
        if (m_axis_tvalid[i] && m_axis_tready[i]) begin
          $display("beat %0d %h %b %0d %0d %0d %0d", i, m_axis_tdata[i*FlitBits+:FlitBits],
                   m_axis_tkeep[i*KeepBits+:KeepBits], m_axis_tlast[i],
                   m_axis_tid[i*VcBits+:VcBits], m_axis_tuser[i*OutBits+:OutBits], cycle);
          if (m_axis_tlast[i]) open--;
        end
        if (wrong_length_o[i]) $display("wrong_length %0d", i);
      end
      for (int n = 0; n < Senders; n++) begin
        if (no_target_o[n] || too_long_o[n]) open--;
        if (no_target_o[n]) $display("no_target %0d", n);
        if (too_long_o[n]) $display("too_long %0d", n);
        if (malformed_o[n]) $display("malformed %0d", n);
      end
      for (int n = 0; n < Nodes; n++) if (no_link_o[n]) $display("no_link %0d", n);
      clk_i = 1'b1;
    end
    for (int i = 0; i < Inputs; i++) if (next[i] < past[i]) $display("hangs %0d", i);
    $finish(0);
  end
endmodule
