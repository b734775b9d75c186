"""Opens the pages of the foretick command in Chromium. Usage: pages_test.py FORETICK"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

HERE = Path(__file__).resolve().parent
DUEL = HERE / "duel.toml"
REPLAYS = HERE.parent / "replay" / "kept"
FORETICK = sys.argv.pop(1)
CHROMIUM = shutil.which("chromium")
SKIPPED = 77

OUR_ELEMENTS = set("html head meta title style body h1 h2 p dl div dt dd figure figcaption span "
                   "svg g path rect text table tbody tr th td".split())


class Pages(unittest.TestCase):
    browser: Browser
    scratch: Path

    @classmethod
    def setUpClass(cls) -> None:
        assert CHROMIUM
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = Browser(CHROMIUM, cls.scratch / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.page = self.scratch / f"{self.id()}.html"

    def write(self, *arguments: object, status: int = 0) -> str:
        done = subprocess.run([FORETICK, *map(str, arguments), "--html", self.page],
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def show(self, *arguments: object, status: int = 0) -> None:
        """Every page must load nothing else, raise no complaint, and have only our elements."""
        self.write(*arguments, status=status)
        self.browser.open(self.page)
        self.assertLessEqual(set(self.browser.each("*", "e.localName")), OUR_ELEMENTS)
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"] for each in requests], [self.page.as_uri()])
        self.assertEqual(self.browser.heard("Log.entryAdded"), [])

    def facts(self) -> dict[str, str]:
        return dict(zip(self.browser.each("dt"), self.browser.each("dd")))

    def heights(self, title: str) -> list[float]:
        """Of the lines in a plot, as they are drawn."""
        heights: list[float] = self.browser.each(
            f"svg[aria-label='{title}'] path[fill=none]", "e.getBBox().height")
        return heights

    def test_a_scenario_has_lanes_messages_and_plots(self) -> None:
        self.show("sim", DUEL)
        self.assertEqual(self.facts()["Expectations held"], "1 of 1")
        texts = self.browser.each("#lanes text")
        for text in "client of hero", "server", "hero: Cast predicted", "hero: apply Stun":
            self.assertIn(text, texts)
        self.assertEqual(self.browser.each(".message.c0"), ["activate Cast"] * 2)
        self.assertIn("blocked", self.browser.each(".message.bad")[0])
        self.assertIn("accepted", self.browser.each(".message.good")[0])
        server, client = self.heights("Health of dummy")
        self.assertGreater(server, 20)
        self.assertEqual(client, server)

    def test_a_failed_scenario_still_gets_its_page(self) -> None:
        scenario = self.scratch / "<img src=x onerror=alert(1)>'.toml"
        scenario.write_text(DUEL.read_text().replace("is = 70", "is = 5"))
        self.show("sim", scenario, status=1)
        self.assertEqual(self.browser.each("h1"), [scenario.name])
        self.assertIn("expected 5, but found 70", self.browser.each(".warning")[0])

    def test_a_long_scenario_gives_a_page_of_bounded_size(self) -> None:
        scenario = self.scratch / "long.toml"
        scenario.write_text(DUEL.read_text().replace('"2s"', '"20ms"').replace(
            "tick_rate = 50", 'tick_rate = 50\nlength = "400s"').replace("Mana = 20", "Mana = 0"))
        self.show("sim", scenario, "--quiet", status=1)
        self.assertLess(self.page.stat().st_size, 2_000_000)
        self.assertIn("The lanes are full", self.browser.each(".warning")[-1])

    def test_lanes_and_plots_stop_at_their_limits(self) -> None:
        for over in 0, 1:
            players, attributes = range(4 + over), range(24 + over)
            scenario = self.scratch / "crowd.toml"
            scenario.write_text("\n".join([
                'do = [{ at = "100ms", actor = "p0", apply = "Change" }]',
                '[scenario]\nlength = "1s"',
                "[actors]", *(f"p{n} = {{ player = true }}" for n in players),
                "[attributes]", *(f"A{n} = 1" for n in attributes),
                *(f'[[effects.Change.modifiers]]\nattribute = "A{n}"\nop = "add"\nvalue = 1'
                  for n in attributes)]))
            self.show("sim", scenario, "--overwrite")
            self.assertEqual(len(self.browser.each("figcaption")), 24)
            self.assertEqual("".join(self.browser.each("#lanes text")).count("client of"), 4)
            self.assertEqual(len(self.browser.each(".warning")), 2 * over)

    def test_a_replay_has_traffic_costs_and_corrections(self) -> None:
        self.show("inspect", REPLAYS / "client-1.ftr")
        self.assertGreater(self.heights("Bytes a second")[0], 0)
        self.assertGreater(self.heights("Corrections a second")[0], 0)
        for title in "Costliest classes", "Costliest fields":
            widths = self.browser.each(f"svg[aria-label^='{title}'] rect", "e.getBBox().width")
            self.assertEqual(widths, sorted(widths, reverse=True))
            self.assertGreater(widths[0], widths[-1])
        self.assertEqual(len(self.browser.each("tr")) - 1, int(self.facts()["Corrections"]))

    def test_names_in_a_replay_stay_text(self) -> None:
        self.show("inspect", REPLAYS / "hostile-names.ftr")
        self.assertIn("</script>", self.browser.each("p")[0])
        self.assertIn("</script>", "".join(self.browser.each("svg text")))

    def test_a_file_is_replaced_only_when_asked(self) -> None:
        for command in ("sim", DUEL), ("inspect", REPLAYS / "server-1.ftr"):
            self.page.write_text("precious")
            self.assertIn("--overwrite", self.write(*command, status=2))
            self.write(command[0], HERE / "missing", "--overwrite", status=2)
            self.assertIn("the file to read",
                          self.write(command[0], self.page, "--overwrite", status=2))
            self.assertEqual(self.page.read_text(), "precious")
            self.write(*command, "--overwrite")
            self.assertIn("<!DOCTYPE html>", self.page.read_text())

    def test_a_full_disk_is_an_error(self) -> None:
        self.page = Path("/dev/full")
        self.assertIn("No space left", self.write("sim", DUEL, "--overwrite", status=2))


if __name__ == "__main__":
    if CHROMIUM is None:
        print("Skipped: there is no chromium on the PATH.")
        sys.exit(SKIPPED)
    unittest.main()
