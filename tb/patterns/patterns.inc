// Every pattern: its name, the arguments that may follow it, the function of this folder that makes
// it, and its help.
FLITCUBE_PATTERN("uniform", "", uniform_pattern, "any node, the source included")
FLITCUBE_PATTERN("bitcomp", "", bitcomp_pattern, "the address with every bit flipped")
FLITCUBE_PATTERN("bitrev", "", bitrev_pattern, "the address's bits in reverse")
FLITCUBE_PATTERN("transpose", "", transpose_pattern, "the address's halves swapped")
FLITCUBE_PATTERN("shuffle", "", shuffle_pattern, "the address rotated left by one bit")
FLITCUBE_PATTERN("neighbor", "", neighbor_pattern, "a random neighbour")
FLITCUBE_PATTERN("hotspot", ":NODE:SHARE", hotspot_pattern, "uniform, but for a share to one node")
FLITCUBE_PATTERN("randperm", "", randperm_pattern, "a permutation that the seed chooses")
FLITCUBE_PATTERN("tornado", "", tornado_pattern, "just short of halfway along each dimension")
