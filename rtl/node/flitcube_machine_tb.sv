// Runs a flitcube_test_core on each node of flitcube_machine, with memories that stall at random.
// Prints PASS, or ends with $fatal and says where it failed.
module flitcube_machine_tb #(
    parameter int SEED = 1,
    parameter bit STALLS = 1'b1
);
  localparam int Patience = 20_000 + 100 * flitcube_network_pkg::TestPatienceCycles;

  logic clk_i = 1'b0;
  logic rst_ni;
  int cycles, silent;

  `include "flitcube_test_rig.svh"

  wire [Endpoints-1:0] finished;
  wire unused_blocked = ^blocked_o;

  assign rst_ni = cycles > 1;
  initial forever #1 clk_i = !clk_i;

  for (genvar n = 0; n < Endpoints; n++) begin : g_core
    flitcube_test_core #(n, SEED) u_core (
        .clk_i,
        .rst_ni,
        .s_axil_awvalid(s_axil_awvalid[n]),
        .s_axil_awready(s_axil_awready[n]),
        .s_axil_awaddr(s_axil_awaddr[n*8+:8]),
        .s_axil_wvalid(s_axil_wvalid[n]),
        .s_axil_wready(s_axil_wready[n]),
        .s_axil_wdata(s_axil_wdata[n*32+:32]),
        .s_axil_wstrb(s_axil_wstrb[n*4+:4]),
        .s_axil_bvalid(s_axil_bvalid[n]),
        .s_axil_bready(s_axil_bready[n]),
        .s_axil_bresp(s_axil_bresp[n*2+:2]),
        .s_axil_arvalid(s_axil_arvalid[n]),
        .s_axil_arready(s_axil_arready[n]),
        .s_axil_araddr(s_axil_araddr[n*8+:8]),
        .s_axil_rvalid(s_axil_rvalid[n]),
        .s_axil_rready(s_axil_rready[n]),
        .s_axil_rdata(s_axil_rdata[n*32+:32]),
        .s_axil_rresp(s_axil_rresp[n*2+:2]),
        .irq_o(irq_o[n]),
        .asleep_i(asleep_i[n]),
        .role_i(role_i[n*32+:32]),
        .memory_bytes_i(memory_bytes_i[n*32+:32]),
        .command_valid_i(command_valid_i[n]),
        .command_ready_o(command_ready_o[n]),
        .command_at_i(command_at_i[n*32+:32]),
        .command_bytes_i(command_bytes_i[n*32+:32]),
        .command_taken_o(command_taken_o[n]),
        .busy_o(busy_o[n]),
        .done_o(done_o[n]),
        .job_write_i(job_write_i[n]),
        .job_address_i(job_address_i[n*32+:32]),
        .stray_o(stray_o[n]),
        .address_i(reads[n] ? addresses[n] : '0),
        .line_o(lines[n]),
        .write_i(writes[n]),
        .written_i(written[n]),
        .finished_o(finished[n])
    );

    always @(posedge clk_i) begin
      if (silent == Patience && !finished[n]) $fatal(1, "FAIL: node %0d never finishes", n);
    end
  end

  always @(posedge clk_i) begin
    cycles <= cycles + 1;
    silent <= {m_axi_rvalid, m_axi_bvalid} != '0 ? 0 : silent + 1;
    if (&finished) begin
      $display("PASS: every byte and every event was right, in %0d cycles", cycles);
      $finish;
    end
  end
endmodule
