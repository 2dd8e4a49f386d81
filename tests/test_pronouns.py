import re

import pytest

from asp_hf import resolve_pronouns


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
    ],
)
def test_pronouns_are_replaced(marked, resolved):
    matches = enumerate(re.finditer(r"\[.*?\]", marked))
    cluster = [{"start": match.start() - 2 * index, "end": match.end() - 2 * index - 2} for index, match in matches]
    assert resolve_pronouns(re.sub(r"[][]", "", marked), [cluster]) == resolved
