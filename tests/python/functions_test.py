"""Patterns, routings and networks of the caller's own."""

import unittest
from pathlib import Path

import flitcube
import networkx
import numpy
from support import Case, figures

MESH = flitcube.Network("mesh:4x4")


def but_routing(result):
    return figures(result) | {"routing": None}


def clockwise(source, target):
    return [(source + step) % 5 for step in range((target - source) % 5 + 1)]


def over_a_dateline(source, target):
    nodes = clockwise(source, target)
    return [(nodes, [int(node < source) for node in nodes[:-1]])]


def either_way(source, target):
    """X first in the lower class, or Y first in the upper."""
    return [(MESH.route(source, target), "lower"), (MESH.route(target, source)[::-1], "upper")]


class Patterns(Case):
    def test_equal_a_file_of_flows_in_every_form(self):
        Path("flows.csv").write_text(
            "source,target,weight\n" + "".join(f"{node},{node ^ 5},1\n" for node in range(8)))
        expected = figures(flitcube.traffic(topology="cube:3", pattern="file:flows.csv"))
        matrix = numpy.array([[int(to == node ^ 5) for to in range(8)] for node in range(8)])
        for pattern in (lambda node: {node ^ 5: 2.5}, lambda node: numpy.int64(node ^ 5),
                        lambda node: [node ^ 5], matrix):
            result = flitcube.traffic(topology="cube:3", pattern=pattern)
            self.assertEqual(figures(result), expected)

    def test_give_each_source_the_rate_and_its_targets_their_shares(self):
        targets = {0: {1: 3, 2: 1}, 3: {0: 100}}
        flows = flitcube.traffic(topology="cube:2", pattern=targets.get, rate=0.4,
                                 cycles=100_000).table("flows")
        self.assertEqual(list(zip(flows.source, flows.target)), [(0, 1), (0, 2), (3, 0)])
        numpy.testing.assert_allclose(flows.offered, [0.3, 0.1, 0.4], rtol=0.1)

    def test_are_asked_once_for_each_rank_of_their_place(self):
        asked = []
        flitcube.run({"topology": "cube:3", "traffic": {
            "a": {"on": "1x0", "pattern": lambda rank: asked.append(rank) or 1 - rank},
            "b": {"on": "0xx", "pattern": lambda rank: asked.append(10 + rank) or 0}}})
        self.assertEqual(asked, [0, 1, 10, 11, 12, 13])

    def test_that_are_wrong_name_their_call(self):
        for message, pattern in [(r"pattern\(0\): '4' is no node", lambda node: 4),
                                 ("no weight", lambda node: {0: "x"}),
                                 ("no weight", lambda node: {0: float("nan")}),
                                 ("no list of targets", lambda node: 1.5),
                                 ("no source a target", lambda node: {})]:
            with self.subTest(message), self.refused(message):
                flitcube.traffic(topology="cube:2", pattern=pattern)
        self.assertRaises(ZeroDivisionError, flitcube.traffic, topology="cube:2",
                          pattern=lambda node: 1 // node)


class Routings(Case):
    def test_that_copy_a_policy_give_its_figures(self):
        for keywords in (dict(rate=0.3), dict(find_saturation=True),
                         dict(engine="pins", cycles=500)):
            own = flitcube.traffic(topology="mesh:4x4", routing=MESH.route, **keywords)
            self.assertEqual(but_routing(own),
                             but_routing(flitcube.traffic(topology="mesh:4x4", **keywords)))

    def test_are_asked_once_for_each_pair_and_never_in_the_run(self):
        asked = []
        flitcube.traffic(topology="mesh:4x4", find_saturation=True,
                         routing=lambda *pair: asked.append(pair) or MESH.route(*pair))
        self.assertEqual(asked, [(a, b) for a in range(16) for b in range(16) if a != b])

    def test_are_drawn_from_and_get_a_bound(self):
        keywords = dict(topology="mesh:4x4", pattern="transpose", set={"router.vcs": 2})
        own, dor = (flitcube.traffic(routing=each, **keywords) for each in (either_way, "dor"))
        self.assertAlmostEqual(own["saturation_bound"], 2 * dor["saturation_bound"])
        used = [len(each.table("channels").query("kind == 'link' and flits > 0"))
                for each in (own, dor)]
        self.assertGreater(*used)

    def test_that_can_deadlock_are_refused(self):
        with self.refused("can deadlock.*0->1, 1->2"):
            flitcube.traffic(topology="torus:5", routing=clockwise)
        with self.refused("need router.vcs of 2"):
            flitcube.traffic(topology="mesh:4x4", routing=either_way, set={"router.vcs": 1})
        result = flitcube.traffic(topology="torus:5", routing=over_a_dateline, rate=1)
        self.assertTrue(result["ok"] and result["saturated"])
        self.assertEqual(flitcube.traffic(topology="mesh:4x4", routing=either_way)
                         ["config"]["router"]["vcs"], 2)

    def test_are_checked_with_those_of_other_workloads(self):
        def y_first(source, target):
            return MESH.route(target, source)[::-1]

        with self.refused("could deadlock together"):
            flitcube.run({"topology": "mesh:4x4",
                          "traffic": {"a": {"routing": y_first}, "b": {"routing": "dor"}}})
        with self.refused("one routing function"):
            flitcube.run({"topology": "mesh:4x4",
                          "traffic": {"a": {"routing": y_first}, "b": {"routing": either_way}}})

    def test_serve_other_commands(self):
        keywords = dict(topology="torus:5", routing=over_a_dateline)
        packets = [{"cycle": 0, "source": 1, "target": 0, "bytes": 4}]
        self.assertEqual(flitcube.send(packets=packets, **keywords)["packets"][0]["hops"], 4)
        self.assertTrue(flitcube.collective(op="all-to-all", **keywords)["ok"])
        self.assertEqual(flitcube.Network(**keywords).route(1, 0), [1, 2, 3, 4, 0])
        self.assertEqual(flitcube.export(out="rtl", **keywords)["routing"], "function")
        with self.refused("other processes"):
            flitcube.sweep({"command": "traffic", "routing": clockwise}, out="swept")

    def test_that_are_wrong_name_their_call(self):
        for message, routing in [
            (r"routing\(0, 2\): .* no link from 0 to 2", lambda a, b: [a, b]),
            ("from node 0 to node 1 ends at node 0", lambda a, b: [a]),
            ("from the source on", lambda a, b: [b]),
            ("no route from node 0 to node 1", lambda a, b: []),
            ("no list of routes", lambda a, b: None),
            ("2 classes for a route of 1 hops", lambda a, b: [([a, b], [0, 1])]),
            ("a class is 'top'", lambda a, b: [([a, b], "top")]),
        ]:
            with self.subTest(message), self.refused(message):
                flitcube.traffic(topology="mesh:4x4", routing=routing)


class Networks(Case):
    def test_give_their_nodes_links_and_routes(self):
        self.assertEqual(flitcube.Network("mesh:8x8").route(0, 18), [0, 1, 2, 10, 18])
        tree = flitcube.Network("fattree:2,2")
        self.assertEqual((tree.endpoints, tree.nodes, len(tree.links())), (4, 8, 8))
        self.assertEqual(flitcube.Network("cube:2", fail_link=["0-1"]).neighbors(0), [2])
        with self.refused("target is 16"):
            MESH.route(0, 16)

    def test_are_lists_of_links_or_graphs(self):
        ring = [(0, 1), (1, 2), (2, 3), (0, 3)]
        graph = networkx.cycle_graph("abcd")
        graph.nodes["a"]["position"] = (0, 1)
        for topology in (ring, graph, graph.to_directed(), networkx.to_numpy_array(graph)):
            self.assertEqual(sorted(flitcube.Network(topology).links()), sorted(ring))
        result = flitcube.traffic(topology=ring)
        self.assertEqual(result["config"]["topology"], "file:<topology>")
        same = flitcube.run({"topology": graph, "traffic.a": {}})["workloads"]["a"]
        self.assertEqual(result["latency"], same["latency"])

    def test_keep_the_values_and_switches_of_a_graph(self):
        star = networkx.star_graph(["hub", 0, 1])
        star.nodes["hub"]["switch"] = True
        quick = flitcube.Fabric(star)
        star.edges["hub", 0]["cycles"] = 11
        slow = flitcube.Fabric(star)
        for fabric in (quick, slow):
            fabric.send(0, 1, 4)
        self.assertEqual(slow.drain()[0].delivered - quick.drain()[0].delivered, 10)
        self.assertEqual(flitcube.Network(star).endpoints, 2)


if __name__ == "__main__":
    unittest.main()
