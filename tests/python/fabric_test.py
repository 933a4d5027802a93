"""A fabric that another simulator steps."""

import random
import unittest

import flitcube
from support import Case


def random_rows(seed):
    draw = random.Random(seed).randrange
    return sorted(({"cycle": draw(60), "source": draw(8), "target": draw(8), "bytes": draw(90)}
                   for _ in range(80)), key=lambda row: row["cycle"])


class SteppedFabric(Case):
    def test_takes_the_cycles_of_send_on_every_engine(self):
        for seed, engine in enumerate(["fast", "fast", "fast", "pins", "rtl"]):
            keywords = dict(topology="cube:4", seed=seed, routing=["dor", "valiant"][seed % 3 // 2],
                            set={"node.startup_cycles": 3 * (seed % 2), "node.max_packet_flits": 9})
            rows = random_rows(seed)
            fabric = flitcube.Fabric(engine=engine, **keywords)
            arrived = []
            for row in rows:
                arrived += fabric.advance(row["cycle"] - fabric.now)
                fabric.send(row["source"], row["target"], row["bytes"])
            self.assertEqual(fabric.in_flight, len(rows) - len(arrived))
            arrived += fabric.drain()
            expected = flitcube.send(packets=rows, **keywords)
            self.assertEqual([{key: getattr(each, key) for key in expected["packets"][0]}
                              for each in sorted(arrived, key=lambda each: each.id)],
                             expected["packets"])
            self.assertEqual(fabric.counters["blocked_cycles"], expected["blocked_cycles"])

    def test_gives_a_message_in_the_step_that_holds_its_cycle(self):
        fabric = flitcube.Fabric("cube:2")
        self.assertEqual((fabric.advance(10**9), fabric.now), ([], 10**9))
        self.assertEqual(fabric.send(0, 3, 16), 0)
        while not (arrived := fabric.advance()):
            pass
        self.assertEqual((arrived[0].created, arrived[0].delivered), (10**9, fabric.now - 1))

    def test_refuses_a_bad_message_and_goes_on(self):
        fabric = flitcube.Fabric("cube:2")
        for message in [(0, 4, 1), (-1, 0, 1), (0, 1, 2**31), (0, 1, 1, 1)]:
            with self.subTest(message), self.refused(""):
                fabric.send(*message)
        with self.refused("cycles is -1"):
            fabric.advance(-1)
        self.assertEqual((fabric.send(0, 1, 1), len(fabric.drain())), (0, 1))

    def test_on_systemc_take_turns_with_each_other(self):
        fabrics = [flitcube.Fabric("cube:2", engine="pins") for _ in range(2)]
        for fabric in fabrics:
            fabric.send(0, 3, 40)
        arrived = [each.delivered for _ in range(30) for one in fabrics for each in one.advance()]
        self.assertEqual(arrived, [arrived[0]] * 2)


if __name__ == "__main__":
    unittest.main()
