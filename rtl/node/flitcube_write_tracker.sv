// A bit for each page at the start of a node's memory, which the job's writes set.
module flitcube_write_tracker #(
    parameter int PAGES = 1024  // a multiple of 32
) (
    input logic clk_i,
    input logic rst_ni,

    // Every page starts dirty.
    input  logic [31:0] bytes_i,
    input  logic [31:0] page_bytes_i,
    output logic        may_track_o,
    input  logic        track_i,

    input logic        job_write_i,
    input logic [31:0] job_address_i,

    input  logic [31:0] word_i,
    output logic [31:0] dirty_o,
    input  logic        take_i
);
  logic [PAGES-1:0] dirty_q, all, taken, written;
  logic [4:0] page_bits, page_bits_q;
  logic [31:0] pages, pages_q, page;

  function automatic logic [4:0] log2(input logic [31:0] power);
    log2 = '0;
    for (int i = 0; i < 32; i++) if (power[i]) log2 = 5'(i);
  endfunction

  assign page_bits = log2(page_bytes_i);
  assign pages = bytes_i == '0 ? '0 : (bytes_i - 1 >> page_bits) + 1;
  assign all = ~({PAGES{1'b1}} << pages);
  assign may_track_o = page_bytes_i == 32'd1 << page_bits &&
      page_bytes_i >= flitcube_node_pkg::MinPageBytes && pages <= PAGES;

  assign page = job_address_i >> page_bits_q;
  assign written = job_write_i && page < pages_q ? PAGES'(1) << page : '0;
  assign taken = take_i ? PAGES'(32'hFFFF_FFFF) << {word_i, 5'd0} : '0;
  assign dirty_o = 32'(dirty_q >> {word_i, 5'd0});

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {dirty_q, pages_q, page_bits_q} <= '0;
    else if (track_i) {dirty_q, pages_q, page_bits_q} <= {all, pages, page_bits};
    else dirty_q <= dirty_q & ~taken | written;
  end
endmodule
