# A user's environment, with the oldest Python and NumPy that pyproject.toml allows.
dependencies:
  - python=3.10
  - numpy=1.23
  - pip
  - wheel
