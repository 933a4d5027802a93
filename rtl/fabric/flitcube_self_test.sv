// The fabric with random traffic on every port, and random back-pressure. It is synthesizable, and
// needs five pins.
module flitcube_self_test #(
    // From each port.
    parameter int PACKETS = 8
) (
    input  logic clk_i,
    input  logic rst_ni,
    // Some port has moved a beat.
    output logic busy_o,
    // All packets are sent, and as many have arrived.
    output logic done_o,
    // Each came to its target unchanged.
    output logic ok_o
);
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int Locals = flitcube_network_pkg::Locals;
  localparam int FlitBits = flitcube_network_pkg::FlitBits;
  localparam int Vcs = flitcube_network_pkg::Vcs;
  localparam int VcBits = flitcube_network_pkg::VcBits;
  localparam int CountBits = flitcube_network_pkg::CountBits;
  localparam int DestBits = flitcube_network_pkg::DestBits;
  localparam int RouteBits = flitcube_network_pkg::RouteBits;
  localparam int Streams = Endpoints * Locals;
  localparam int Sources = Streams + Endpoints;
  localparam logic [Streams*(16+RouteBits)-1:0] TestRoutes = flitcube_network_pkg::TestRoutes;

  // For each source: those of `s_axis`, then those of `s_routed`.
  logic [Sources-1:0] tvalid, tready, tlast, done;
  logic [Sources*FlitBits-1:0] tdata;
  logic [Sources*VcBits-1:0] tid;
  logic [Sources*CountBits-1:0] tuser;
  logic [Sources*DestBits-1:0] tdest;
  logic [Sources*32-1:0] sent;

  logic [Streams-1:0] m_axis_tvalid, m_axis_tready, m_axis_tlast;
  logic [Streams*FlitBits-1:0] m_axis_tdata;
  logic [Streams*VcBits-1:0] m_axis_tid;
  logic [Streams*CountBits-1:0] unused_tuser;
  logic [Streams*32-1:0] received;

  logic [flitcube_network_pkg::Nodes-1:0] unused_blocked;
  logic unused_tdest;

  assign unused_tdest = ^tdest[0+:Streams*DestBits];

  flitcube_fabric u_fabric (
      .s_axis_tvalid(tvalid[0+:Streams]),
      .s_axis_tready(tready[0+:Streams]),
      .s_axis_tdata(tdata[0+:Streams*FlitBits]),
      .s_axis_tlast(tlast[0+:Streams]),
      .s_axis_tid(tid[0+:Streams*VcBits]),
      .s_axis_tuser(tuser[0+:Streams*CountBits]),
      .s_routed_tvalid(tvalid[Streams+:Endpoints]),
      .s_routed_tready(tready[Streams+:Endpoints]),
      .s_routed_tdata(tdata[Streams*FlitBits+:Endpoints*FlitBits]),
      .s_routed_tlast(tlast[Streams+:Endpoints]),
      .s_routed_tid(tid[Streams*VcBits+:Endpoints*VcBits]),
      .s_routed_tuser(tuser[Streams*CountBits+:Endpoints*CountBits]),
      .s_routed_tdest(tdest[Streams*DestBits+:Endpoints*DestBits]),
      .m_axis_tuser(unused_tuser),
      .blocked_o(unused_blocked),
      .*
  );

  for (genvar s = 0; s < Sources; s++) begin : g_source
    localparam logic [16+RouteBits-1:0] Test =
        s < Streams ? TestRoutes[s%Streams*(16+RouteBits)+:16+RouteBits] : '0;

    logic [FlitBits-1:0] data;
    logic [31:0] tally;

    always_comb tdata[s*FlitBits+:FlitBits] = data;
    always_comb sent[s*32+:32] = tally;

    flitcube_test_source #(
        .SEED(s),
        .PACKETS(s < Streams && Test == '0 ? 0 : PACKETS),
        .NODE(s - Streams),
        .TARGET(32'(Test[RouteBits+:16])),
        .ROUTE(Test[0+:RouteBits])
    ) u_source (
        .clk_i,
        .rst_ni,
        .tvalid_o(tvalid[s]),
        .tready_i(tready[s]),
        .tdata_o (data),
        .tlast_o (tlast[s]),
        .tid_o   (tid[s*VcBits+:VcBits]),
        .tuser_o (tuser[s*CountBits+:CountBits]),
        .tdest_o (tdest[s*DestBits+:DestBits]),
        .done_o  (done[s]),
        .tally_o (tally)
    );
  end

  for (genvar s = 0; s < Streams; s++) begin : g_sink
    logic [15:0] noise;
    logic [Vcs-1:0] in_payload_q;
    logic [VcBits-1:0] vc;
    logic [31:0] tally;
    logic taken;

    always_comb received[s*32+:32] = tally;

    flitcube_test_noise #(Sources + s) u_noise (
        .clk_i,
        .rst_ni,
        .noise_o(noise)
    );

    assign m_axis_tready[s] = noise < 16'ha000;
    assign taken = m_axis_tvalid[s] && m_axis_tready[s];
    assign vc = m_axis_tid[s*VcBits+:VcBits];

    always_ff @(posedge clk_i) begin
      if (!rst_ni) in_payload_q <= '0;
      else if (taken) in_payload_q[vc] <= !m_axis_tlast[s];
    end

    flitcube_test_tally #(FlitBits, Vcs) u_tally (
        .clk_i,
        .rst_ni,
        .beat_i  (taken && in_payload_q[vc]),
        .tid_i   (vc),
        .tlast_i (m_axis_tlast[s]),
        .tdata_i (m_axis_tdata[s*FlitBits+:FlitBits]),
        .target_i(16'(s / Locals)),
        .tally_o (tally)
    );
  end

  // Of the packets, for `at` = 16, or of their digests.
  function automatic logic [15:0] outstanding(input logic [Sources*32-1:0] ours,
                                              input logic [Streams*32-1:0] theirs, input int at);
    outstanding = '0;
    for (int s = 0; s < Sources; s++) outstanding = outstanding + ours[s*32+at+:16];
    for (int s = 0; s < Streams; s++) outstanding = outstanding - theirs[s*32+at+:16];
  endfunction

  always_ff @(posedge clk_i) begin
    busy_o <= |(tvalid & tready) || |(m_axis_tvalid & m_axis_tready);
    done_o <= rst_ni && &done && outstanding(sent, received, 16) == '0;
    ok_o   <= rst_ni && &done && outstanding(sent, received, 0) == '0;
  end
endmodule
