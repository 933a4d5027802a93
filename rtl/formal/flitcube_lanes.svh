  // A lane is one virtual channel of one input or output. A set of them has one bit for each.

  function automatic logic [Lanes-1:0] lanes_of(input logic [Channels-1:0] some_channels,
                                                input logic [AllVcs-1:0] some_vcs);
    for (int o = 0; o < Lanes; o++) lanes_of[o] = some_channels[o/AllVcs] && some_vcs[o%AllVcs];
  endfunction

  function automatic logic [Channels-1:0] channels_of(input logic [Lanes-1:0] some_lanes);
    for (int c = 0; c < Channels; c++) channels_of[c] = |some_lanes[c*AllVcs+:AllVcs];
  endfunction

  function automatic logic [AllVcs-1:0] vcs_of(input logic [Lanes-1:0] some_lanes);
    vcs_of = '0;
    for (int c = 0; c < Channels; c++) vcs_of = vcs_of | some_lanes[c*AllVcs+:AllVcs];
  endfunction

  // Where copies from these input lanes leave: each keeps its virtual channel.
  function automatic logic [Lanes-1:0] copy_lanes_of(input logic [Lanes-1:0] some_lanes);
    copy_lanes_of = !Copies ? '0 :
        (AllPort ? some_lanes : Lanes'(vcs_of(some_lanes))) << LINKS * AllVcs;
  endfunction

  /* verilator lint_off UNUSEDPARAM */
  localparam logic [Lanes-1:0] EjectionLanes = {Lanes{1'b1}} << LINKS * AllVcs;
  localparam logic [Lanes-1:0] EscapeLanes = {(Channels * VNETS) {VCS'(1)}};
  /* verilator lint_on UNUSEDPARAM */
