# Sentences of Wikinews with their events, model-labelled before any was run. `at` is a sentence's place in its article,
# and a role's offsets count from the sentence's start. The sentences were drawn at random among those with a verb such
# as `bought` or `beat` beside a name. Those in which an event's first or second slot has no name, only a pronoun or a
# description, or whose label was in doubt, were left out: 11 of 43 for dev, and 13 of 60 for test.
templates:
  deal: "{buyer:company} acquired {target:company} for {price:money} on {date}"
  win: "{winner:team} defeated {loser:team} in {place} on {date}"
  sentence: "{person} was sentenced to {punishment} on {date}"
  death: "{person} died at the age of {age} on {date}"
  appointment: "{person} was appointed {position} of {organization} on {date}"
  visit: "{visitor:person} visited {place} on {date}"
dev:
  - article: 49540
    at: [0, 173]
    events:
      - deal: {buyer: [0, 9], target: [102, 106]}
  - {article: 96681, at: [607, 793], events: []}
  - {article: 45944, at: [111, 235], events: []}
  - {article: 41010, at: [981, 1121], events: []}
  - article: 61305
    at: [642, 722]
    events:
      - deal: {buyer: [8, 17], target: [25, 31], date: [3, 7]}
  - {article: 54804, at: [156, 362], events: []}
  - {article: 40809, at: [1319, 1548], events: []}
  - {article: 48808, at: [1396, 1551], events: []}
  - article: 65253
    at: [386, 442]
    events:
      - deal: {buyer: [16, 22], target: [30, 37], price: [42, 55], date: [0, 14]}
  - {article: 52082, at: [0, 143], events: []}
  - article: 52093
    at: [0, 166]
    events:
      - deal: {buyer: [93, 101], target: [145, 165], price: [6, 19]}
  - article: 44961
    at: [649, 736]
    events:
      - win: {winner: [34, 43], loser: [53, 58], place: [78, 86]}
  - article: 36381
    at: [0, 86]
    events:
      - win: {winner: [24, 31], loser: [37, 44]}
  - article: 43757
    at: [0, 119]
    events:
      - win: {winner: [0, 9], loser: [19, 26], place: [46, 67], date: [82, 90]}
  - article: 47696
    at: [0, 91]
    events:
      - win: {winner: [4, 26], loser: [41, 50]}
  - article: 46632
    at: [229, 450]
    events:
      - win: {winner: [154, 163], loser: [186, 198], place: [212, 220]}
  - article: 61674
    at: [124, 302]
    events:
      - win: {winner: [21, 38], loser: [46, 55]}
  - article: 62108
    at: [3179, 3271]
    events:
      - win: {winner: [12, 16], loser: [26, 42], place: [61, 91]}
  - article: 73364
    at: [1262, 1393]
    events:
      - sentence: {person: [26, 31], punishment: [109, 130]}
  - article: 54025
    at: [564, 711]
    events:
      - sentence: {person: [22, 41], punishment: [59, 73]}
  - article: 80159
    at: [0, 164]
    events:
      - sentence: {person: [0, 11], punishment: [112, 130], date: [154, 163]}
  - article: 72940
    at: [0, 133]
    events:
      - sentence: {person: [0, 9], punishment: [49, 79]}
  - article: 40278
    at: [1209, 1271]
    events:
      - death: {person: [17, 22], age: [59, 61], date: [31, 44]}
  - article: 66457
    at: [558, 720]
    events:
      - death: {person: [95, 108], age: [126, 128], date: [129, 140]}
  - {article: 96176, at: [313, 444], events: []}
  - article: 61017
    at: [572, 654]
    events:
      - death: {person: [0, 14], age: [71, 73], date: [77, 81]}
  - article: 100040
    at: [0, 58]
    events:
      - death: {person: [0, 11], age: [54, 57]}
  - {article: 74695, at: [295, 404], events: []}
  - {article: 79880, at: [0, 175], events: []}
  - {article: 88010, at: [778, 965], events: []}
  - article: 98432
    at: [523, 710]
    events:
      - appointment: {person: [43, 47], position: [51, 75], date: [3, 7]}
  - article: 39984
    at: [637, 723]
    events:
      - appointment: {person: [0, 4], position: [32, 40], organization: [26, 29], date: [44, 48]}
