"""The labels that a graph has when the caller names none, and what some labels are known to mean."""

LABELS = ["person", "organization", "location", "creative work", "event"]
RELATIONS = {
    "born in": ("person", "location"),
    "died in": ("person", "location"),
    "lives in": ("person", "location"),
    "studied at": ("person", "organization"),
    "works for": ("person", "organization"),
    "member of": ("person", "organization"),
    "founded": ("person", "organization"),
    "created": ("person", "creative work"),
    "married to": ("person", "person"),
    "sibling": ("person", "person"),
    "parent of": ("person", "person"),
    "owns": ("organization", "organization"),
    "based in": ("organization", "location"),
    "located in": ("location", "location"),
    "took place in": ("event", "location"),
}
SHARED_SENTENCES = "appears with"

# These are in the words that `as_words` makes of a label.
SYMMETRIC = {
    *("spouse", "spouse of", "married", "married to", "partner", "partner of", "sibling", "sibling of"),
    *("friend", "friend of", "colleague", "colleague of", "met", "works with", "related to", "borders"),
}
