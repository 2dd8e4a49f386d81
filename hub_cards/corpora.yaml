# The folders of `data`, for check_data.py. A digest is the start of the SHA-256 of a file, or of a folder's files.
# Some files have other names at their source. The terms are as the source states them.
conll03:
  source: github.com/synalp/NER at c0ea07c81ec3, a copy of the shared task's files
  credit: Tjong Kim Sang and De Meulder 2003
  terms: Reuters text, under a research agreement
  files:
    eng.testa: aedc4ccbd1ae9795
    eng.testb: 0632f32c090ef31c
    eng.train: eac0822f501353f2
conll04:
  source: github.com/tungnkhust/Information-Extraction at bf48e4e8dd71, a copy of SpERT's JSON
  credit: Roth and Yih 2004; split by Gupta et al. 2016; Eberts and Ulges 2020
  terms: newswire, with none stated
  files:
    dev.json: 3965a5110a79671f
    test.json: d808c3bd8e265d2a
    train.json: 65c52d5b6134c72c
    types.json: 9244d21d2640430f
conll2000:
  source: github.com/teropa/nlp at f89bc5a15b51, a copy of the shared task's files
  credit: Tjong Kim Sang and Buchholz 2000
  terms: Wall Street Journal text, with none stated
  files:
    test.txt: 73b7b1e565fa75a1
    train.txt: 82033cd7a72b2099
corefud:
  source: gum is six files of dep/ in github.com/amir-zeldes/gum at 72ce5ac14978; format_cases is from github.com/ufal/corefud-scorer
    at 4fd7b0e0c661
  credit: Zeldes 2017; the scorer's authors
  terms: as for gum; MIT
  files:
    format_cases/TC-NCMB.key: 7e2cc598bb761ae1
    format_cases/TC-ZA.key: 7814bdb872bc7fff
    gum/GUM_academic_exposure.conllu: 356cf6876d525b5f
    gum/GUM_bio_emperor.conllu: f8779434dbee1ac0
    gum/GUM_court_negligence.conllu: bd1ff4b9c6b9c9d1
    gum/GUM_interview_cyclone.conllu: 77a0d8b49cc8257e
    gum/GUM_interview_hill.conllu: 9721b032aabdc813
    gum/GUM_news_nasa.conllu: 696310b38c091469
crossner:
  source: github.com/zliucr/CrossNER at 2e7ba2a7798c
  credit: Liu et al. 2021
  terms: MIT; Wikipedia text
  files:
    ai/dev.txt: b47ffda6de5901a4
    ai/test.txt: 7595ad386e0a9806
    ai/train.txt: 484217a660f52927
    literature/dev.txt: 99281a51943cf7e3
    literature/test.txt: 77267f8b3e8afe99
    literature/train.txt: 0647e403a8504074
    music/dev.txt: e256f1949df52a61
    music/test.txt: c66e345f959ac655
    music/train.txt: 3774c38e0ebbeb4b
    politics/dev.txt: 4f1f30eb832f4c5f
    politics/test.txt: 05cadc5e129d394f
    politics/train.txt: 1d8be31abb584633
    science/dev.txt: 87ec141c7b41b3b5
    science/test.txt: 3616d59d4d2b9dbf
    science/train.txt: 8f6a26096cc7be67
crossre:
  source: github.com/mainlp/CrossRE at a58885fa7605
  credit: Bassignana and Plank 2022
  terms: GPL-3.0; its news is Reuters text
  files:
    .: dab96105ad888e80
ewt_nner:
  source: github.com/bplank/nested-ner at c109beafe6da; for dev and test, join the five genres in alphabetical order
  credit: Plank 2021
  terms: none stated
  files:
    dev.conll: de2f961c07005471
    test.conll: f5220f86ac701286
    train.conll: bf7fbd22706b0fbe
gum:
  source: coref/ in github.com/amir-zeldes/gum at 72ce5ac14978. The open genres are academic, bio, court, interview, news
    and voyage; for each .conllu file, join their OntoGUM documents in the order of splits.md
  credit: Zeldes 2017; Zhu, Pradhan and Zeldes 2021
  terms: annotations CC BY 4.0; open texts CC BY or CC BY-SA; restricted ones CC BY-NC-SA or none stated
  files:
    gum_open/dev: fb58c44abb7eb78e
    gum_open/test: 0ea603df17cc4bb6
    gum_open/train: 9d5dce573e0dc6d3
    ontogum_open/conll/dev: daa399cb24c674cb
    ontogum_open/conll/test: 16aeb36194739afc
    ontogum_open/conll/train: d6c276288a70147e
    ontogum_open/dev.conllu: c09c0201e06481c8
    ontogum_open/test.conllu: 492f80b97a4d65a7
    ontogum_open/train.conllu: d224229a5d7383fa
    ontogum_restricted/dev: f2a812a653a1f981
    ontogum_restricted/test: a7918af85a0ef07d
