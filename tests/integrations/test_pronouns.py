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
        ("[Nokia] grew. [It] hired, and [they] won.", "Nokia grew. Nokia hired, and Nokia won."),
    ],
)
def test_pronouns_are_replaced(marked, resolved):
    text, cluster = read(marked)
    assert resolve_pronouns(text, [cluster]) == resolved


def test_a_pronoun_in_two_clusters_is_replaced_once():
    text, (ana, she) = read("[Ana] left. [She] ran.")
    assert resolve_pronouns(text, [[ana, she], [ana, she]]) == "Ana left. Ana ran."


def test_an_unlikely_pronoun_stays_and_settles_no_gender():
    text, cluster = read("[Ana] left. [He] ran. [She] hid. [She] slept.")
    cluster = [mention | {"score": score} for mention, score in zip(cluster, [0.2, 0.4, 0.6, None], strict=True)]
    assert resolve_pronouns(text, [cluster], threshold=0.6) == "Ana left. He ran. Ana hid. Ana slept."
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