test:
  - {article: 114528, at: [427, 513], events: []}
  - {article: 195365, at: [2189, 2348], events: []}
  - article: 120600
    at: [12025, 12182]
    events:
      - deal: {buyer: [103, 126], target: [141, 148], date: [152, 156]}
  - {article: 126006, at: [731, 842], events: []}
  - {article: 104790, at: [0, 168], events: []}
  - article: 219462
    at: [268, 314]
    events:
      - deal: {buyer: [0, 5], target: [19, 37], date: [41, 45]}
  - {article: 151790, at: [5833, 5951], events: []}
  - {article: 109820, at: [0, 156], events: []}
  - article: 144082
    at: [1776, 1902]
    events:
      - deal: {buyer: [20, 29], target: [49, 78]}
      - deal: {buyer: [20, 29], target: [80, 97]}
      - deal: {buyer: [20, 29], target: [102, 125]}
  - {article: 450177, at: [661, 795], events: []}
  - {article: 113048, at: [140, 200], events: []}
  - article: 151864
    at: [4745, 4953]
    events:
      - deal: {buyer: [155, 170], target: [198, 207]}
  - article: 225534
    at: [187, 269]
    events:
      - win: {winner: [0, 6], loser: [12, 19]}
      - win: {winner: [0, 6], loser: [21, 35]}
      - win: {winner: [0, 6], loser: [40, 55]}
  - article: 148378
    at: [267, 404]
    events:
      - win: {winner: [80, 108], loser: [122, 130], date: [57, 73]}
  - article: 106337
    at: [155, 253]
    events:
      - win: {winner: [0, 7], loser: [21, 33], date: [37, 43]}
  - article: 783307
    at: [515, 601]
    events:
      - win: {winner: [17, 22], loser: [32, 38]}
  - {article: 194868, at: [291, 386], events: []}
  - article: 119875
    at: [1416, 1560]
    events:
      - win: {winner: [0, 12], loser: [22, 31], place: [72, 80]}
  - article: 215989
    at: [541, 691]
    events:
      - win: {winner: [92, 97], loser: [113, 124]}
  - article: 1397082
    at: [0, 146]
    events:
      - win: {winner: [0, 10], loser: [23, 28], date: [29, 34]}
  - article: 105178
    at: [261, 318]
    events:
      - win: {winner: [0, 3], loser: [9, 30]}
  - article: 120742
    at: [13082, 13200]
    events:
      - sentence: {person: [18, 24], punishment: [42, 77], date: [3, 16]}
  - article: 118803
    at: [1968, 2170]
    events:
      - sentence: {person: [20, 24], punishment: [42, 61], date: [3, 19]}
  - article: 106316
    at: [295, 506]
    events:
      - sentence: {person: [55, 68], punishment: [86, 103]}
  - article: 285644
    at: [196, 354]
    events:
      - sentence: {person: [35, 51], punishment: [135, 146], date: [69, 73]}
  - article: 231269
    at: [1858, 2044]
    events:
      - sentence: {person: [40, 56], punishment: [95, 111], date: [61, 74]}
  - {article: 116679, at: [275, 396], events: []}
  - article: 111920
    at: [0, 97]
    events:
      - death: {person: [60, 73], age: [93, 96], date: [82, 88]}
  - {article: 127562, at: [0, 150], events: []}
  - {article: 150840, at: [693, 785], events: []}
  - article: 120187
    at: [0, 80]
    events:
      - death: {person: [42, 53], age: [77, 79]}
  - article: 512000
    at: [0, 139]
    events:
      - death: {person: [26, 40], age: [64, 66]}
  - article: 112392
    at: [0, 119]
    events:
      - death: {person: [29, 43], age: [116, 118], date: [52, 58]}
  - article: 252089
    at: [558, 659]
    events:
      - death: {person: [45, 57], age: [2, 4]}
  - article: 125461
    at: [0, 148]
    events:
      - death: {person: [0, 15], age: [57, 59], date: [63, 79]}
  - {article: 106553, at: [7299, 7400], events: []}
  - {article: 144431, at: [166, 313], events: []}
  - {article: 111402, at: [172, 322], events: []}
  - article: 110370
    at: [1043, 1187]
    events:
      - appointment: {person: [24, 34], position: [53, 68], organization: [87, 93], date: [0, 9]}
  - {article: 160269, at: [845, 1030], events: []}
  - {article: 277598, at: [1033, 1188], events: []}
  - {article: 106553, at: [7180, 7298], events: []}
  - article: 141040
    at: [742, 866]
    events:
      - visit: {visitor: [23, 28], place: [37, 56], date: [0, 18]}
  - {article: 309262, at: [1522, 1698], events: []}
  - article: 143772
    at: [1256, 1403]
    events:
      - visit: {visitor: [33, 43], place: [56, 62]}
  - {article: 111331, at: [349, 519], events: []}
  - article: 575615
    at: [148, 298]
    events:
      - visit: {visitor: [14, 19], place: [28, 38], date: [3, 12]}
