// A flit's tag. That of the watched one is 0, which an invented flit is most likely to have.
`define WATCHED 2'd0
`define NEXT 2'd1
`define OTHER 2'd2
`define EARLIER 2'd3
// Where the watched flit is, or the next. A spent header is gone as soon as it arrives.
`define AWAITED 2'd0
`define INSIDE 2'd1
`define GONE 2'd2
