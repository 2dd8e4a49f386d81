"""Write the plain text that the teacher labels for the small coreference model, each text with its scheme."""

import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from asp_hf import Document
from hub_cards.sources.command import Files, command_line, run
from hub_cards.sources.repositories import Cache
from hub_cards.sources.teacher_text import prose_and_stories, runs


def files(data: Path, cache: Cache) -> Files:
    prose, stories = prose_and_stories(data, cache)
    random = Random(0)

    def sample(texts: list[str], share: float, scheme: str) -> list[Document]:
        return [Document(text, scheme=scheme) for text in random.sample(texts, round(share * len(texts)))]

    openings = [next(runs(text, (1, 2, 2, 3, 4), random)) for text in prose + stories]
    # Each scheme gets mostly the kind of text that it was made for, and a little of the other.
    texts = [
        *sample(prose + stories[::3], 1 / 2, "ontonotes"),
        *sample(stories + prose[::12], 2 / 3, "litbank"),
        *sample(openings, 1 / 4, "ontonotes"),
    ]
    yield "coref-text", texts


if __name__ == "__main__":
    run(command_line(__doc__), files)
