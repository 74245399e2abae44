# The original study (see docs/methods.md), on your own copies of its five MATLAB datasets.
# Save them in MATLAB, from the project's folder. simulatedDataset.mat is the pump flow data of
# MathWorks' example "Generate Synthetic Signals Using Conditional GAN", and must be on the path.
# These lines were not run in MATLAB; the tests read files of the same layouts.
#   mkdir data
#   load fisheriris;       save data/fisheriris.mat meas species
#   load ionosphere;       save data/ionosphere.mat X Y
#   load ovariancancer;    save data/ovariancancer.mat obs grp
#   load simulatedDataset; save data/simulatedDataset.mat flow labels
#   [images, labels] = digitTrainCellArrayData;
#   save data/digits.mat images labels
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
