"""The English words that coreference, graphs and pronouns go by. Only code ships with a saved model, so it is code."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


def _genders(male: str, female: str) -> dict[str, str]:
    return dict.fromkeys(male.split(), MALE) | dict.fromkeys(female.split(), FEMALE)


MALE, FEMALE = "male", "female"

# Each group is one title and its other spellings. People with different titles are different people.
TITLES = {
    MALE: _groups("""mr mister monsieur herr signor senor, master, sir, lord, king, prince, duke, count, baron,
        emperor, uncle, father, brother, grandfather grandpa, pope"""),
    FEMALE: _groups("""mrs missus madame madam mme frau signora senora, miss mademoiselle mlle fraulein
        signorina senorita, ms, lady, dame, queen, princess, duchess, countess, baroness, empress,
        aunt auntie aunty, mother, sister, grandmother grandma granny, widow"""),
}
# These may stand for another title of the same gender: Aunt Gardiner is also Mrs. Gardiner.
LOOSE_TITLES = _words("ms uncle aunt grandfather grandmother widow master")
# These come before a name, and say nothing of gender.
RANKS = _words("""dr doctor prof professor captain capt colonel col major maj general gen lieutenant lt sergeant sgt
    admiral adm commander inspector detective officer judge justice senator sen governor gov president mayor minister
    chancellor secretary ambassador rep representative congressman congresswoman rev reverend bishop archbishop cardinal
    rabbi coach squire""")
# The stop after one of these ends no sentence.
ABBREVIATED_TITLES = _words("""Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Amb Atty
    Supt Insp Det Gen Lt Col Capt Sgt Cpl Pvt Adm Maj Brig Cmdr""")
# These are no part of the name that follows them, even with a capital.
EPITHETS = _words("the a an my our your his her their that this poor dear dearest")
GENERATIONS = _words("jr sr i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi")
# Small words inside a name.
PARTICLES = _words("of for de del della der den di da du van von la le al el bin ibn and the")
# After one of these, a name is no longer the head of its phrase, as in `the mayor of Porto`.
CONNECTIVES = _words("of in at on from for by with to and or near about between against like as than who that which")
# Each group is one legal form of a company.
LEGAL_FORMS = _groups("""inc incorporated corp corporation, co company, ltd limited, llc, llp, plc, gmbh, ag, se, sa,
    nv, bv, ab, asa, oy, spa""")
# `The State of Texas` is Texas, and `the Pacific Ocean` the Pacific.
FEATURES_OF_THE_EARTH = _words("sea ocean strip desert peninsula islands mountains")
KINDS_OF_PLACE = _words("state city town village county province island isle kingdom")
# The labels of entities that are people, places and organisations.
PERSON_LABELS = _words("person persons people per pers peop character characters human")
PLACE_LABELS = _words("loc locs location locations gpe place places city cities country countries state region")
BODY_LABELS = _words("org orgs organisation organisations organization organizations company companies team club party")
# Well-known names that end in `'s`.
POSSESSIVE_NAMES = _words("""McDonald Macy Moody Poor Wendy Denny Arby Domino Hardee Applebee Chili Nando Kohl Lowe
    Dillard Bloomingdale Sainsbury Kellogg Campbell Hershey Levi Sotheby Christie Lloyd Lord Harper Barron Joe Jerry
    John Mary Paul Peter Tiffany""")
# Other names of one place.
SYNONYMS = [
    ["united states", "united states of america", "america", "us", "usa"],
    ["united kingdom", "uk", "britain", "great britain"],
    ["soviet union", "ussr"],
    ["netherlands", "holland"],
    ["new york city", "nyc"],
]

# Each group is a given name and its nicknames.
GIVEN_NAMES = {
    FEMALE: _groups("""abigail abby, agnes aggie, alexandra alex sandra, alice, amanda mandy, amelia, amy, ana, angela,
        ann annie nan nancy, anna annie, anne annie nan nancy, barbara barb, beatrice bea, caroline carrie, catherine
        cathy kate katie kitty, charlotte lottie, christina chris tina, christine chris, clara, cynthia cindy, daisy,
        deborah debbie, diana, dorothea dora, dorothy dolly dot, edith, eleanor ellie nell nora, elinor, elizabeth bess
        bessie beth betsy betty eliza libby liz lizzie lizzy, ellen nell nellie nelly, emily, emma emmy, esther, eva,
        florence flo, frances fanny, georgiana, gertrude trudy, hannah, harriet hattie, helen nell, hester, isabel
        bella, isabella bella, jane janie, jennifer jen jenny, jessica jess, joan, josephine jo josie, judith judy,
        julia, karen, katherine kate kathy katie kitty, laura, linda, lisa, louisa, louise, lucy, lydia, margaret madge
        maggie meg peggy, maria, marianne, marie, marta, martha, mary molly polly, matilda tilly, michelle, olivia,
        patricia pat patty, rachel, rebecca becky, rose, ruth, samantha sam, sara, sarah sally, sophia sophie sophy,
        susan sue susie, theresa tess, victoria vicky, virginia ginny"""),
    MALE: _groups("""abraham abe, adam, albert bert bertie, alexander alex, alfred alf fred, andrew andy, anthony tony,
        arthur, benjamin ben, brian, carl, charles charley charlie chuck, christopher chris kit, daniel dan danny, david
        dave davy, donald don, douglas doug, edgar, edmund ned, edward ed eddie ned ted teddy, eric, eugene gene,
        francis frank, frederick fred freddie freddy, george, gerald gerry, gilbert, gregory greg, harold harry, henry
        hal hank harry, herbert, hugh, isaac, jacob jake, james jamie jim jimmy, jeffrey jeff, john jack johnny,
        jonathan jon, joseph joe joey, joshua josh, kenneth ken, lawrence larry, leonard len, louis, mark, martin,
        matthew matt, michael mick mike, nathaniel nat nate, nicholas nick, oliver, patrick pat, paul, peter pete,
        philip phil pip, ralph, raymond ray, richard dick rick, robert bob bobby rob, roger, ronald ron, samuel sam
        sammy, simon, stephen steve, steven steve, theodore ted teddy theo, thomas tom tommy, timothy tim, walter walt,
        william bill billy will willie"""),
}

GENDER_OF_PRONOUN = _genders("he him his himself", "she her hers herself")
GENDER_OF_ROLE = _genders("son brother father husband uncle nephew", "daughter sister mother wife aunt niece")
PRONOUNS = _words("""i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy thine
    ye it its itself they them their theirs themselves this that these those there here who whom whose which
    one""").union(GENDER_OF_PRONOUN)
# These have a capital at the start of a sentence or in address, and name nobody.
COMMON_WORDS = _words("""a an all another any anybody anyone both each either everybody everyone few many most neither
    nobody none other others people several some somebody someone such two three men women children man woman boy girl
    child ladies gentlemen mamma mama ma mom mum papa pa dad daddy today yesterday tomorrow""")
