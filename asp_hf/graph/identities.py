"""Which entities of one document are one person or thing, and which pronouns and descriptions stand for it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex

from ..processing.aliases import Aliases, Owners, owners_of
from ..processing.document import Document, Span
from ..processing.english_lexicon import CONNECTIVES, GENDER_OF_PRONOUN, PERSON_LABELS, PRONOUNS
from ..processing.english_names import differ, is_title, name_in, read_name
from ..processing.english_possessives import end_of_name
from ..processing.questions import as_words
from ..processing.sentences import Sentences
from ..processing.spelling import on_one_line, plain_words
from .merging_within import Use, merge_names

_WORD_BEFORE = regex.compile(r"(?r)\b(\p{Lu}\p{L}+)\.?\s{1,2}\Z")
_PHONETIC = regex.compile("[ˈˌː]")
_OTHER_HEAD = regex.compile(r"(?i)\b\L<connectives>\b|['’]s?\s", connectives=CONNECTIVES)
_END_OF_HEAD = regex.compile(r"\s*($|[,(]|['’]s?$|who\b)")
_DESCRIPTION = regex.compile(
    r"(?i:the|this) (?: \s (?!\L<connectives>\s) [\w-]+ ){0,2} \s (?P<noun> \p{Ll}[\p{L}-]* ) (?: ['’]s )?",
    regex.VERBOSE,
    connectives=CONNECTIVES,
)
_SURE_OF_A_DESCRIPTION = 0.7
_SENTENCES_OF_A_NAME = 3
_LONGEST_TURN = 2000
_LABEL = r"^\h*+(?P<speaker>\p{Lu}[^\n:]{0,40})(?P<colon>:)"
_LAST_LABEL = regex.compile(rf"(?rm){_LABEL}|\n\h*\r?\n")


@dataclass(eq=False)
class Identity:
    """One person or thing in one document.

    Attributes:
        spellings: Its names as they are spelt there, with how often.
        names: The entities that name it.
        pronouns: The pronouns and short descriptions, such as `his` and `the company`, that stand for it.
        twin: One that it shares a sentence with, and is the same as unless a relation joins them.
    """

    type: str
    is_person: bool
    spellings: Counter[str] = field(default_factory=Counter)
    names: list[Span] = field(default_factory=list)
    pronouns: list[Span] = field(default_factory=list)
    twin: "Identity | None" = None


def identify(document: Document, sentences: Sentences, aliases: Aliases | None) -> list[Identity]:
    """Group the document's entities, and give them the pronouns and descriptions of their clusters."""
    entities = sorted((_with_title(document.text, span) for span in document.entities), key=lambda span: span.start)
    spellings = _spellings(document, [span for span in entities if _is_named(document.text_of(span))])
    named = list(_named_by_clusters(document, spellings))
    clusters = {span: number for number, spans in enumerate(named) for span in spans}
    owners = dict(_identities(document.text, spellings, clusters, sentences, owners_of(aliases)))
    identities = list(dict.fromkeys(owners[span] for span in spellings))
    for span, spelling in spellings.items():
        owners[span].names.append(span)
        owners[span].spellings[spelling] += 1
    in_entities = {offset for span in entities for offset in range(span.start, span.end)}
    for cluster, names in zip(document.clusters, named, strict=True):
        for span in cluster if names else ():
            # A cluster may hold names that were kept apart, so the last of them counts.
            owner = owners[names[max(0, bisect_right(names, span.start, key=lambda name: name.start) - 1)]]
            if _is_pronoun_of(document.text, span, owner) or _is_description(document.text, span, in_entities):
                owner.pronouns.append(span)
    _drop_drifted_pronouns(identities, sentences)
    return identities


def are_people(label: str, spellings: Collection[str]) -> bool:
    """Whether a type is one of people, as its name says or else most of its members' names do."""
    if as_words(label) in PERSON_LABELS:
        return True
    return 2 * sum(read_name(spelling).is_personal for spelling in spellings) > len(spellings) > 1


def speaker_at(text: str, offset: int) -> range:
    """In a transcript, where the name stands that heads the turn with this offset."""
    label = _LAST_LABEL.search(text, max(0, offset - _LONGEST_TURN), offset)
    speaker = label["speaker"] if label else None
    return range(*label.span("speaker")) if label and speaker and name_in(speaker) else range(0)


