"""Replace what identifies people in a folder of mail: python examples/deidentify_mail.py inbox/ clean/

A person has one pseudonym in all mails. Each mail becomes a numbered text file, since a file's name can identify too.
No model finds everything, so read the results before you share them.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer, RecognizerRegistry
from presidio_analyzer.nlp_engine import NoOpNlpEngine

from asp_hf.formats import read_documents
from asp_hf.integrations.presidio import ASPRecognizer

Found = tuple[int, int, str]
# Presidio's own recogniser of addresses downloads a list of domains, and passes over those that are not on it.
PATTERNS = {
    "EMAIL_ADDRESS": r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*",
    "NUMBER": r"(?<![\w+])(?:\+|[a-z]+-?)?\d(?:[ ().-]{0,2}\d){6,}",
    # The name before an address in a header.
    "PERSON": r"(?<=^(?:From|Reply-To|To|Cc|Bcc): (?:[^\n]*@[\w.-]+>?, )?\"?)[^\s\"<>@][^\n\"<>@]*?(?=\"? <)",
}
TITLE = re.compile(r"(?i)^(?:mr|mrs|ms|miss|dr|prof)\b\.?\s*")
WORD = re.compile(r"\w+")


def analyzer(model: str) -> AnalyzerEngine:
    patterns = [PatternRecognizer(name, patterns=[Pattern(name, regex, 1.0)]) for name, regex in PATTERNS.items()]
    registry = RecognizerRegistry([ASPRecognizer(model), *patterns])
    return AnalyzerEngine(registry, nlp_engine=NoOpNlpEngine([{"lang_code": "en", "model_name": "none"}]))


def words_of(value: str) -> frozenset[str]:
    """The same for "Dr. Ana Lima" and "LIMA, Ana"."""
    return frozenset(WORD.findall(TITLE.sub("", value).casefold()))


class Pseudonyms:
    def __init__(self, people: set[frozenset[str]]) -> None:
        self.bearers: dict[str, set[frozenset[str]]] = defaultdict(set)
        for person in people:
            for word in person:
                self.bearers[word] |= {person} if len(person) > 1 else set()
        self.given: dict[tuple[str, object], str] = {}
        self.counts = Counter[str]()

    def of(self, entity: str, value: str, in_this_mail: set[frozenset[str]]) -> str:
        """A lone "Lima" is the only Lima of its mail, or else of the folder. In doubt it has a pseudonym of its own."""
        key: object = "".join(WORD.findall(value.casefold()))
        if entity == "PERSON":
            key = words = words_of(value)
            bearers = self.bearers.get(min(words), set()) if len(words) == 1 else set()
            if len(bearers := bearers & in_this_mail or bearers) == 1:
                (key,) = bearers
        if (entity, key) not in self.given:
            self.counts[entity] += 1
            self.given[entity, key] = f"<{entity}_{self.counts[entity]}>"
        return self.given[entity, key]

    def known_names(self, text: str) -> Iterator[Found]:
        """A name that was found anywhere is replaced everywhere."""
        for word in WORD.finditer(text):
            if word[0][0].isupper() and len(word[0]) > 1 and word[0].casefold() in self.bearers:
                yield *word.span(), "PERSON"


def merged(spans: list[Found], text: str) -> list[Found]:
    """Spans that overlap become one, so that no piece is left. So do the words of a name."""
    whole: list[Found] = []
    for start, end, entity in sorted(spans, key=lambda span: (span[0], -span[1], span[2] not in PATTERNS)):
        last = whole[-1] if whole else None
        if last and (start < last[1] or (entity == last[2] == "PERSON" and text[last[1] : start] == " ")):
            whole[-1] = (last[0], max(end, last[1]), last[2])
        else:
            whole.append((start, end, entity))
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--model", default="open")
    arguments = parser.parse_args()

    mails = list(read_documents(arguments.mail))
    arguments.output.mkdir(parents=True)
    engine = analyzer(arguments.model)
    found = [[(r.start, r.end, r.entity_type) for r in engine.analyze(mail.text, "en")] for mail in mails]
    people = [
        {words_of(mail.text[start:end]) for start, end, entity in merged(spans, mail.text) if entity == "PERSON"}
        for mail, spans in zip(mails, found, strict=True)
    ]
    pseudonyms = Pseudonyms(set().union(*people))
    for number, (mail, spans, present) in enumerate(zip(mails, found, people, strict=True), start=1):
        text, clean, place = mail.text, "", 0
        for start, end, entity in merged([*spans, *pseudonyms.known_names(text)], text):
            clean, place = clean + text[place:start] + pseudonyms.of(entity, text[start:end], present), end
        (arguments.output / f"{number}.txt").write_text(clean + text[place:] + "\n", encoding="utf-8")
        print(f"{mail.source} -> {number}.txt")


if __name__ == "__main__":
    main()
