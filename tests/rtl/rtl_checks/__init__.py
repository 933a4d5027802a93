"""The checks of docs/checking-rtl.md, one a module; scripts/verify-rtl runs them.

Two are the evidence for the router. Proofs cover any traffic, but only small routers. Lockstep
covers many sizes, but only the traffic that is tried. The others test those two, the tools and what
`export` adds.
"""
