    // The router's settings, and what follows from them, for all that stands around a router. It
    // belongs in a list of parameters, before the last. flitcube writes out the macro, with
    // every `router.*` setting, so no module lists them. flitcube_router derives these values
    // again, so that rtl/*.sv needs no other file.
    /* verilator lint_off UNUSEDPARAM */
    `FLITCUBE_SETTINGS
    localparam int AllVcs = VNETS * VCS,
    localparam int Channels = LINKS + (PORTS == "all" ? LINKS : PORTS == "none" ? 0 : 1),
    localparam int Lanes = Channels * AllVcs,
    localparam int FlitBits = 8 * FLIT_BYTES,
    localparam int VcBits = AllVcs > 1 ? $clog2(AllVcs) : 1,
    localparam int CountBits = $clog2(BUFFER_FLITS + 1),
    localparam bit AllPort = PORTS == "all",
    localparam bit NeedsTail = SWITCHING == "store-and-forward",
    localparam bit NeedsRoom = SWITCHING == "cut-through" || NeedsTail,
    localparam bit Acks = SWITCHING == "circuit",
    localparam bit NeedsEmpty = VC_RELEASE == "credit",
    localparam bit Speculates = VC_ALLOCATOR == "speculative",
    localparam bit Claims = VC_ALLOCATOR != "combined",
    localparam bit Reserves = AllVcs > 1 && ARBITER == "round-robin" && !Claims,
    localparam bit SharedInputs = AllVcs > 1 && CROSSBAR == "per-input",
    /* verilator lint_on UNUSEDPARAM */