litbank:
  source: github.com/dbamman/litbank at 3e50db0ffc03, with fold 0 of github.com/dbamman/lrec2020-coref at e30de53743d3 as
    splits; for each file of coref, join the documents in the order of its .ids
  credit: Bamman, Popat and Shen 2019; Bamman, Lewke and Mansoor 2020
  terms: CC BY 4.0
  files:
    brat/coref/11_alices_adventures_in_wonderland_brat.ann: fa17bca6524d9597
    brat/coref/11_alices_adventures_in_wonderland_brat.txt: 6828505c307e3275
    brat/coref/1342_pride_and_prejudice_brat.ann: 7a1002070de75ab7
    brat/coref/1342_pride_and_prejudice_brat.txt: 2d1279fe91492f76
    brat/coref/4300_ulysses_brat.ann: 10e87a5e26aab0fc
    brat/coref/4300_ulysses_brat.txt: 5daab9367a31040d
    brat/entities/11_alices_adventures_in_wonderland_brat.ann: e12625bcc0d3b0cf
    brat/entities/11_alices_adventures_in_wonderland_brat.txt: 6828505c307e3275
    brat/entities/1342_pride_and_prejudice_brat.ann: f32f62796d2d2fa7
    brat/entities/1342_pride_and_prejudice_brat.txt: 2d1279fe91492f76
    brat/entities/4300_ulysses_brat.ann: d9e3c92cdabe2cde
    brat/entities/4300_ulysses_brat.txt: 5daab9367a31040d
    coref/dev.conll: a522b2b05214eeb4
    coref/test.conll: 66ef4f1b08f2e795
    coref/train.conll: 1b8417c115ca17f9
    entities/dev: 8439266035494e08
    entities/test: a213cbfdd7678084
    entities/train: 3413af53e6185535
    splits/dev.ids: 39d62ee1a4e4c192
    splits/test.ids: e38b7dda174c2ee3
    splits/train.ids: 05fbd84c4fcbf14a
mit:
  source: github.com/andrewzamai/SLIMER, a copy, converted to our JSON Lines; dev is every 30th training query
  credit: Liu et al. 2013
  terms: none stated
  files:
    movie-dev.jsonl: 2439d051ffe482fc
    movie-test.jsonl: 7dcb2fd7f416a070
    restaurant-dev.jsonl: 9166d2d98e42cb37
    restaurant-test.jsonl: 86263e2080ae3038
scierc:
  source: github.com/dertilo/scisci_nlp at 94cec0750ea9, a copy of DyGIE's JSON
  credit: Luan et al. 2018
  terms: none stated
  files:
    dev.json: 61f21b224129e580
    test.json: 7424da64e6214a90
    train.json: 04970819bd215fce
scorer_cases:
  source: the test cases of github.com/conll/reference-coreference-scorers at f49f3f8a0e1c; expected.json holds the values
    in its test configuration
  credit: Pradhan et al. 2014; Luo et al. 2014
  terms: CC BY-SA 4.0
  files:
    .: 16a0171b6a138105
uner:
  source: github.com/UniversalNER/UNER_English-EWT at 8ed072de2fd2, and UNER_English-PUD at 07ea0553144e
  credit: Mayhew et al. 2024
  terms: CC BY-SA 4.0 and 3.0
  files:
    en_ewt-ud-dev.iob2: 0cafd881cf31d398
    en_ewt-ud-test.iob2: 821ad826d5f503ac
    en_pud-ud-test.iob2: 71fc0e18011e930f
wnut17:
  source: github.com/leondz/emerging_entities_17 at e52a2d2a71ac
  credit: Derczynski et al. 2017
  terms: CC BY 4.0
  files:
    dev.conll: e053b752b8155113
    test.conll: 2aa79b764e56ec92
    train.conll: 731820e13f71af32
