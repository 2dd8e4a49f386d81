"""From texts to a graph of who did what, with the evidence.

`findings` runs the models over each document, in which `identities` and `merging_within` tell who is who. `records`
holds what is kept of it. `assembly` makes nodes and edges of all the records, with `merging_across`. `building`,
`updating` and `keeping` add and remove documents, and `files` writes the graph.
"""
