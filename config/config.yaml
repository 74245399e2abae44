# The default study. It needs no network. README.md in this folder lists every key.
datasets:
  iris: {source: "sklearn:iris"}
  wine: {source: "sklearn:wine"}
  breast_cancer: {source: "sklearn:breast_cancer"}
  digits: {source: "sklearn:digits"}
  ionosphere: {source: "builtin:ionosphere"}
  penguins: {source: "builtin:penguins"}
  german_credit: {source: "builtin:german_credit"}
