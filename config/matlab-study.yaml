# The original study, on your own copies of its five MATLAB datasets.
# "MATLAB files" in docs/data.md has the lines that save them into data/.
trials: 15
holdout: 0.2
per_class: 1000
metric: accuracy
arms: [mixed, generated]
datasets:
  fisheriris: {source: data/fisheriris.mat, features: meas, label: species, independent: true}
  ionosphere: {source: data/ionosphere.mat, features: X, label: "Y", independent: true}
  ovariancancer: {source: data/ovariancancer.mat, features: obs, label: grp, independent: true}
  pump: {source: data/simulatedDataset.mat, features: flow, label: labels, independent: true}
  digits: {source: data/digits.mat, features: images, label: labels, independent: true}
