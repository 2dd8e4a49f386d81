"""Write sentences that state, deny or lack CoNLL04's relations, and plain ones for the teacher to label."""

import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from asp_hf import Document
from hub_cards.sources import few_nerd
from hub_cards.sources.command import Files, command_line, run
from hub_cards.sources.contrasts import contrasts, names_in
from hub_cards.sources.editing import relabel
from hub_cards.sources.repositories import Cache
from hub_cards.sources.teacher_text import prose_and_stories, runs

CONLL04 = {
    "person": "Peop",
    "organization": "Org",
    "location": "Loc",
    "employer": "Work_For",
    "residence": "Live_In",
    "headquarters location": "OrgBased_In",
    "killed": "Kill",
}


def files(data: Path, cache: Cache) -> Files:
    prose, _ = prose_and_stories(data, cache)
    random = Random(0)
    sentences = [sentence for text in prose for sentence in runs(text, (1,), random) if 30 < len(sentence) < 400]
    yield "ere-text", map(Document, random.sample(sentences, 50_000))

    made_up = list(relabel(contrasts(1500, names_in(few_nerd.fully_marked(cache))), CONLL04))
    yield "ere-contrasts", made_up
    yield "ere-contrasts-third", made_up[::3]


if __name__ == "__main__":
    run(command_line(__doc__), files)
