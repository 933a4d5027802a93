// Every routing policy: its name, the function of this folder that makes it, whether it needs both
// classes of virtual channel, and its help.
FLITCUBE_ROUTING("dor", make_dor, false, "the topology's own routes; dimension order on a cube")
FLITCUBE_ROUTING("minimal", make_minimal, false, "shortest and balanced; the default where dor is not")
FLITCUBE_ROUTING("least-delay", make_least_delay, false, "as minimal, but shortest in link cycles")
FLITCUBE_ROUTING("spray", make_spray, true, "a random shortest route for each packet")
FLITCUBE_ROUTING("valiant", make_valiant, true, "by way of a random node")
FLITCUBE_ROUTING("ugal", make_ugal, true, "a shortest route or a detour, as the source is held up")
FLITCUBE_ROUTING("adaptive", make_adaptive, false, "routers choose among shortest ways; on cubes and meshes")
