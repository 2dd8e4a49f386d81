"""The CPU time that the page of a large made-up graph takes: to write, and to answer a reader in Chromium."""

import shutil
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable

import networkx as nx
from playwright.sync_api import Page, sync_playwright

from asp_hf.render.graph_page import graph_page

# The second frame starts only when the first has been painted.
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def made_up_graph(count: int) -> nx.MultiDiGraph:
    """One component with hubs, and a sentence for each edge."""
    shape, graph = nx.barabasi_albert_graph(count, 2, seed=0), nx.MultiDiGraph()
    graph.add_nodes_from((node, {"name": f"Company {node}", "type": f"kind {node % 5}"}) for node in shape)
    for number, (head, tail) in enumerate(shape.edges):
        text = f"Company {head} has bought a share in Company {tail}."
        evidence = [{"document": number, "start": 0, "end": len(text), "text": text}]
        graph.add_edge(head, tail, type=f"link {number % 5}", score=number % 100 / 100, evidence=evidence)
    return graph


def report(page: Page, name: str, act: Callable[[int], object]) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    seconds = []
    for turn in range(11):
        start = used()
        act(turn)
        page.evaluate(PAINTED)
        seconds.append(used() - start)
    print(f"{name}: {1000 * statistics.median(seconds):.0f} ms")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=2000)
    graph = made_up_graph(parser.parse_args().nodes)
    start = time.process_time()
    html = graph_page(graph)
    print(f"{graph}: {len(html.encode()) / 1e6:.1f} MB, written in {time.process_time() - start:.1f} s")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        report(page, "open", lambda _: page.set_content(html))
        report(page, "pan", lambda turn: page.keyboard.press("ArrowLeft" if turn % 2 else "ArrowRight"))
        report(page, "click", lambda turn: page.mouse.click(400 + 10 * turn, 400))
        report(page, "filter", lambda turn: page.fill("#score", "0.1" if turn % 2 else "0"))
        report(page, "search", lambda turn: page.fill("#search", f"company {turn}"))


if __name__ == "__main__":
    main()
