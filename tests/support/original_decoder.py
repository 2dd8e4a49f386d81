"""A checkpoint in the authors' layout, and a slow decoder for it that shares no code with the package.

It follows their conventions, and adds the package's constraints: brackets fall between words, no span is empty or
repeated, and a gap holds at most eight `]`.
"""

from bisect import bisect_right

import torch
from tiny import tiny_backbone
from torch import nn

HEAD, TYPES, RELATIONS = 12, 4, 5
PREFIXES = {"ner": "named entity recognition:", "ere": "relation extraction:", "coref": "coreference resolution:"}
GLUED = {".", ",", "?", "!", ";", ":", "'s", "'m", "'ve", "n't", "'ll", ")", "]"}
BUCKETS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]


def head(inputs, outputs):
    layers = nn.Sequential(nn.Linear(inputs, HEAD), nn.ReLU(), nn.Dropout(), nn.Linear(HEAD, outputs))
    for layer in layers[::3]:
        nn.init.normal_(layer.weight, std=1.5 * layer.in_features**-0.5)
    return layers


class Original(nn.Module):
    def __init__(self, task, seed):
        super().__init__()
        self.task, self.open_id = task, 32102 if task == "coref" else 32100
        self.t5 = tiny_backbone(vocab_size=self.open_id + 2)
        torch.manual_seed(seed)
        self.action_head = head(32, 1)
        self.lr_scorer = head(64, 1 if task == "coref" else TYPES)
        self.lr_scorer[3].bias.data -= 0.5 if task == "coref" else 1.5
        if task != "ner":
            self.rr_scorer = head(84, 1) if task == "coref" else head(64, 1 + 2 * RELATIONS)
        if task == "coref":
            self.emb_rr_distance = nn.Embedding(16, 20)
        self.eval()

    def spell(self, tokenizer, words, speakers):
        """The pieces, and the word that starts and the word that ends at each gap."""
        ids, starts, ends = tokenizer.encode(PREFIXES[self.task], add_special_tokens=False), {}, {}
        prefix, glued = len(ids), GLUED | ({"-", "}"} if self.task == "coref" else {"'"})
        for index, word in enumerate(words):
            if self.task == "coref" and (index == 0 or speakers[index] != speakers[index - 1]):
                ids += [32100, *tokenizer.encode(speakers[index].replace("_", " "), add_special_tokens=False), 32101]
            word = word.replace("``", '"').replace("''", '"')
            if self.task == "coref" and words[index - 1] == "-":
                tokens = [token for token in tokenizer.tokenize("-" + word) if token not in ("▁", "-")]
            else:
                tokens = tokenizer.tokenize(word)[word in glued :]
            starts[len(ids)] = index
            ids += tokenizer.convert_tokens_to_ids(tokens)
            ends[len(ids)] = index
        return [*ids, 1], 0 if self.task == "coref" else prefix, starts, ends

    @torch.no_grad()
    def decode(self, tokenizer, words, speakers):
        """The mentions, as (first word, last word, type, state, step)."""
        ids, gap, starts, ends = self.spell(tokenizer, words, speakers)
        fed, opens, mentions = [0], [], []
        while gap < len(ids):
            state = self.t5(torch.tensor([ids]), decoder_input_ids=torch.tensor([fed])).last_hidden_state[0, -1]
            taken = [mention[:3] for mention in mentions if mention[1] == ends.get(gap)]
            free = fed[-1] != self.open_id
            closes = [
                (score, (first, ends[gap], kind))
                for first, opened in opens[-20 if self.task == "coref" else -1 :]
                for kind, score in enumerate(self.lr_scorer(torch.cat([opened, state])))
                if free and gap in ends and len(taken) < 8 and (first, ends[gap], kind) not in taken
            ]
            opening = self.action_head(state).item() if free and gap in starts else -torch.inf
            closing = torch.tensor([score for score, _ in closes]).logsumexp(0).item()
            if closing > max(opening, 0):
                mentions.append((*max(closes)[1], state, len(fed)))
                fed.append(self.open_id + 1)
            elif opening > 0:
                opens.append((starts[gap], state))
                fed.append(self.open_id)
            else:
                fed.append(ids[gap])
                gap += 1
        return mentions

    @torch.no_grad()
    def relations(self, mentions):
        for index, later in enumerate(mentions):
            for earlier in mentions[:index]:
                if kind := self.rr_scorer(torch.cat([earlier[3], later[3]])).argmax().item():
                    pair = (earlier[:3], later[:3]) if kind % 2 else (later[:3], earlier[:3])
                    yield (kind - 1) // 2, *pair

    @torch.no_grad()
    def clusters(self, mentions):
        homes = []
        for index, later in enumerate(mentions):
            scores = [0.0]
            for earlier in mentions[:index]:
                distance = self.emb_rr_distance.weight[bisect_right(BUCKETS, later[4] - earlier[4] - 1) - 1]
                scores.append(self.rr_scorer(torch.cat([earlier[3], later[3], distance])).item())
            best = scores.index(max(scores))
            homes.append(homes[best - 1] if best else set())
            homes[-1].add(later[:2])
        return {frozenset(home) for home in homes}
