// Every network that has a name: the name, the arguments that follow it, the function of this
// folder that makes it, and its help.
FLITCUBE_TOPOLOGY("cube", ":N", make_hypercube, "a hypercube of N dimensions")
FLITCUBE_TOPOLOGY("bh", ":H,K,S", make_banyan_hypercube, "a Banyan-Hypercube: H levels of S^K nodes")
FLITCUBE_TOPOLOGY("mesh", ":AxB", make_mesh, "a mesh with these sides, of any dimensions")
FLITCUBE_TOPOLOGY("torus", ":AxB", make_torus, "a torus, likewise")
FLITCUBE_TOPOLOGY("fattree", ":K,N", make_fat_tree, "a fat tree: N levels of switches, K^N endpoints")
FLITCUBE_TOPOLOGY("dragonfly", ":P,A,H", make_dragonfly, "groups of A switches; P endpoints, H global links each")
FLITCUBE_TOPOLOGY("flatfly", ":K,N,C", make_flattened_butterfly, "a flattened butterfly: K^N switches of C endpoints")
