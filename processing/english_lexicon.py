"""English words that tell names apart. They are kept as Python because only code ships with a saved model."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


MALE, FEMALE = "male", "female"

# Each group is one title and its other spellings. People with different titles are different people.
TITLES = {
    MALE: _groups("""mr mister monsieur herr signor senor señor, master, sir, lord, king, prince, duke, count, baron,
        emperor, uncle, father, brother, grandfather grandpa, pope"""),
    FEMALE: _groups("""mrs missus madame madam mme frau signora senora señora, miss mademoiselle mlle fräulein
        signorina senorita señorita, ms, lady, dame, queen, princess, duchess, countess, baroness, empress,
        aunt auntie aunty, mother, sister, grandmother grandma granny, widow"""),
}
# These may stand for another title of the same gender: Aunt Gardiner is also Mrs. Gardiner.
LOOSE_TITLES = _words("ms uncle aunt grandfather grandmother widow master")
# Only a surname follows these. Any other title may come before a given name, as in Sir William and Miss Eliza.
SURNAME_TITLES = _words("mr mrs ms")
# A wife is known by these and her husband's surname.
MARRIED_TITLES = _words("mrs lady")
# Someone with one of these is not also called by a bare given name or a nickname.
FORMAL_TITLES = _words("mrs sir lord lady dame king queen duke duchess emperor empress pope")
# These name several people at once.
PLURAL_TITLES = _words("messrs messieurs misses mesdames")
# These come before a surname, and say nothing of gender.
RANKS = _words("""dr doctor prof professor captain capt colonel col major maj general gen lieutenant lt sergeant sgt
    admiral adm commander inspector detective officer judge justice senator sen governor gov president mayor minister
    chancellor secretary ambassador rep representative congressman congresswoman rev reverend bishop archbishop cardinal
    rabbi coach squire""")
# These are no part of the name that follows them.
EPITHETS = _words("the my our your his her their that this poor dear dearest old young little good late own sweet")
GENERATIONS = _words("jr sr i ii iii iv v vi vii viii")
# Small words inside a name.
PARTICLES = _words("of for de del della der den di da du van von la le al el bin ibn and & the")
COMPANY_SUFFIXES = _words("""corp corporation inc incorporated co company ltd limited llc llp plc gmbh ag sa nv bv ab
    asa oy spa group holdings""")
# Other names of one place.
SYNONYMS = [
    ["united states", "united states of america", "us", "usa", "america"],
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

GENDER_OF_PRONOUN = dict.fromkeys(_words("he him his himself"), MALE) | dict.fromkeys(
    _words("she her hers herself"), FEMALE
)
PRONOUNS = _words("""i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy thine
    ye it its itself they them their theirs themselves this that these those there here who whom whose which
    one""").union(GENDER_OF_PRONOUN)
# These have a capital at the start of a sentence or in address, and name nobody.
COMMON_WORDS = _words("""a an all another any anybody anyone both each either everybody everyone few many most neither
    nobody none other others people several some somebody someone such two three men women children man woman boy girl
    child ladies gentlemen mamma mama ma mom mum papa pa dad daddy today yesterday tomorrow""")
