# A user's environment, with a recent Python.
dependencies:
  - python=3.14
  - numpy=2.5
  - pip
  - mesa-lavapipe=26.2
