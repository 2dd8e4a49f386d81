"""From texts to a graph of who did what, with the evidence.

`findings` runs the models, `identities`, `facts` and `verification` judge what they say, `assembly` makes nodes and
edges of that, and `files` writes them.
"""