def _identities(
    text: str, spellings: dict[Span, str], clusters: dict[Span, int], sentences: Sentences, listed: Owners
) -> Iterator[tuple[Span, Identity]]:
    for label, spans in _by_usual_type(spellings).items():
        is_person = are_people(label, [spellings[span] for span in spans])
        uses = [
            Use(span, read_name(spellings[span], is_person), sentences.number_of(span), clusters.get(span))
            for span in spans
        ]
        aliases = {use.name: alias for use in uses if (alias := listed.get(plain_words(spellings[use.span])))}
        for group in merge_names(text, as_words(label), uses, aliases):
            identity = Identity(label, is_person)
            yield from ((use.span, identity) for use in group.uses)
            for doubtful in group.doubtful:
                twin = Identity(label, is_person, twin=identity)
                yield from ((use.span, twin) for use in doubtful)


def _with_title(text: str, span: Span) -> Span:
    """Entity models leave titles out, which makes one name of Mr. and Mrs. Bennet."""
    match = _WORD_BEFORE.search(text, max(0, span.start - 20), span.start)
    return replace(span, start=match.start()) if match and is_title(match[1].lower()) else span


def _is_named(words: str) -> bool:
    is_pronoun = words.lower() in PRONOUNS and not name_in(words)  # `US` is none.
    plain = " ".join(plain_words(words))
    return any(map(str.isalnum, plain)) and not is_pronoun and not is_title(plain) and not _PHONETIC.search(words)


def _spellings(document: Document, entities: Sequence[Span]) -> dict[Span, str]:
    """Under a label of any kind, `Nokia's` is `Nokia` if the text has that too, and `Parkinson's` stays whole."""
    spelt = {span: on_one_line(document.text_of(span)) for span in entities}
    known = {(span.type, spelling) for span, spelling in spelt.items()}
    for span in entities:
        bare = on_one_line(document.text[span.start : end_of_name(document.text, span, False)])
        spelt[span] = bare if (span.type, bare) in known else spelt[span]
    return spelt


def _by_usual_type(spellings: dict[Span, str]) -> dict[str, list[Span]]:
    """A type that a name has less than a third of the time is taken for a slip."""
    votes: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for span, spelling in spellings.items():
        votes[plain_words(spelling)][span.type or "entity"] += 1
    groups = defaultdict(list)
    for span, spelling in spellings.items():
        types, own = votes[plain_words(spelling)], span.type or "entity"
        groups[own if 3 * types[own] > types.total() else types.most_common(1)[0][0]].append(span)
    return groups


def _named_by_clusters(document: Document, entities: Iterable[Span]) -> Iterator[list[Span]]:
    """For each cluster, the entities that are the heads of its mentions, and not just somewhere inside them."""
    by_start = {span.start: span for span in entities}
    for cluster in document.clusters:
        inside = ((m, by_start[start]) for m in cluster for start in range(m.start, m.end) if start in by_start)
        heads = {span for mention, span in inside if _is_head(document.text, span, mention)}
        yield sorted(heads, key=lambda span: span.start)


def _is_head(text: str, entity: Span, mention: Span) -> bool:
    is_last = entity.end <= mention.end + 1 and _END_OF_HEAD.match(text[entity.end : mention.end])
    return bool(is_last) and not _OTHER_HEAD.search(text[mention.start : entity.start])


def _is_pronoun_of(text: str, span: Span, identity: Identity) -> bool:
    """Speakers change and groups are vague, so only the third person singular counts, which is never the speaker."""
    word = text[span.start : span.end].lower()
    if not identity.is_person or word not in GENDER_OF_PRONOUN:
        return not identity.is_person and word in ("it", "its")
    if any(differ(GENDER_OF_PRONOUN[word], read_name(name, True).gender) for name in identity.spellings):
        return False
    speaker = speaker_at(text, span.start)
    return on_one_line(text[speaker.start : speaker.stop]) not in identity.spellings


def _is_description(text: str, span: Span, in_entities: Collection[int]) -> bool:
    """As `the company` and `the Czech composer` are."""
    description = _DESCRIPTION.fullmatch(text, span.start, span.end)
    is_sure = (span.score or 0.0) >= _SURE_OF_A_DESCRIPTION
    return description is not None and is_sure and description.start("noun") not in in_entities


def _drop_drifted_pronouns(identities: Sequence[Identity], sentences: Sentences) -> None:
    """One wrong link hands a run of pronouns to a bystander. So only the text's subject keeps those far from a name."""
    subjects = {each.is_person: each for each in sorted(identities, key=lambda each: len(each.names))}
    for identity in identities:
        if identity.pronouns and identity is not subjects[identity.is_person]:
            near = {sentences.number_of(span) + n for span in identity.names for n in range(_SENTENCES_OF_A_NAME)}
            identity.pronouns = [span for span in identity.pronouns if sentences.number_of(span) in near]
