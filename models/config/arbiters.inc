// Every arbiter: its enumerator, its name in settings and in the RTL, and the function of
// models/router/ that makes it. The including file says what a row becomes.
FLITCUBE_ARBITER(kRoundRobin, "round-robin", make_round_robin)
FLITCUBE_ARBITER(kFixed, "fixed", make_lowest)
FLITCUBE_ARBITER(kLeastRecent, "least-recent", make_least_recent)
