"""One headless Chromium, opening the pages that flitcube writes."""

import hashlib
import json
import os
import shutil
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
        canvas = f"document.querySelector('#{section} canvas')"
        return self.evaluate(f"(chart => {expression})(Chart.getChart({canvas}))")

    def picture(self, section: str) -> str:
        """A digest of what the canvas of a section shows."""
        image = self.evaluate(f"document.querySelector('#{section} canvas').toDataURL()")
        return hashlib.sha256(image.encode()).hexdigest()

    def complaints(self) -> list[str]:
        """Console messages and network requests since the last call."""
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        urls = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        requests = [url for url in urls if not url.startswith(("file:", "data:"))]
        return requests + [entry["message"] for entry in self.driver.get_log("browser")]
