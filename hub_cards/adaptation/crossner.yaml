# New labels from 100 sentences, with the default settings. For the other domain, replace `ai` with `music`.
model: open
lora: true
train: data/crossner/ai/train.txt
output: runs/crossner-ai
names:
  misc: miscellaneous
  musicalartist: musical artist
  musicalinstrument: musical instrument
  musicgenre: music genre
  programlang: programming language
