// The store of whole packets, between any master and any back-pressure. A beat's data is whether it
// is the last, and its number. Its note numbers the packets that are short enough.
module flitcube_store_properties #(
    parameter int MAX_BEATS = 2
) (
    input logic clk_i,
    input logic tvalid_i, tlast_i, tready_i
);
  localparam logic [1:0] Most = 2'(MAX_BEATS);

  logic rst_ni;
  logic [2:0] tdata_o;
  logic [1:0] written_q, read_q, sent_q, received_q, idle_q, note_o, beats_o;
  logic tready_o, tvalid_o, tlast_o, too_long_o, dropped_q, waits_q, ends;

  flitcube_packet_store #(
      .FLIT_BITS(3),
      .NOTE_BITS(2),
      .MAX_BEATS(MAX_BEATS),
      .DEPTH(3)
  ) u_store (
      .tdata_i({tlast_i, written_q}),
      .note_i (sent_q),
      .*
  );

  assign ends = tvalid_i && tready_o && tlast_i;

  initial rst_ni = 1'b0;
  always @(posedge clk_i) rst_ni <= 1'b1;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {written_q, read_q, sent_q, received_q, idle_q, dropped_q, waits_q} <= '0;
    end else begin
      if (tvalid_i && tready_o) written_q <= tlast_i ? '0 : written_q + (written_q < Most);
      if (tvalid_o && tready_i) read_q <= tlast_o ? '0 : read_q + 1'b1;
      sent_q <= sent_q + (ends && written_q < Most);
      received_q <= received_q + (tvalid_o && tready_i && tlast_o);
      idle_q <= tready_o || tvalid_o ? '0 : idle_q + 1'b1;
      dropped_q <= ends && written_q == Most;
      waits_q <= tvalid_o && !tready_i;
    end
  end

  always_comb begin
    if (rst_ni) begin
      pin_is_right : assert (too_long_o == dropped_q);
      offer_stays : assert (!waits_q || tvalid_o);
      // Only while it discards a packet does it neither take nor offer.
      never_hangs : assert (idle_q <= Most);
      if (tvalid_o) begin
        whole_and_in_order : assert ({note_o, tdata_o} == {received_q, tlast_o, read_q});
        only_what_was_sent : assert (sent_q != received_q);
        length_is_true : assert (beats_o > read_q && tlast_o == (read_q + 1 == beats_o));
      end
    end
  end
endmodule
