// The fabric with random traffic from every node, and random back-pressure. It is synthesizable,
// and needs five pins.
module flitcube_self_test #(
    parameter int SEED = 1,
    // From each node in each virtual network; up to 255.
    parameter int PACKETS = 28
) (
    input  logic clk_i,
    input  logic rst_ni,
    // Some port has moved a beat.
    output logic busy_o,
    // All packets are sent, and as many have arrived as were not to be dropped.
    output logic done_o,
    // So far each came to its target in order, with its TID, sender and bytes, and the error pins
    // were right.
    output logic ok_o
);
  localparam int Endpoints = flitcube_network_pkg::Endpoints;
  localparam int FlitBits = flitcube_network_pkg::FlitBits;
  localparam int KeepBits = flitcube_network_pkg::KeepBits;
  localparam int VcBits = flitcube_network_pkg::VcBits;
  localparam int DestBits = flitcube_network_pkg::DestBits;
  localparam int UserBits = flitcube_network_pkg::UserBits;
  localparam int TdestBits = flitcube_network_pkg::TdestBits;
  localparam int Locals = flitcube_network_pkg::Locals;
  localparam int Senders = flitcube_network_pkg::Vnets * Endpoints;
  localparam int Ports = Senders * Locals;
  localparam int MostStops = flitcube_network_pkg::StreamsMulticast != 0 ? Endpoints : 1;
  localparam int UnderwayBits = $clog2(Senders * PACKETS * MostStops + 1);
  // Each virtual network has other packets, so one that strays into another is noticed.
  localparam int SeedStep = 1009;

  logic [Senders-1:0] s_routed_tvalid, s_routed_tready, s_routed_tlast;
  logic [Senders*FlitBits-1:0] s_routed_tdata;
  logic [Senders*KeepBits-1:0] s_routed_tkeep;
  logic [Senders*VcBits-1:0] s_routed_tid;
  logic [Senders*TdestBits-1:0] s_routed_tdest;
  logic [Senders*DestBits-1:0] due;
  logic [Senders-1:0] no_target_o, too_long_o, malformed_o, done, source_failed;

  logic [Ports-1:0] m_axis_tvalid, m_axis_tready, m_axis_tlast, received;
  logic [Ports*FlitBits-1:0] m_axis_tdata;
  logic [Ports*KeepBits-1:0] m_axis_tkeep;
  logic [Ports*VcBits-1:0] m_axis_tid;
  logic [Ports*UserBits-1:0] m_axis_tuser;
  logic [Ports*4-1:0] failures;

  logic [flitcube_network_pkg::Nodes-1:0] unused_blocked;
  logic [UnderwayBits-1:0] underway_q;

  flitcube_fabric u_fabric (
      .blocked_o(unused_blocked),
      .*
  );

  for (genvar n = 0; n < Senders; n++) begin : g_source
    logic [FlitBits-1:0] tdata;

    always_comb s_routed_tdata[n*FlitBits+:FlitBits] = tdata;

    flitcube_test_source #(SEED + n / Endpoints * SeedStep, PACKETS, n % Endpoints) u_source (
        .clk_i,
        .rst_ni,
        .tvalid_o(s_routed_tvalid[n]),
        .tready_i(s_routed_tready[n]),
        .tdata_o (tdata),
        .tkeep_o (s_routed_tkeep[n*KeepBits+:KeepBits]),
        .tlast_o (s_routed_tlast[n]),
        .tid_o   (s_routed_tid[n*VcBits+:VcBits]),
        .tdest_o (s_routed_tdest[n*TdestBits+:TdestBits]),
        .errors_i({no_target_o[n], too_long_o[n], malformed_o[n]}),
        .due_o   (due[n*DestBits+:DestBits]),
        .done_o  (done[n]),
        .failed_o(source_failed[n])
    );
  end

  for (genvar p = 0; p < Ports; p++) begin : g_sink
    localparam int Vnet = p / (Endpoints * Locals);

    flitcube_test_sink #(SEED + Vnet * SeedStep, PACKETS, p % (Endpoints * Locals)) u_sink (
        .clk_i,
        .rst_ni,
        .tvalid_i  (m_axis_tvalid[p]),
        .tready_o  (m_axis_tready[p]),
        .tdata_i   (m_axis_tdata[p*FlitBits+:FlitBits]),
        .tkeep_i   (m_axis_tkeep[p*KeepBits+:KeepBits]),
        .tlast_i   (m_axis_tlast[p]),
        .tid_i     (m_axis_tid[p*VcBits+:VcBits]),
        .tuser_i   (m_axis_tuser[p*UserBits+:UserBits]),
        .received_o(received[p]),
        .failures_o(failures[p*4+:4])
    );
  end

  function automatic logic [UnderwayBits-1:0] ones(input logic [Ports-1:0] bits);
    ones = '0;
    for (int p = 0; p < Ports; p++) ones = ones + UnderwayBits'(bits[p]);
  endfunction

  function automatic logic [UnderwayBits-1:0] sum(input logic [Senders*DestBits-1:0] counts);
    sum = '0;
    for (int n = 0; n < Senders; n++) sum = sum + UnderwayBits'(counts[n*DestBits+:DestBits]);
  endfunction

  always_ff @(posedge clk_i) begin
    underway_q <= rst_ni ? underway_q + sum(due) - ones(received) : '0;
    busy_o <= |(s_routed_tvalid & s_routed_tready) || |(m_axis_tvalid & m_axis_tready);
    done_o <= rst_ni && &done && underway_q == '0;
    ok_o <= !rst_ni || ok_o && !(|source_failed) && !(|failures);
  end
endmodule
