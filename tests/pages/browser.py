"""One headless Chromium, opening the pages that flitcube writes."""

import json
import os
import shutil
import time
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1200,1000",
]


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"{name} is not on the PATH; install chromium and chromium-driver")
    return path


class Browser:
    HOME = Keys.HOME

    def __init__(self) -> None:
        options: Any = ChromeOptions()
        options.binary_location = program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver: Any = Chrome(service=Service(program("chromedriver")), options=options)

    def open(self, page: Path) -> None:
        self.driver.get(page.as_uri())

    def evaluate(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")

    def next_frame(self) -> None:
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def wait_until(self, condition: str) -> None:
        self.driver.execute_async_script(
            f"const poll = () => {condition} ? arguments[0]() : setTimeout(poll, 50); poll()"
        )

    def set_theme(self, theme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.next_frame()

    def find(self, selector: str) -> Any:
        found = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def texts(self, selector: str) -> list[str]:
        return list(
            self.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")
        )

    def choose(self, selector: str, value: str) -> None:
        self.find(f'{selector} option[value="{value}"]').click()

    def pointer_at(self, selector: str, x: float, y: float) -> Any:
        """Actions that start `x` and `y` pixels from the middle of an element."""
        actions: Any = ActionChains(self.driver, duration=0)  # type: ignore[no-untyped-call]
        return actions.move_to_element_with_offset(self.find(selector), x, y)

    def chart(self, section: str, expression: str) -> Any:
        """Evaluates `expression` with `chart` as the chart of a section."""
        plot = f"document.querySelector('#{section} .plot')"
        return self.evaluate(f"(chart => {expression})({plot})")

    def saved(self, section: str, kind: str, folder: Path) -> str:
        """The file that a chart's button saves."""
        where = {"behavior": "allow", "downloadPath": str(folder)}
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", where)
        self.find(f"#{section} button.{kind}").click()
        deadline = time.monotonic() + 60
        while not (files := [f for f in folder.glob(f"*-{section}.{kind}") if f.stat().st_size]):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{section} saved no {kind} file")
            time.sleep(0.02)
        text = files[0].read_text()
        files[0].unlink()
        return text

    def complaints(self) -> list[str]:
        """Console messages and network requests since the last call."""
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        urls = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        requests = [url for url in urls if not url.startswith(("file:", "data:", "blob:"))]
        return requests + [entry["message"] for entry in self.driver.get_log("browser")]
