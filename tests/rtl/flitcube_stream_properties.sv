// A sender and a receiver between any lawful AXI4-Stream master and any back-pressure. The sender
// is node 2 of three. Its packets for itself take the loop, and the others a network of one
// register that stalls at will. Each beat's data says what the receiver must see with it.
module flitcube_stream_properties #(
    parameter int HEADER_FLITS = 1,
    parameter int DEST_BITS = 2,

    localparam int LabelFlits = DEST_BITS / 8 + 1
) (
    input logic clk_i,
    input logic tvalid_i, tkeep_i, tlast_i, tid_i,
    input logic [1:0] tdest_i,
    input logic m_tready, network_goes
);
  logic rst_ni;

  initial rst_ni = 1'b0;
  always @(posedge clk_i) rst_ni <= 1'b1;

  // The master. It numbers its beats, and the packets for the network and for the loop.
  logic [7:0] tdata_i;
  logic [4:0] offered_q;
  logic [3:0] sent_q;
  logic [2:0] errors, errors_q, stream_q;
  logic [1:0] beat_q;
  logic tready_o, no_target_o, too_long_o, malformed_o;
  logic taken, to_self, open_q, waits_q, has_hole_q;

  assign to_self = tdest_i == 2;
  assign tdata_i = {to_self, tid_i, tlast_i, tkeep_i, sent_q[to_self*2+:2], beat_q};
  assign taken = tvalid_i && tready_o;
  assign errors = {tdest_i == 3, 1'b0, has_hole_q};

  always_ff @(posedge clk_i) begin
    offered_q <= {tkeep_i, tlast_i, tid_i, tdest_i};
    waits_q <= rst_ni && tvalid_i && !tready_o;
    errors_q <= rst_ni && taken && tlast_i ? errors : '0;
    if (!rst_ni || taken && tlast_i) begin
      {open_q, beat_q, has_hole_q} <= '0;
    end else if (taken) begin
      {open_q, stream_q} <= {1'b1, tid_i, tdest_i};
      beat_q <= beat_q + 1'b1;
      has_hole_q <= has_hole_q || !tkeep_i;
    end
    if (!rst_ni) sent_q <= '0;
    else if (taken && tlast_i && tdest_i != 3) sent_q[to_self*2+:2] <= tdata_i[3:2] + 1'b1;
  end

  // The network, which spends all of a header but one flit.
  localparam logic [1:0] LastHeader = 2'(HEADER_FLITS - 1);

  logic [3:0] unused_flits;
  logic [7:0] flit_o, channel_o;
  logic [8:0] word_q;
  logic [DEST_BITS-1:0] target_o;
  logic [1:0] header_q;
  logic valid_o, tail_o, unused_tid, loops, ready_i, loop_ready, receiver_ready, full_q, goes;

  assign loops = channel_o != 0;
  assign ready_i = loops ? loop_ready : network_goes && !full_q;
  assign goes = valid_o && ready_i;

  always_ff @(posedge clk_i) begin
    if (!full_q) word_q <= {tail_o, flit_o};
    full_q <= rst_ni && (full_q ? !receiver_ready : goes && !loops && header_q == LastHeader);
    if (!rst_ni || goes && tail_o) header_q <= '0;
    else if (goes && header_q != LastHeader) header_q <= header_q + 1'b1;
  end

  flitcube_stream_sender #(
      .NODE(2),
      .FLIT_BITS(8),
      .DEST_BITS(DEST_BITS),
      .HEADER_FLITS(HEADER_FLITS),
      .LABEL_FLITS(LabelFlits)
  ) u_sender (
      .tdest_i(DEST_BITS'(tdest_i)),
      .flits_o(unused_flits),
      .tid_o(unused_tid),
      .route_i({
        target_o == 2 ? {8'd255, 16'd1} : {8'd0, 16'(HEADER_FLITS)}, {HEADER_FLITS{8'h5a}}
      }),
      .*
  );

  // The slave.
  logic [7:0] m_tdata;
  logic [DEST_BITS:0] m_tuser;
  logic [DEST_BITS+11:0] m_beat, m_beat_q;
  logic [3:0] received_q;
  logic [1:0] m_count_q;
  logic m_tvalid, m_tkeep, m_tlast, m_tid, m_waits_q, m_open_q, m_looped_q, m_has_hole_q;
  logic after_reset_q;

  flitcube_stream_receiver #(
      .FLIT_BITS(8),
      .DEST_BITS(DEST_BITS),
      .LABEL_FLITS(LabelFlits)
  ) u_receiver (
      .clk_i,
      .rst_ni,
      .valid_i(full_q),
      .ready_o(receiver_ready),
      .word_i(word_q),
      .loop_valid_i(valid_o && loops),
      .loop_ready_o(loop_ready),
      .loop_word_i({tail_o, flit_o}),
      .tvalid_o(m_tvalid),
      .tready_i(m_tready),
      .tdata_o(m_tdata),
      .tkeep_o(m_tkeep),
      .tlast_o(m_tlast),
      .tid_o(m_tid),
      .tuser_o(m_tuser)
  );

  assign m_beat = {m_tdata, m_tkeep, m_tlast, m_tid, m_tuser};

  always_ff @(posedge clk_i) begin
    after_reset_q <= !rst_ni;
    m_beat_q <= m_beat;
    m_waits_q <= rst_ni && m_tvalid && !m_tready;
    if (!rst_ni || m_tvalid && m_tready && m_tlast) begin
      {m_open_q, m_count_q, m_has_hole_q} <= '0;
    end else if (m_tvalid && m_tready) begin
      {m_open_q, m_looped_q} <= {1'b1, m_tdata[7]};
      m_count_q <= m_count_q + 1'b1;
      m_has_hole_q <= m_has_hole_q || !m_tdata[4];
    end
    if (!rst_ni) received_q <= '0;
    else if (m_tvalid && m_tready && m_tlast) received_q[m_tdata[7]*2+:2] <= m_tdata[3:2] + 1'b1;
  end

  always_comb begin
    if (rst_ni) begin
      assume (!waits_q || tvalid_i && {tkeep_i, tlast_i, tid_i, tdest_i} == offered_q);
      assume (!open_q || !tvalid_i || {tid_i, tdest_i} == stream_q);

      pins_are_right : assert ({no_target_o, too_long_o, malformed_o} == errors_q);
      silent_after_reset : assert (!after_reset_q || !m_tvalid);
      offer_stays : assert (!m_waits_q || m_tvalid && m_beat == m_beat_q);
      offer_does_not_wait : assert (m_tvalid || !(full_q && m_open_q && !m_looped_q));
      if (m_tvalid) begin
        packets_do_not_mix : assert (!m_open_q || m_tdata[7] == m_looped_q);
        in_order_and_once : assert (m_tdata[3:0] == {received_q[m_tdata[7]*2+:2], m_count_q});
        as_it_was_sent :
        assert ({m_tid, m_tlast, m_tkeep} == {m_tdata[6:5], m_tdata[4] || !m_tlast});
        sender_and_damage_are_told :
        assert (m_tuser == {m_tlast && m_has_hole_q, DEST_BITS'(2)});
      end
    end
  end
endmodule
