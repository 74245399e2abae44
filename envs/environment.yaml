# From the top of a clone:
#   conda env create -f envs/environment.yaml && conda activate synthtrial
# Snakemake is not on conda-forge, so pip installs it with the package, along with the readers.
name: synthtrial
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - imbalanced-learn >=0.14.1
  - matplotlib-base >=3.11
  - numba >=0.62
  - numpy >=2.2.2
  - pandas >=2.2.3,<4
  - pyarrow >=21
  - scikit-learn >=1.7
  - scipy >=1.15
  - pip
  - pip:
      - --editable ..
