    // A header, as docs/reference/router.md lays it out. It belongs after flitcube_settings.svh.
    /* verilator lint_off UNUSEDPARAM */
    localparam int CodeBits = $clog2(LINKS + 2),
    localparam int FieldBits = CodeBits + (VCS > 1 ? 2 : 0) + (MULTICAST != 0 ? 1 : 0),
    localparam int SpareBitsEach = ((FlitBits < 64 ? FlitBits : 64) - CodeBits) / LINKS,
    localparam int HopBits = SpareBitsEach < 1 ? 1 : SpareBitsEach < 8 ? SpareBitsEach : 8,
    localparam bit Adapts = ADAPTIVE != 0 && VCS > 1 && SpareBitsEach > 0,
    localparam bit Copies = MULTICAST != 0 && Channels > LINKS,
    // A packet's branches: itself, and then its copy.
    localparam int Branches = Copies ? 2 : 1,
    /* verilator lint_on UNUSEDPARAM */
