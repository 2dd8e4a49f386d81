"""Which entities and pronouns of a document are one person or thing, by coreference and by their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from ..processing.aliases import Aliases
from ..processing.document import Document, Span
from ..processing.english_cast import Bearer, Cast
from ..processing.english_lexicon import GENDER_OF_PRONOUN, PRONOUNS
from ..processing.english_names import bare, differ, fullness, is_title, read_name, whole_name
from ..processing.questions import as_words
from ..processing.sentences import Sentences
from .vocabulary import PEOPLE

_WORD_BEFORE = regex.compile(r"\b(\p{Lu}\p{L}+)\.?\s{1,2}\Z", regex.REVERSE)
_SENTENCES_OF_A_NAME = 3
_PRONOUNS_OF_THINGS = {"it", "its"}
_DESCRIPTION = regex.compile(r"[Tt]he(\s\p{Ll}[\p{L}-]*){1,3}(['’]s)?")
_SURE = 0.7


@dataclass(eq=False)
class Identity:
    """One person or thing in one document, with its names as they are spelt there, and the spans that mention it."""

    type: str
    is_person: bool
    bearer: Bearer | None
    spellings: Counter[str] = field(default_factory=Counter)
    names: list[Span] = field(default_factory=list)
    pronouns: list[Span] = field(default_factory=list)

    def absorb(self, other: "Identity") -> None:
        self.spellings += other.spellings
        self.names += other.names
        self.bearer = max(filter(None, (self.bearer, other.bearer)), key=lambda bearer: fullness(bearer.name))
        other.names = []


def identify(document: Document, sentences: Sentences, aliases: Aliases | None) -> list[Identity]:
    """Group the document's entities, and give them the pronouns of their clusters."""
    entities = [_with_title(document.text, span) for span in document.entities]
    entities = [span for span in entities if _is_named(document.text_of(span))]
    owners: dict[Span, Identity] = {}
    casts = {}
    for label, spans in _by_usual_type(document, entities).items():
        spellings = [bare(document.text_of(span)) for span in spans]
        is_person = are_people(label, spellings)
        cast = casts[label] = Cast.of_entities(spellings, is_person, aliases)
        found: dict[object, Identity] = {}
        for span, spelling in zip(spans, spellings, strict=True):
            bearer = cast.bearer_of(spelling)
            # Each use of a name with several bearers may mean another of them.
            key = span if bearer and bearer.is_ambiguous else bearer or spelling.casefold()
            owners[span] = found.setdefault(key, Identity(label, is_person, bearer))
            owners[span].spellings[spelling] += 1
            owners[span].names.append(span)
    for cluster, named in zip(document.clusters, _named_by_clusters(document, owners), strict=True):
        if named:
            main = _merge_within(named, owners, casts)
            main.pronouns += [span for span in cluster if _may_stand_for(document.text_of(span), main)]
            main.pronouns += [span for span in cluster if _is_description(document, span, entities)]
    identities = list(dict.fromkeys(owners[span] for span in entities))
    _drop_drifted_pronouns(identities, sentences)
    return identities


def are_people(label: str, spellings: Sequence[str]) -> bool:
    """Whether a type is one of people, as its name says or else most of its members' names do."""
    personal = sum(bool(name and name.is_personal) for name in map(whole_name, spellings))
    return as_words(label) in PEOPLE or 2 * personal > len(spellings) > 1


def _with_title(text: str, span: Span) -> Span:
    """Entity models leave titles out, which makes one name of Mr. and Mrs. Bennet."""
    match = _WORD_BEFORE.search(text, max(0, span.start - 20), span.start)
    return Span(match.start(), span.end, span.type, span.score) if match and is_title(match[1]) else span


def _is_named(words: str) -> bool:
    is_pronoun = words.lower() in PRONOUNS and not read_name(words)  # `US` is none.
    return not is_pronoun and not is_title(words) and any(map(str.isalnum, bare(words)))


def _by_usual_type(document: Document, entities: Sequence[Span]) -> dict[str, list[Span]]:
    """A type that a name has less than a third of the time is taken for a slip."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for span in entities:
        votes[bare(document.text_of(span)).casefold()][span.type or "entity"] += 1
    groups = defaultdict(list)
    for span in entities:
        types, own = votes[bare(document.text_of(span)).casefold()], span.type or "entity"
        groups[own if 3 * types[own] > types.total() else types.most_common(1)[0][0]].append(span)
    return groups


def _named_by_clusters(document: Document, entities: Iterable[Span]) -> Iterator[list[Span]]:
    """For each cluster, the entities that are the names of its mentions, and not just somewhere inside them."""
    by_start = {span.start: span for span in entities}
    for cluster in document.clusters:
        inside = ((m, by_start[start]) for m in cluster for start in range(m.start, m.end) if start in by_start)
        yield list(dict.fromkeys(span for mention, span in inside if _is_name_of(document, span, mention)))


def _is_name_of(document: Document, entity: Span, mention: Span) -> bool:
    before, after = document.text[mention.start : entity.start], document.text[entity.end : mention.end]
    has_other_head = regex.search(r"(?i)\b(of|in|at|on|from|for|by|with|to|and|or|who|that|which)\b|['’]s?\s", before)
    return (
        entity.end <= mention.end + 1 and not has_other_head and bool(regex.match(r"\s*($|[,(]|['’]s?$|who\b)", after))
    )


def _merge_within(named: Sequence[Span], owners: dict[Span, Identity], casts: dict[str, Cast]) -> Identity:
    """The cluster's most named identity takes in those of its others whose names agree with it."""
    counts = Counter(owners[span] for span in named)
    main = max(counts, key=lambda each: (not (each.bearer and each.bearer.is_ambiguous), counts[each]))
    for other in counts:
        is_alike = other is not main and other.type == main.type
        if is_alike and other.bearer and main.bearer and casts[main.type].may_be_one(main.bearer, other.bearer):
            owners |= dict.fromkeys(other.names, main)
            main.pronouns += other.pronouns
            main.absorb(other)
    return main


def _drop_drifted_pronouns(identities: Sequence[Identity], sentences: Sentences) -> None:
    """One wrong link hands a run of pronouns to a bystander. So only the text's subject keeps those far from a name."""
    subjects = {each.is_person: each for each in sorted(identities, key=lambda each: len(each.names))}
    for identity in identities:
        if identity is not subjects[identity.is_person]:
            named = {
                sentences.number_of(span) + later for span in identity.names for later in range(_SENTENCES_OF_A_NAME)
            }
            identity.pronouns = [span for span in identity.pronouns if sentences.number_of(span) in named]


def _is_description(document: Document, mention: Span, entities: Sequence[Span]) -> bool:
    is_free = all(span.end <= mention.start or mention.end <= span.start for span in entities)
    return bool(_DESCRIPTION.fullmatch(document.text_of(mention))) and (mention.score or 0.0) >= _SURE and is_free


def _may_stand_for(word: str, identity: Identity) -> bool:
    """Speakers change and groups are vague, so only the third person singular counts."""
    if not identity.is_person:
        return word.lower() in _PRONOUNS_OF_THINGS
    gender = GENDER_OF_PRONOUN.get(word.lower())
    return gender is not None and not differ(gender, identity.bearer.name.gender if identity.bearer else None)
