"""Use an exported model without this package: python examples/remote_code.py HUB_ID_OR_FOLDER TEXT"""

import json
import sys

from transformers import AutoModel, AutoProcessor

name, text = sys.argv[1:]
model = AutoModel.from_pretrained(name, trust_remote_code=True)
processor = AutoProcessor.from_pretrained(name, trust_remote_code=True)

inputs = processor([text], return_tensors="pt")
(document,) = processor.batch_decode(model.generate(**inputs), inputs)
print(json.dumps(document.to_dict()))
