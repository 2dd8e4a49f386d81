"""Write the plain text that the teacher labels for the small entity model, in passages of one to seven sentences."""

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
    passages = (passage for text in prose + stories[::6] for passage in runs(text, (1, 1, 2, 4, 7, 7), random))
    yield "ner-text", (Document(passage) for passage in passages if len(passage) < 1500)


if __name__ == "__main__":
    run(command_line(__doc__), files)
