// Lets a program drive the `s_axis` and `m_axis` ports of an exported raw fabric, cycle by cycle,
// through stdin and stdout. Each list of beats comes after its length.
module flitcube_axi_host;
  localparam int Senders = flitcube_network_pkg::Vnets * flitcube_network_pkg::Endpoints;
  localparam int Streams = Senders * flitcube_network_pkg::Locals;
  localparam int FlitBits = flitcube_network_pkg::FlitBits;
  localparam int VcBits = flitcube_network_pkg::VcBits;
  localparam int CountBits = flitcube_network_pkg::CountBits;
  localparam int Stdin = 32'h8000_0000;

  logic clk_i = 1'b0, rst_ni = 1'b0;
  logic [Streams-1:0] s_axis_tvalid = '0, s_axis_tlast = '0;
  logic [Streams*FlitBits-1:0] s_axis_tdata = '0;
  logic [Streams*VcBits-1:0] s_axis_tid = '0;
  logic [Streams*CountBits-1:0] s_axis_tuser = '0;
  wire [Streams-1:0] s_axis_tready, m_axis_tvalid, m_axis_tlast;
  wire [Streams*FlitBits-1:0] m_axis_tdata;
  wire [Streams*VcBits-1:0] m_axis_tid;
  wire [flitcube_network_pkg::Nodes-1:0] blocked_o, unused_no_link;
  wire [Streams-1:0] unused_wrong_length;
  wire [Streams*CountBits-1:0] unused_tuser;

  flitcube_raw_fabric u_fabric (
      .wrong_length_o(unused_wrong_length),
      .no_link_o(unused_no_link),
      .m_axis_tready({Streams{1'b1}}),
      .m_axis_tuser(unused_tuser),
      .*
  );

  int beats, s;
  logic tlast;
  logic [VcBits-1:0] tid;
  logic [CountBits-1:0] tuser;
  logic [FlitBits-1:0] tdata;

  initial begin
    forever begin
      #1 clk_i = 1'b1;
      #1{clk_i, rst_ni} = 2'b01;
      $display("%0d %0d", $countones(blocked_o), $countones(m_axis_tvalid));
      for (s = 0; s < Streams; s++) begin
        if (m_axis_tvalid[s]) begin
          $display("%0d %0d %0d %0d", s, m_axis_tid[s*VcBits+:VcBits], m_axis_tlast[s],
                   m_axis_tdata[s*FlitBits+:FlitBits]);
        end
      end
      $fflush;
      if ($fscanf(Stdin, "%d", beats) != 1) $finish;
      s_axis_tvalid = '0;
      repeat (beats) begin
        if ($fscanf(Stdin, "%d %d %d %d %d", s, tid, tlast, tuser, tdata) != 5) $fatal(1);
        {s_axis_tvalid[s], s_axis_tlast[s]} = {1'b1, tlast};
        s_axis_tid[s*VcBits+:VcBits] = tid;
        s_axis_tuser[s*CountBits+:CountBits] = tuser;
        s_axis_tdata[s*FlitBits+:FlitBits] = tdata;
      end
      #1 for (s = 0; s < Streams; s++) if (s_axis_tvalid[s]) $display("%0d", s_axis_tready[s]);
    end
  end
endmodule
