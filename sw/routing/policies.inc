// Every routing policy: its name, the function of this folder that makes it, whether it needs both
// classes of virtual channel, and its help.
FLITCUBE_ROUTING("dor", make_dor, false, "the topology's own routes; dimension order on a cube")
FLITCUBE_ROUTING("valiant", make_valiant, true, "by way of a random node; needs router.vcs >= 2")
