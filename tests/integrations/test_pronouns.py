import re

import pytest

from asp_hf import resolve_pronouns


def read(marked):
    """The text without its brackets, and the cluster of what stood in them."""
    matches = enumerate(re.finditer(r"\[.*?\]", marked))
    cluster = [{"start": match.start() - 2 * index, "end": match.end() - 2 * index - 2} for index, match in matches]
    return re.sub(r"[][]", "", marked), cluster


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        ("[Ana] met [her] brother. We thanked [her] for it.", "Ana met Ana's brother. We thanked Ana for it."),
        ("We saw [the mill]. [It] lost [its] roof.", "We saw the mill. The mill lost the mill's roof."),
        (
            "[The workers] left. [Their] pay was late; [they]'re cross.",
            "The workers left. The workers' pay was late; they're cross.",
        ),
        ("When [she] came, [Ana] let [herself] in.", "When Ana came, Ana let herself in."),
        ("[I] know, said [Bo], and [he] did.", "I know, said Bo, and Bo did."),
        ("[He] left and [he] came back.", "He left and he came back."),
        ("[Bo] came. [He] wed Ana. [She] sang. [They] left.", "Bo came. Bo wed Ana. She sang. They left."),
        ("[Mrs. Berg] came. [He] left, and [she] ran.", "Mrs. Berg came. He left, and Mrs. Berg ran."),
        ("[Mr. Berg's wife] came. [She] ran.", "Mr. Berg's wife came. Mr. Berg's wife ran."),
        ("[Herr Berg] left. [She] ran.", "Herr Berg left. She ran."),
        ("[Mary Berg] left. [He] ran.", "Mary Berg left. He ran."),
        ("[Victoria] grew. [It] is a state.", "Victoria grew. Victoria is a state."),
        ("[Ana Lima, the mayor of Porto], spoke. [She] left.", "Ana Lima, the mayor of Porto, spoke. Ana Lima left."),
        ("[Helen Marsh (born 1961)] won. [Her] son sang.", "Helen Marsh (born 1961) won. Helen Marsh's son sang."),
        ("[The mayor] came. [Ana Lima] spoke. [She] left.", "The mayor came. Ana Lima spoke. Ana Lima left."),
        ("We met [the poet Bo Lund]. [He] read.", "We met the poet Bo Lund. Bo Lund read."),
        ("[The Bank of England] met, and [it] cut.", "The Bank of England met, and the Bank of England cut."),
        ("[Ana, Bo and Cy] came. [They] ate.", "Ana, Bo and Cy came. Ana, Bo and Cy ate."),
        ("[A young Dane who sang] came. [He] ate.", "A young Dane who sang came. The young Dane ate."),
        ("[She] came. [Ana] ran, and [she] fell.", "She came. Ana ran, and Ana fell."),
        ("[Nokia] grew. [It] hired, and [they] won.", "Nokia grew. Nokia hired, and Nokia won."),
    ],
)
def test_pronouns_are_replaced(marked, resolved):
    text, cluster = read(marked)
    assert resolve_pronouns(text, [cluster]) == resolved


def test_a_pronoun_in_two_clusters_is_replaced_once():
    text, (ana, she) = read("[Ana] left. [She] ran.")
    assert resolve_pronouns(text, [[ana, she], [ana, she]]) == "Ana left. Ana ran."


def test_pronouns_stay_from_a_doubtful_link_until_the_next_name():
    text, cluster = read("[Ana] left. [He] ran. [She] hid. [Ana] woke. [She] ate. [She] slept.")
    scores = [0.2, 0.4, 0.9, 0.9, None, 0.7]
    cluster = [mention | {"score": score} for mention, score in zip(cluster, scores, strict=True)]
    assert resolve_pronouns(text, [cluster]) == "Ana left. He ran. She hid. Ana woke. Ana ate. She slept."
    assert (
        resolve_pronouns(text, [cluster], threshold=0.3) == "Ana left. He ran. Ana hid. Ana woke. Ana ate. Ana slept."
    )
    with pytest.raises(ValueError, match="from 0 to 1"):
        resolve_pronouns(text, [cluster], threshold=60)


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        ("[Bo Berg] came. [He] lost [his] hat. [He] left.", "Bo Berg came. Bo Berg lost his hat. Bo Berg left."),
        ("[Bo Berg] lost [his] hat. When [he] left, [Berg] ran.", "Bo Berg lost his hat. When he left, Berg ran."),
        ("[Bo] came. [The man] lost [his] hat.", "Bo came. The man lost Bo's hat."),
        ("[Bo] came. [He] met Dr. Li at [his] mill.", "Bo came. Bo met Dr. Li at his mill."),
    ],
)
def test_a_sentence_needs_the_name_only_once(marked, resolved):
    text, cluster = read(marked)
    assert resolve_pronouns(text, [cluster], once_per_sentence=True) == resolved


def test_offsets_lead_back_to_the_text():
    text, cluster = read("[Ana Lima] left. [She] met [her] son in Oslo")
    resolved, offsets = resolve_pronouns(text, [cluster], return_offsets=True)
    assert resolved == "Ana Lima left. Ana Lima met Ana Lima's son in Oslo"
    assert len(offsets) == len(resolved)
    found = re.finditer("Ana Lima|met|Oslo", resolved)
    originals = [text[offsets[match.start()][0] : offsets[match.end() - 1][1]] for match in found]
    assert originals == ["Ana Lima", "She", "met", "her", "Oslo"]
