# The original study's design, with open data of like shapes in place of MATLAB's own.
# Three datasets are downloaded from OpenML once. Their results are not the original's.
trials: 15
holdout: 0.2
per_class: 1000
metric: accuracy
arms: [mixed, generated]
datasets:
  # Fisher (1936).
  iris: {source: "sklearn:iris", independent: true}
  # Sigillito, Wing, Hutton and Baker (1989).
  ionosphere: {source: "builtin:ionosphere", independent: true}
  # For ovariancancer: mass spectra, 200 x 10,000. Guyon, Gunn, Ben-Hur and Dror (2004).
  arcene: {source: "openml:1458", independent: true}
  # For simulatedDataset: simulated data of two classes, 2,600 x 500. The same authors.
  madelon: {source: "openml:1485", independent: true}
  # For the digits: a subset of MNIST's 28 x 28 images. LeCun, Cortes and Burges.
  gina_prior2: {source: "openml:1041", independent: true}
